// AMD's chips have room for a fused kernel that NVIDIA's have not. That costs no target its kernels.
// RUN: %{compare} %s --targets spirv:amd,nvptx,amdgpu:gfx90a
#include "../Inputs/case.h"

KERNEL void upwind(int n, float (*u)[n][n], float (*v)[n][n], int steps) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int k = 1; k < n; k++) /* fused */
      for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++)
          v[k][i][j] = 0.25f * (u[k][i][j] + u[k][i - 1][j] + u[k - 1][i][j - 1] + u[k - 1][i - 1][j - 1]);
    float(*was)[n][n] = u;
    u = v;
    v = was;
  }
}
int main(void) {
  int n = opaque(31), size = n * n * n;
  float *pair = floats(2 * size);
  AFTER(upwind(n, (void *)pair, (void *)(pair + size), 12), pair, 2 * size);
}
