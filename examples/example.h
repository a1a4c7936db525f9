/* What the examples share: arguments, memory, a checksum and a stopwatch. Nothing here has to do
 * with the plugin. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The whole number argv[index], which must be `least` or more, or `otherwise` if it is absent. */
static inline int argument(int argc, char **argv, int index, int least, int otherwise) {
  char *end;
  long value;
  if (index >= argc)
    return otherwise;
  value = strtol(argv[index], &end, 10);
  if (*end || value < least || value > INT32_MAX) {
    fprintf(stderr, "argument %d must be a whole number, at least %d\n", index, least);
    exit(2);
  }
  return (int)value;
}

/* Zeroed memory whose pages are already mapped, so that no timed loop pays for them. */
static inline void *allocate(size_t count, size_t size) {
  volatile char *memory = (volatile char *)calloc(count, size);
  size_t at;
  if (!memory) {
    perror("calloc");
    exit(1);
  }
  for (at = 0; at < count * size; at += 4096)
    memory[at] = 0;
  return (void *)memory;
}

/* Continues `sum` so that it changes with every bit of the array. */
static inline uint64_t checksum(uint64_t sum, const void *array, size_t bytes) {
  size_t at;
  for (at = 0; at < bytes; at += sizeof(uint64_t)) {
    uint64_t word = 0;
    if (bytes - at >= sizeof word)
      memcpy(&word, (const char *)array + at, sizeof word);
    else
      memcpy(&word, (const char *)array + at, bytes - at);
    sum = (sum ^ word) * 0x9e3779b97f4a7c15u;
    sum ^= sum >> 32;
  }
  return sum;
}

static inline void print_checksum(const char *name, const void *array, size_t bytes) {
  printf("checksum of %s: %016llx\n", name, (unsigned long long)checksum(0, array, bytes));
}

static inline double seconds_now(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Goes to standard error, so that standard output is the same in every run. */
static inline void print_seconds_since(double start) {
  fprintf(stderr, "%.6f seconds\n", seconds_now() - start);
}

#endif
