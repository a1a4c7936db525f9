// Where the innermost loop turns out to be over a few channels, pixels fill the lanes instead.
// RUN: %{compare} %s --targets spirv
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none -S %s -o - | FileCheck %s
#include "../Inputs/case.h"
#define CLAMP(v, n) ((v) < 0 ? 0 : (v) >= (n) ? (n) - 1 : (v))

// CHECK-DAG: stencil_window_{{.*}}_turned:
KERNEL void window(int h, int w, int channels, int r, uint8_t *out, const uint8_t *in, const float *weight) {
#pragma stencil
  for (int y = 0; y < h; y++) /* vectors */
    for (int x = 0; x < w; x++)
      for (int c = 0; c < channels; c++) {
        float sum = 0;
        for (int v = -r; v <= r; v++)
          for (int u = -r; u <= r; u++)
            sum += weight[r + u] * in[(CLAMP(y + v, h) * w + CLAMP(x + u, w)) * channels + c];
        out[(y * w + x) * channels + c] = sum / 64;
      }
}
// CHECK-DAG: stencil_graded_{{.*}}_turned:
KERNEL void graded(int h, int w, int channels, float *image, const float *gain) {
#pragma stencil
  for (int y = 0; y < h; y++) /* vectors */
    for (int x = 0; x < w; x++)
      for (int c = 0; c < channels; c++) {
        float *p = &image[(y * w + x) * channels + c];
        *p = sqrtf(*p * gain[c] / (1 + *p)) / (2 + y);
      }
}
// Here each point has a row of its own to fill a vector with.
KERNEL void blocks(int rows, int n, int pitch, int *cost, const uint8_t *a, const uint8_t *b) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* scalar: not side by side */
    int sum = 0;
    for (int y = 0; y < rows; y++)
      for (int x = 0; x < 16; x++) sum += abs(a[y * pitch + 16 * i + x] - b[y * pitch + 16 * i + x]);
    cost[i] = sum;
  }
}
int main(void) {
  for (int channels = opaque(1); channels < 20; channels += channels < 5 ? 1 : 14) {
    int h = opaque(9), w = 70 + channels, size = h * w * channels, *cost = ints(4);
    uint8_t *in = bytes(size), *out = bytes(size);
    float *image = floats(size), *weight = floats(20);
    AFTER(window(h, w, channels, 2, out, in, weight), out, size);
    AFTER(graded(h, w, channels, image, weight), image, size);
    AFTER(blocks(h, 4, w, cost, in, out), cost, 4);
  }
}
