// Unsigned and size_t counters, counting down, !=, bumped pointers, a flat index, columns outermost.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL void shapes(unsigned n, unsigned m, float *b, float *a) {
#pragma stencil
  for (unsigned i = 1; i < n - 1; ++i) /* parallel */
    for (unsigned j = 1; j != m - 1; ++j) b[i * m + j] = a[(i - 1) * m + j] - a[i * m + j + 1];
#pragma stencil
  for (size_t i = n - 1; i > 0; i--) /* parallel */
    for (size_t j = m; j-- > 1;) a[i * m + j] = b[(i - 1) * m + j - 1] * 0.5f;
  float *out = b + m;
#pragma stencil
  for (int i = 1; i < (int)n; i++) { /* parallel */
    const float *up = a + (size_t)(i - 1) * m;
    for (int j = 0; j < (int)m; j++) *out++ += *up++;
  }
  printf("%td\n", out - b);
  int w = m, h = n;
#pragma stencil
  for (int p = 0; p < w * h; p++) /* parallel */
    if (p % w > 0 && p / w < h - 1) a[p] += b[p - 1] - b[p + w];
#pragma stencil
  for (int x = 1; x < w; x++) /* parallel */
    for (int y = 1; y < h; y++) b[y * w + x] -= a[(y - 1) * w + x - 1];
}
int main(void) {
  int n = opaque(57), m = opaque(75);
  float *a = floats(n * m), *b = floats(n * m);
  shapes(n, m, b, a);
  DIGEST(a, n * m), DIGEST(b, n * m);
}
