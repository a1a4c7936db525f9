/* A lifting wavelet in place, along the rows and down the columns, at ever coarser levels. */
#include "../speed.h"
static void lift(float *x, int n, int stride) {
  for (int i = 1; i < n - 1; i += 2) x[i * stride] -= 0.5f * (x[(i - 1) * stride] + x[(i + 1) * stride]);
  x[(n - 1) * stride] -= x[(n - 2) * stride];
  x[0] += 0.5f * x[stride];
  for (int i = 2; i < n; i += 2) x[i * stride] += 0.25f * (x[(i - 1) * stride] + x[(i + 1) * stride]);
}
KERNEL void transform(int levels, int h, int w, float *image) {
#pragma stencil
  for (int level = 0; level < levels; level++) {
    int step = 1 << level;
#pragma omp parallel for
    for (int y = 0; y < h; y += step) lift(image + y * w, w >> level, step);
#pragma omp parallel for
    for (int x = 0; x < w; x += step) lift(image + x, h >> level, step * w);
  }
}
int main(void) {
  int h = 16 * scaled(45, 2), w = 16 * scaled(75, 2);
  float *image = floats(h * w);
  TIME(16, transform(opaque(3), h, w, image), image, h * w);
}
