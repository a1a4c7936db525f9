// Nests of more than 2^31 points: along one loop, as a product of two, and in a reduction.
// REQUIRES: huge
// The interpreter of PTX would take too long.
// RUN: unset CUDA_STAND_IN
// RUN: %{compare} %s --targets spirv
#include "../run/Inputs/case.h"

int main(void) {
  long n = opaque(46400), count = n * n, sum = 0;
  uint8_t *a = allocate(count), *b = allocate(count);
#pragma stencil
  {
    for (long i = 0; i < count; i++) /* parallel */
      a[i] = i + (i >> 11) + (i >> 27);
    for (long y = 1; y < n - 1; y++) /* parallel */
      for (long x = 1; x < n - 1; x++)
        b[y * n + x] =
            a[(y - 1) * n + x] + 3 * a[(y + 1) * n + x] + (a[y * n + x - 1] ^ a[y * n + x + 1]);
    for (long i = 0; i < count; i++) /* parallel */
      sum += a[i] + (i >> 31);
  }
  printf("%ld\n", sum);
  DIGEST(b, count);
}
