/* Test data and digests for the run tests. Valid C89. */
#ifndef CASE_H
#define CASE_H
#define _DEFAULT_SOURCE
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define HELPER static __attribute__((unused))
#define KERNEL __attribute__((noinline))

/* Hides a size from constant folding. */
HELPER int opaque(int n) { volatile int v = n; return v; }

/* A repeatable value in [0.5, 1.5). */
HELPER double noise(void) {
  static uint32_t state = 1;
  state = state * 1664525u + 1013904223u;
  return 0.5 + (state >> 8) / 16777216.0;
}

#ifdef ADJACENT
/* Arrays that follow each other in one malloc block, with only alignment between them. */
HELPER void *allocate(size_t bytes) {
  static char *next, *end;
  size_t align = bytes & 15 ? bytes & -bytes : 16, block = bytes + (1 << 22);
  if (!next || (size_t)(end - next) < bytes + align) next = (char *)calloc(block, 1), end = next + block;
  next += -(uintptr_t)next & (align - 1);
  next += bytes;
  return next - bytes;
}
#else
/* Memory that touches an unmapped page, at its end and its start by turns. */
HELPER void *allocate(size_t bytes) {
  static int turn;
  size_t page = 4096, span = (bytes + page - 1) / page * page;
  char *p = (char *)mmap(0, span + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (p == MAP_FAILED || (span && mprotect(p + page, span, PROT_READ | PROT_WRITE))) abort();
  return p + page + (turn++ % 3 ? span - bytes : 0);
}
#endif

#define FILLED(name, type, scale, shift) \
  HELPER type *name(size_t n) { \
    type *p = (type *)allocate(n * sizeof *p); \
    size_t i; \
    for (i = 0; i < n; i++) p[i] = (type)((noise() - shift) * scale); \
    return p; \
  }
FILLED(doubles, double, 1, 0)
FILLED(floats, float, 1, 0)
FILLED(ints, int, 1000, 0.5)
FILLED(bytes, uint8_t, 256, 0.5)
FILLED(shorts, short, 30000, 1)

/* Subscripts in [0, limit). */
HELPER int *indices(size_t n, int limit) {
  int *p = (int *)allocate(n * sizeof *p);
  size_t i;
  for (i = 0; i < n; i++) p[i] = (int)((noise() - 0.5) * limit);
  return p;
}

/* A table of the n rows of a block. */
HELPER double **rows_of(double *block, int n, int m) {
  double **rows = (double **)allocate(n * sizeof *rows);
  int i;
  for (i = 0; i < n; i++) rows[i] = block + i * m;
  return rows;
}

/* Printed lines must match the build without the plugin exactly... */
HELPER void digest(const char *name, const void *p, size_t size) {
  uint32_t h = 2166136261u;
  size_t i;
  for (i = 0; i < size; i++) h = (h ^ ((const uint8_t *)p)[i]) * 16777619u;
  printf("%s %08x\n", name, (unsigned)h);
}
#define DIGEST(p, count) digest(#p, p, (size_t)(count) * sizeof *(p))
#define AFTER(call, p, count) (call, digest(#call, p, (size_t)(count) * sizeof *(p)))
#define SHOW(call) printf("%s %a\n", #call, (double)(call))

/* ...except these, which must match within the test's --tolerance. */
HELPER void about(double value) { printf("~ %.17g\n", value); }
#endif
