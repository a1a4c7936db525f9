// The clauses independent, if, device and tile.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

KERNEL void permute(int n, float *b, const float *a, const int *to) {
#pragma stencil independent
  for (int i = 0; i < n; i++) b[to[i]] = a[i]; /* parallel */
}
KERNEL void update_listed_cells(int n, int m, float *u, const int *list) {
#pragma stencil independent
  for (int k = 0; k < n; k++) u[list[k]] += 0.5f * m; /* parallel */
}
KERNEL void permute_rows(int n, int m, float *b, const float *a, const int *to) {
#pragma stencil independent
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 0; j < m; j++) b[to[i] * m + j] -= a[i * m + j];
}
KERNEL void edges_of_one_colour(int n, float *node, const int *end) {
#pragma stencil independent
  for (int e = 0; e < n; e++) { /* parallel */
    float flow = 0.1f * (node[end[2 * e]] - node[end[2 * e + 1]]);
    node[end[2 * e]] -= flow, node[end[2 * e + 1]] += flow;
  }
}
KERNEL void independent_keeps_a_recurrence(int n, float *b, const int *to) {
#pragma stencil independent
  for (int i = 1; i < n; i++) b[i] = b[i - 1] / 2 + to[i]; /* warning: depends */
}
KERNEL void only_when_large(int n, float *b) {
#pragma stencil if (n > 1000)
  for (int i = 0; i < n; i++) b[i] *= 1.5f; /* serial: if clause */
}
KERNEL void evaluated_on_entry(int n, float *b) {
  int t = 0;
#pragma stencil if (t == 0)
  for (; t < 3; t++)
    for (int i = t; i < n; i++) b[i] = b[i] / 2 + t; /* parallel */
}
KERNEL void on_a_named_device(int n, float *b, const char *name) {
#pragma stencil device(name)
  for (int i = 0; i < n; i++) b[i] += 1; /* serial: device */
}
KERNEL void odd_tiles(int n, int m, float *b, const float *a) {
#pragma stencil tile(3, 5, 7)
  {
    for (int i = 1; i < n; i++) /* parallel */
      for (int j = 1; j < m; j++) b[i * m + j] += a[(i - 1) * m + j] - a[i * m + j - 1] * a[i * m + j];
#pragma stencil tile(1, 1)
    for (int i = 1; i < n; i++) /* parallel */
      for (int j = 1; j < m; j++) b[i * m + j] -= a[(i - 1) * m + j - 1] * a[i * m + j];
  }
}
KERNEL void huge_tile(int n, int m, float *b, const float *a) {
#pragma stencil tile(4096, 100000)
  for (int i = 1; i < n; i++) /* parallel */
    for (int j = 1; j < m; j++) b[i * m + j] += a[(i - 1) * m + j] - a[i * m + j - 1] * a[i * m + j];
}
KERNEL void tiled_wavefront(int n, int m, float *u) {
#pragma stencil tile(2, 3)
  for (int i = 1; i < n; i++) /* threads */
    for (int j = 1; j < m - 1; j++) u[i * m + j] = (u[(i - 1) * m + j + 1] + u[i * m + j - 1]) / 2;
}
int main(void) {
  int n = opaque(53), m = opaque(71), size = n * m, *to = ints(size), *row = ints(n);
  float *a = floats(size), *b = floats(size);
  for (int i = 0; i < size; i++) to[i] = i * 17 % size;
  for (int i = 0; i < n; i++) row[i] = i * 5 % n;
  AFTER(permute(size / 2, b, a, to), b, size);
  AFTER(update_listed_cells(size / 3, m, b, to), b, size);
  AFTER(permute_rows(n - 9, m, b, a, row), b, size);
  AFTER(edges_of_one_colour(size / 2, b, to), b, size);
  AFTER(independent_keeps_a_recurrence(size, b, to), b, size);
  AFTER(only_when_large(m, b), b, size);
  AFTER(evaluated_on_entry(size, b), b, size);
  AFTER(on_a_named_device(size, b, "serial"), b, size);
  AFTER(odd_tiles(n, m, b, a), b, size);
  AFTER(huge_tile(n, m, b, a), b, size);
  AFTER(tiled_wavefront(n, m, b), b, size);
}
