/* All shortest paths in place. Row and column k are read, and keep their values. */
#include "../speed.h"
KERNEL void close_paths(int n, int *d) {
#pragma stencil
  for (int k = 0; k < n; k++)
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        if (d[i * n + k] + d[k * n + j] < d[i * n + j]) d[i * n + j] = d[i * n + k] + d[k * n + j];
}
int main(void) {
  int n = scaled(700, 2), *d = ints(n * n);
  TIME(1, close_paths(n, d), d, n * n);
}
