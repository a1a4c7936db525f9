// All shortest paths, and their kin, read a row and a column of the matrix that they update. A step
// runs as a kernel if its stores change nothing there.
// RUN: %{compare} %s
#include "../Inputs/case.h"
KERNEL void guarded(int n, int *d) {
#pragma stencil
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++) /* parallel */
      for (int j = 0; j < n; j++)
        if (d[i * n + k] + d[k * n + j] < d[i * n + j]) d[i * n + j] = d[i * n + k] + d[k * n + j];
}
KERNEL void chosen(int n, double **d) {
#pragma stencil
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++) /* parallel */
      for (int j = 0; j < n; j++) d[i][j] = d[i][j] < d[i][k] + d[k][j] ? d[i][j] : d[i][k] + d[k][j];
}
KERNEL void closure(int n, uint8_t (*reaches)[n]) {
#pragma stencil
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++) /* parallel */
      for (int j = 0; j < n; j++) reaches[i][j] |= reaches[i][k] & reaches[k][j];
}
// Each point reads the weight of its own row or column, which may make a store there count.
KERNEL void tolls(int n, int k, int *d, const int *row, const int *column) {
#pragma stencil
  for (int i = 0; i < n; i++) /* serial: may overlap */
    for (int j = 0; j < n; j++) {
      int through = d[i * n + k] + d[k * n + j] + row[i] + column[j];
      if (through < d[i * n + j]) d[i * n + j] = through;
    }
}
int main(void) {
  int n = opaque(70), *d = ints(n * n), *row = ints(n), *column = ints(n);
  AFTER(guarded(n, d), d, n * n);
  double *lengths = doubles(n * n);
  for (int i = 0; i < n * n; i += 7) lengths[i] *= 0.1;
  AFTER(chosen(n, rows_of(lengths, n, n)), lengths, n * n);
  uint8_t *edges = bytes(n * n);
  for (int i = 0; i < n * n; i++) edges[i] = edges[i] < 4;
  AFTER(closure(n, (void *)edges), edges, n * n);
  for (int k = 0; k < n; k += 23)
    for (int at = 0; at < n; at += 23)
      for (int *toll = row; toll; toll = toll == row ? column : 0) {
        for (int i = 0; i < n * n; i++) d[i] = 5000 * noise();
        for (int i = 0; i < n; i++) row[i] = column[i] = 0;
        AFTER(tolls(n, k, d, row, column), d, n * n);
        toll[at] = -9000;
        AFTER(tolls(n, k, d, row, column), d, n * n);
      }
}
