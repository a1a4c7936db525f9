// The input, the stopwatch and the results of every image benchmark, ours and the peers'. It is
// valid as C and as C++. Each program that includes it has these arguments:
//
//   [width height repetitions [file for the raw pixels of the result]]
#ifndef TRIAL_H
#define TRIAL_H

#include "examples/example.h"

#include <malloc.h>
#include <math.h>

typedef enum { BYTES, FLOATS, CELLS } Pixels;

typedef struct {
  int width, height;
  void *in, *out;
  float mask[3][3], amount; // of convolve and unsharp, known only at run time

  Pixels pixels;
  int repetitions, begun;
  double start;
  const char *file;
} Trial;

static inline size_t pixel_count(const Trial *trial) {
  return (size_t)trial->width * trial->height;
}

static inline size_t pixel_size(const Trial *trial) {
  return trial->pixels == FLOATS ? sizeof(float) : 1;
}

// Aligned as OpenCV and Halide align their own pictures. It lasts until the program ends.
static inline void *new_plane(const Trial *trial, size_t size) {
  void *plane;
  if (posix_memalign(&plane, 128, pixel_count(trial) * size)) {
    fputs("out of memory\n", stderr);
    exit(1);
  }
  return memset(plane, 1, pixel_count(trial) * size);
}

// Ramps and the edges of squares, under noise; or cells of which a third are alive.
static inline void draw_input(Trial *trial) {
  uint32_t random = 1;
  size_t at = 0;
  for (int y = 0; y < trial->height; y++)
    for (int x = 0; x < trial->width; x++, at++) {
      random = random * 1664525 + 1013904223;
      int noise = random >> 26, level = ((x + 2 * y) / 8 & 127) + ((x ^ y) & 64) + noise;
      if (trial->pixels == FLOATS)
        ((float *)trial->in)[at] = level * (1.0f / 255);
      else
        ((uint8_t *)trial->in)[at] = trial->pixels == CELLS ? noise < 21 : level;
    }
}

static inline Trial new_trial(int argc, char **argv, Pixels pixels) {
  static volatile float mask[3][3] = {
      {-0.11f, -0.23f, 0.07f}, {-0.19f, 1.37f, 0.17f}, {-0.13f, 0.08f, -0.03f}};
  static volatile float amount = 0.8f;
  // A peer that allocates its intermediates at each call gets mapped pages back, as ours are.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT32_MAX);
  mallopt(M_ARENA_MAX, 1);

  Trial trial;
  memset(&trial, 0, sizeof trial);
  trial.width = argument(argc, argv, 1, 1, 4096);
  trial.height = argument(argc, argv, 2, 1, trial.width);
  trial.repetitions = argument(argc, argv, 3, 0, 20);
  if (argc > 4)
    trial.file = argv[4];
  trial.pixels = pixels;
  if (pixel_count(&trial) > INT32_MAX) {
    fputs("the picture has more pixels than an int can count\n", stderr);
    exit(2);
  }
  for (int at = 0; at < 9; at++)
    trial.mask[at / 3][at % 3] = mask[at / 3][at % 3];
  trial.amount = amount;
  trial.in = new_plane(&trial, pixel_size(&trial));
  trial.out = new_plane(&trial, pixel_size(&trial));
  draw_input(&trial);
  return trial;
}

// Whether to call the filter again. The first call is not timed: it starts threads and maps pages.
static inline int repeat(Trial *trial) {
  __asm__ volatile("" : : "r"(trial) : "memory"); // no call may be dropped as a repeat of the last
  if (trial->begun == 1)
    trial->start = seconds_now();
  if (trial->begun++ <= trial->repetitions)
    return 1;
  print_seconds_since(trial->start);
  return 0;
}

// Prints the results, and returns the program's exit status.
static inline int end_trial(const Trial *trial) {
  size_t count = pixel_count(trial), bytes = count * pixel_size(trial);
  double sum = 0;
  for (size_t at = 0; at < count; at++)
    sum += trial->pixels == FLOATS ? fabsf(((float *)trial->out)[at]) : ((uint8_t *)trial->out)[at];
  printf("mean magnitude %.17g\n", sum / count);
  print_checksum("the picture", trial->out, bytes);
  if (!trial->file)
    return 0;
  FILE *file = fopen(trial->file, "wb");
  int written = file && fwrite(trial->out, 1, bytes, file) == bytes;
  if ((file && fclose(file)) || !written) {
    perror(trial->file);
    return 1;
  }
  return 0;
}

#endif
