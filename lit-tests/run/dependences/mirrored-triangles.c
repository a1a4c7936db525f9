// A triangle and its mirror image are checked in linear time: the large ones here have more pairs of
// rows than a check would compare. One that reaches over the diagonal falls back.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
#define SWAP { uint8_t t = a[i * n + j]; a[i * n + j] = a[j * n + i] + 1, a[j * n + i] = t; }
KERNEL void upper(long n, uint8_t *a) {
#pragma stencil
  for (long i = 0; i < n; i++) /* threads */
    for (long j = i + 1; j < n; j++) SWAP
}
KERNEL void lower(long n, uint8_t *a) {
#pragma stencil
  for (long i = 0; i < n; i++) /* threads */
    for (long j = 0; j <= i; j++) SWAP
}
KERNEL void backwards(long n, uint8_t *a) {
#pragma stencil
  for (long i = n - 1; i >= 0; i--) /* threads */
    for (long j = i; j >= 0; j--) SWAP
}
KERNEL void tested(long n, uint8_t *a) {
#pragma stencil
  for (long i = 0; i < n; i++) /* threads */
    for (long j = i; j < n; j++)
      if (j > i) SWAP
}
KERNEL void shifted(long n, long rows, uint8_t *a, const uint8_t *b) {
#pragma stencil
  for (long i = 0; i < rows; i++) /* serial: may overlap */
    for (long j = i; j < rows; j++) a[j * n + i] = b[i * n + j] + 1;
}
int main(void) {
  long n = opaque(300), large = opaque(7001);
  uint8_t *a = bytes(n * n), *b = calloc(large, large);
  AFTER(upper(n, a), a, n * n);
  AFTER(lower(n, a), a, n * n);
  AFTER(backwards(n, a), a, n * n);
  AFTER(tested(n, a), a, n * n);
  AFTER(shifted(n, n - 2, a, a + n), a, n * n);
  AFTER(shifted(n, n - 2, a + 2, a), a, n * n);
  AFTER(upper(large, b), b + large * large / 2, large);
}
