/* A matrix times a transposed one. Each sum must keep its order, but several can run side by side. */
#include "../speed.h"
KERNEL void multiply(int n, int m, int depth, float *c, const float *a, const float *b) {
  PARALLEL
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float sum = 0;
      for (int k = 0; k < depth; k++) sum += a[i * depth + k] * b[j * depth + k];
      c[i * m + j] += sum;
    }
}
int main(void) {
  int n = scaled(200, 2), m = scaled(300, 2), depth = opaque(500);
  float *a = floats(n * depth), *b = floats(m * depth), *c = floats(n * m);
  TIME(12, multiply(n, m, depth, c, a, b), c, n * m);
}
