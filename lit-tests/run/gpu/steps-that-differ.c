// Runs that look like steps between two buffers, but would give other bits if they were all fused.
// RUN: %{compare} %s --targets spirv,nvptx
#include "../Inputs/case.h"
static inline void step(int n, int m, int pitch, const float *u, float *v, const float *f, float c) {
  for (int i = 0; i < n; i++) /* fused */
    for (int j = 0; j < m; j++)
      v[i * pitch + j] = c * (u[(i - 1) * pitch + j] + u[i * pitch + j - 1] + u[i * pitch + j + 1]) + f[i * pitch + j] / 8;
}
enum change { NONE, SCALAR, BOUNDS, ROWS_TOUCH, READS_SOURCE, READS_TARGET, SHIFTED, THIRD, HOST_WRITES, HOST_READS, LAST };
KERNEL void run(enum change change, float *u, float *v, float *w, int pitch) {
  float seen = 0;
#pragma stencil
  for (int t = 0; t < 24; t++) {
    const float *f = change == READS_SOURCE ? u : change == READS_TARGET ? v : w;
    int n = change == BOUNDS ? 40 - t / 9 : 40, m = change == ROWS_TOUCH ? pitch : pitch - 2;
    step(n, m, pitch, u + (change == SHIFTED), v, f, change == SCALAR ? 0.3f - t / 7 / 64.f : 0.3f);
    if (change == HOST_WRITES && t % 11 == 10) u[-1] += 1, v[5 - pitch] += 1, w[7] += 1;
    if (change == HOST_READS && t % 10 == 9) seen += u[pitch + 3] + v[3];
    float *was = u;
    u = v, v = change == THIRD ? w : was, w = change == THIRD ? was : w;
  }
  SHOW(seen);
}
int main(void) {
  int pitch = opaque(37), size = 43 * pitch;
  float *all = floats(3 * size), *first = all + pitch + 1;
  for (enum change change = NONE; change < LAST; change++)
    AFTER(run(change, first, first + size, first + 2 * size, pitch), all, 3 * size);
}
