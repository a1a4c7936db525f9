// The program's own malloc has no lock and no aligned_alloc. The runtime never calls it on two
// threads at once, and gives its free only what it has given out.
// RUN: %{compare} %s --targets none -fno-builtin
#include "../Inputs/case.h"
#include <sched.h>
static _Alignas(16) char pool[1 << 28];
static size_t used;
static _Atomic int inside, faults;
void *malloc(size_t size) {
  faults += inside++;
  sched_yield();
  char *p = pool + used + 16;
  *(size_t *)(p - 16) = size;
  used += 16 + (size + 15) / 16 * 16;
  inside--;
  return p;
}
void free(void *p) { faults += p && (size_t)((char *)p - pool) >= sizeof pool; }
void *calloc(size_t count, size_t size) { return malloc(count * size); }
void *realloc(void *old, size_t size) {
  size_t had = old ? *(size_t *)((char *)old - 16) : 0;
  return memcpy(malloc(size), old ? old : pool, had < size ? had : size);
}
int main(void) {
  int n = opaque(300), bins[8] = {0};
  double *a = doubles(n * n), *b = doubles(n * n);
#pragma stencil
  for (int t = 0; t < 40; t++) {
    for (int i = 1; i < n - 1; i++) /* tiled threads */
      for (int j = 0; j < n; j++) b[i * n + j] = 0.5 * (a[i * n + j - n] + a[i * n + j + n]);
    double *swap = a;
    a = b, b = swap;
  }
#pragma stencil
  for (int i = 0; i < n * n; i++) bins[(int)(a[i] * 64) & 7]++; /* threads */
  DIGEST(a, n * n), DIGEST(bins, 8);
  printf("%d faults\n", faults);
}
