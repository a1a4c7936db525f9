// Tiles, barriers in loops, all three axes and atomics give the host's results on pocl.
//
// REQUIRES: pocl
// RUN: %{images} spirv %S/Inputs/blur.ll %t.blur
// RUN: %{images} spirv %S/Inputs/reduce.ll %t.reduce
// RUN: clang -ffp-contract=off -I%{root} %s %{build}/lit-tests/libtest-opencl.a -lm -o %t
// RUN: %t blur %t.blur.spv
// RUN: %t reduce %t.reduce.spv
#include "Inputs/device.h"

#include <string.h>

static void blur(const char *image) {
  enum { WIDTH = 256, HEIGHT = 128 };
  static double in[HEIGHT + 4][WIDTH + 4], out[HEIGHT][WIDTH];
  for (int y = 0; y < HEIGHT + 4; y++)
    for (int x = 0; x < WIDTH + 4; x++)
      in[y][x] = drand48() - 0.5;
  struct driver_launch launch = {{WIDTH / 32, HEIGHT / 8, 1}, {32, 8, 1}, .buffer_count = 2,
                                 (int64_t[]){WIDTH}, 1};
  run_on_device(image, "blur", launch, (struct array[]){{out, sizeof out}, {in, sizeof in}});
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      double sum = 0;
      for (int k = 0; k < 25; k++)
        sum += in[y + k / 5][x + k % 5] * ((10 * k + 11) / 10.0);
      require(out[y][x] == sum, "the blur differs");
    }
}

#define TOTALS(S) struct { unsigned S add, and, or, xor; S min, max; unsigned S umin, umax; }
#define FOLD(t, v)                                                                                 \
  t.add += v, t.and &= v, t.or |= v, t.xor ^= v, t.min = v < t.min ? v : t.min,                    \
  t.max = v > t.max ? v : t.max, t.umin = v < t.umin ? v : t.umin, t.umax = v > t.umax ? v : t.umax

static void reduce(const char *image) {
  enum { GROUPS = 8 * 16 };
  static float in[GROUPS][64], sums[GROUPS];
  struct {
    TOTALS(int) narrow;
    TOTALS(long) wide;
  } totals = {{.and = -1, .umin = -1}, {.and = -1, .umin = -1}}, expected = totals;
  for (int group = 0; group < GROUPS; group++)
    for (int i = 0; i < 64; i++)
      in[group][i] = drand48() - 0.5;
  union { int64_t word; float value; } scale = {0};
  scale.value = 0.3f;
  struct driver_launch launch = {{1, 8, 16}, {4, 4, 4}, .buffer_count = 3, &scale.word, 1};
  run_on_device(image, "reduce", launch,
                (struct array[]){{sums, sizeof sums}, {in, sizeof in}, {&totals, sizeof totals}});
  for (int group = 0; group < GROUPS; group++) {
    float *partial = in[group];
    for (int i = 0; i < 64; i++) {
      int narrow;
      memcpy(&narrow, &partial[i], sizeof narrow);
      long wide = narrow * 1000003L;
      FOLD(expected.narrow, narrow);
      FOLD(expected.wide, wide);
      partial[i] *= scale.value;
    }
    for (int span = 32; span; span /= 2)
      for (int i = 0; i < span; i++)
        partial[i] += partial[i + span];
    require(sums[group] == partial[0], "a group's sum differs");
  }
  require(memcmp(&totals, &expected, sizeof totals) == 0, "the atomics differ");
}

int main(int argc, char **argv) {
  require(argc == 3, "usage: blur|reduce IMAGE");
  (strcmp(argv[1], "blur") == 0 ? blur : reduce)(argv[2]);
}
