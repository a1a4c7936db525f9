// Sample data, and a checksum to print.
#include <stdio.h>
#include <stdlib.h>

// Enough points for three threads.
enum { N = 50000 };

static inline void fill(int *values, int count, int limit) {
  static unsigned seed = 1;
  for (int i = 0; i < count; i++) {
    seed = seed * 1664525 + 1013904223;
    values[i] = (int)(seed >> 8) % limit;
  }
}

static inline void show(const void *memory, size_t size) {
  unsigned long hash = 0;
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const unsigned char *)memory)[i]) * 1099511628211;
  printf("%lx\n", hash);
}
