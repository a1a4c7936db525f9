// A GPU's launches reuse their checks while a table stays as it is. Each kind of write makes this one
// reach data that the device lacks, and at last the array that the nest writes.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL void gather(int n, int *from, const int *spare, const float *in, float *out) {
#pragma stencil
  for (int t = 0; t < 18; t++) {
    for (int i = 0; i < n; i++) out[i] = out[i] / 2 + in[from[i]]; /* serial: overlap|depend|same */
    if (t == 2) from[n / 2] = 2 * n - 1;
    if (t == 5 || t == 8)
      for (int i = 0; i < n; i++) from[i] += n; /* parallel */
    if (t == 11) memcpy(from, spare, n * sizeof *from);
    if (t == 14) from[n - 1] = (int)(out - in);
  }
}
int main(void) {
  int n = opaque(300), *spare = indices(n, n);
  float *all = floats(7 * n);
  for (int i = 0; i < n; i++) spare[i] += 5 * n;
  AFTER(gather(n, indices(n, n), spare, all, all + 6 * n), all, 7 * n);
}
