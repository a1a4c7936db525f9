// Accesses that look like one window, and are not everywhere. Each is staged, so the groups in
// which they disagree must notice.
// RUN: %{compare} %s
// RUN: %{marked} %s | %{opt} -disable-output -passes=stencil-plan | FileCheck %s
// CHECK-COUNT-6: staged: {{.*}} bordered
#include "../Inputs/case.h"

KERNEL void clamp_and_wrap(int h, int w, int *out, const int *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++)
      out[y * w + x] = in[y * w + (x + 1) % w] + 3 * in[y * w + (x + 1 < w ? x + 1 : x)] + 7 * in[y * w + x];
}
KERNEL void wall(int h, int w, int at, int *out, const int *in) {
#pragma stencil
  for (int y = 1; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) out[y * w + x] = in[(y == at ? y : y - 1) * w + x] - 3 * in[y * w + x];
}
KERNEL void far_when_small(int n, int *out, const int *in) {
#pragma stencil
  for (int i = 0; i < n; i++) out[i] = in[(i + (n < 1000 ? 5 : 1)) % n] - 3 * in[i]; /* parallel */
}
KERNEL void blocks(int n, int *out, const int *in) {
#pragma stencil tile(100)
  for (int i = 0; i < n / 64 * 64; i++) out[i] = in[(i & ~63) | ((i + 1) & 63)] - 3 * in[i]; /* parallel */
}
KERNEL long summed(int h, int w, int at, const int *in) {
  long sum = 0;
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 1; x < w; x++) sum += in[y * w + (x == at ? 0 : x - 1)] * (long)in[y * w + x];
  return sum;
}
// The guard keeps the division from trapping, and the tile is loaded without it.
KERNEL void guarded_remainder(int n, int period, int *out, const int *in) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    if (period) out[i] = in[(i + 1) % period] - 3 * in[(i + 2) % period];
}

int main(void) {
  static const int sizes[][2] = {{2, 32}, {5, 13}, {26, 140}};
  for (int k = 0; k < 3; k++) {
    int h = sizes[k][0], w = sizes[k][1], n = h * w, *out = ints(n), *in = ints(n);
    AFTER(clamp_and_wrap(h, w, out, in), out, n);
    for (int at = 0; at < h; at++) AFTER(wall(h, w, at, out, in), out, n);
    AFTER(far_when_small(n, out, in), out, n);
    AFTER(blocks(n, out, in), out, n);
    SHOW(summed(h, w, 3, in)), SHOW(summed(h, w, w / 2, in));
    for (int period = 0; period < n; period += 1 + 3 * period) AFTER(guarded_remainder(n, period, out, in), out, n);
  }
}
