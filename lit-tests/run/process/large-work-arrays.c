// Work arrays of megabytes, and subscripts beyond 32 bits, are safe on worker threads.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

KERNEL void on_the_stack(int n, int m, double *out) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    double line[600000];
    for (int j = 0; j < m; j++) line[j] = out[i] * j; /* parallel */
    out[i] = line[m - 1] - line[m / 3];
  }
}
KERNEL void of_run_time_length(int n, int m, double *out) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    double line[m];
    for (int j = 0; j < m; j++) line[j] = out[i] + j;
    out[i] = line[m - 1] / line[m / 3];
  }
}
KERNEL void allocated_per_row(int n, int m, double *out) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    double *line = malloc(m * sizeof *line);
    for (int j = 0; j < m; j++) line[j] = out[i] - j;
    out[i] = line[m - 1] / line[m / 3];
    free(line);
  }
}
KERNEL void many_bins(int n, int *bins, const int *bin) {
#pragma stencil
  for (int i = 0; i < n; i++) bins[bin[i]]++; /* threads */
}
KERNEL void far_apart(int n, size_t pitch, uint8_t *a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    for (int j = 0; j < 100; j++) a[i * pitch + j] = a[i * pitch + j + 100] + i * j;
}
int main(void) {
  int n = opaque(12), m = opaque(600000), *bins = ints(4 * m);
  double *out = doubles(n);
  size_t pitch = (size_t)1 << 29;
  uint8_t *a = mmap(0, n * pitch, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int i = 0; i < n; i++) mprotect(a + i * pitch, 4096, PROT_READ | PROT_WRITE);
  AFTER(on_the_stack(n, m, out), out, n);
  AFTER(of_run_time_length(n, m, out), out, n);
  AFTER(allocated_per_row(n, m, out), out, n);
  AFTER(many_bins(5000, bins, indices(5000, 4 * m)), bins, 4 * m);
  AFTER(far_apart(n, pitch, a), a + (n - 1) * pitch, 200);
}
