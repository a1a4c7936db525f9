/* Filtered back-projection in tomography: each angle adds an interpolated ray to each pixel. */
#include "../speed.h"
KERNEL void project(int angles, int n, int bins, const float *sinogram, float *image) {
#pragma stencil
  for (int a = 0; a < angles; a++) {
    float c = cosf(a * (float)M_PI / angles), s = sinf(a * (float)M_PI / angles);
    const float *row = sinogram + a * bins;
#pragma omp parallel for
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++) {
        float t = (x - n / 2) * c + (y - n / 2) * s + bins / 2;
        int bin = (int)floorf(t);
        if (bin >= 0 && bin < bins - 1) image[y * n + x] += row[bin] + (t - bin) * (row[bin + 1] - row[bin]);
      }
  }
}
int main(void) {
  int n = scaled(384, 2), angles = opaque(120);
  float *sinogram = floats(angles * n), *image = floats(n * n);
  TIME(1, project(angles, n, n, sinogram, image), image, n * n);
}
