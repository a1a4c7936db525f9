// The points that add to a histogram of integers are computed in vectors, and then take turns.
// RUN: %{compare} %s
#include "../Inputs/case.h"
#define CURVE(v) ((v) * (v) * (v) * (0.3f + 0.1f * (v)) / (2 + (v)) * (1.5f - 0.2f * (v)) / (1 + (v)))
KERNEL void binned(int n, int bins, int *count, float *out, const float *a) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* vectors */
    out[i] = CURVE(a[i]);
    count[(int)(a[i] * bins / 2)]++;
    if (a[i] > 1.2f) count[0] -= i;
  }
}
KERNEL void masks(int n, uint8_t *all, short *odd, float *out, const float *a, const uint8_t *k) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* vectors */
    out[i] = CURVE(CURVE(a[i]));
    if (k[i] > 9) all[k[i]] &= ~(1 << i % 5);
    odd[k[i] / 2] ^= i;
  }
}
KERNEL void votes(int n, int angles, int *count, const uint8_t *edge, const float *slope) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    if (edge[i] > 100)
      for (int t = 0; t < angles; t++) count[t * 64 + (int)(i % 40 * slope[t])]++;
}
KERNEL void centres(int n, int size, int *sum, const uint8_t *label, const uint8_t *point) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    for (int k = 0; k < size; k++) sum[label[i] % 8 * size + k] += point[i * size + k];
}
int main(void) {
  for (int n = opaque(7); n < 9000; n += 8001) {
    float *a = floats(n), *out = floats(n);
    int *count = ints(640);
    uint8_t *k = bytes(5 * n), *all = bytes(256);
    short *odd = shorts(128);
    AFTER(binned(n, 20, count, out, a), count, 640);
    AFTER(masks(n, all, odd, out, a, k), all, 256);
    DIGEST(odd, 128), DIGEST(out, n);
    AFTER(votes(n, 7, count, k, a), count, 640);
    AFTER(centres(n, opaque(5), count, k, k), count, 640);
  }
}
