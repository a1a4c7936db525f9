/* Diffusion that spares edges, with tables of each row's and each column's neighbours. */
#include "../speed.h"
KERNEL void diffuse(int steps, long rows, long columns, float *image, float *c, float *dn, float *ds, float *dw, float *de, int *north, int *south, int *west, int *east) {
  long i, j, k;
  float here, g2, l, q;
#pragma stencil
  for (int t = 0; t < steps; t++) {
#pragma omp parallel for private(i, k, here, g2, l, q)
    for (j = 0; j < columns; j++)
      for (i = 0; i < rows; i++) {
        k = i + rows * j, here = image[k];
        dn[k] = image[north[i] + rows * j] - here, ds[k] = image[south[i] + rows * j] - here;
        dw[k] = image[i + rows * west[j]] - here, de[k] = image[i + rows * east[j]] - here;
        g2 = (dn[k] * dn[k] + ds[k] * ds[k] + dw[k] * dw[k] + de[k] * de[k]) / (here * here);
        l = (dn[k] + ds[k] + dw[k] + de[k]) / here;
        q = (0.5 * g2 - 1.0 / 16 * l * l) / ((1 + 0.25 * l) * (1 + 0.25 * l));
        c[k] = 1.0 / (1.0 + (q - 0.05f) / 0.0525f);
        if (c[k] < 0) c[k] = 0;
        else if (c[k] > 1) c[k] = 1;
      }
#pragma omp parallel for private(i, k)
    for (j = 0; j < columns; j++)
      for (i = 0; i < rows; i++) {
        k = i + rows * j;
        image[k] += 0.125 * (c[k] * dn[k] + c[south[i] + rows * j] * ds[k] + c[k] * dw[k] + c[i + rows * east[j]] * de[k]);
      }
  }
}
int main(void) {
  int n = scaled(480, 2), *before = ints(n), *after = ints(n);
  for (int i = 0; i < n; i++) before[i] = i ? i - 1 : 0, after[i] = i < n - 1 ? i + 1 : i;
  float *image = floats(n * n), *work = floats(5 * n * n);
  TIME(1, diffuse(opaque(25), n, n, image, work, work + n * n, work + 2 * n * n, work + 3 * n * n, work + 4 * n * n, before, after, before, after), image, n * n);
}
