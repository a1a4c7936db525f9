// Loops that look parallel but are not for some arguments keep the serial result.
// RUN: %{compare} %s --targets spirv
// RUN: %{compare} %s --targets spirv -fwrapv -fno-strict-aliasing -DADJACENT
#include "../Inputs/case.h"

KERNEL void shifted(int n, int k, int *a) {
#pragma stencil
  for (int i = 0; i < n; i++) a[i + k] = a[i] + 1; /* serial: overlap */
}
KERNEL void row_end_reaches_next_row(int n, int m, int width, int *a) {
#pragma stencil
  for (int i = 0; i < n - 1; i++) /* serial: overlap */
    for (int j = 0; j < width; j++) a[i * m + j] = a[i * m + j] * 3 + i;
}
KERNEL void neighbour_in_next_row(int n, int m, int *a) {
#pragma stencil
  for (int i = 0; i < n - 1; i++) /* serial: overlap */
    for (int j = 0; j < m; j++) a[i * m + j] += a[i * m + j + 1] & 255;
}
KERNEL void wavefront_wraps_round(int n, int m, int *a) {
#pragma stencil
  for (int i = 1; i < n; i++) /* serial: overlap */
    for (int j = 0; j < m; j++) a[i * m + j] = (a[i * m + j - 1] + a[(i - 1) * m + j]) / 2 + j;
}
KERNEL void periodic_in_place(int n, int m, int *a) {
#pragma stencil
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++) a[i * m + j] += a[(i - 1) * m + (j + 1) % m] / 2;
}
KERNEL void widen_in_place(int n, int *b, const uint8_t *a) {
#pragma stencil
  for (int i = 0; i < n; i++) b[i] = a[i] + i; /* serial: overlap */
}
KERNEL void narrow_in_place(int n, uint8_t *b, const int *a) {
#pragma stencil
  for (int i = 0; i < n; i++) b[i] = a[i] >> 1; /* serial: overlap */
}
KERNEL void byte_subscript_wraps(int n, int *a) {
  uint8_t k = 200;
#pragma stencil
  for (int i = 0; i < n; i++) a[k++] = i; /* serial: . */
}
KERNEL void unsigned_subscript_wraps(unsigned n, unsigned back, int *b, const int *a) {
#pragma stencil
  for (unsigned i = 5; i < n; i++) b[i] = a[i + back]; /* parallel */
}
KERNEL void ring_buffer(int n, int size, int *a) {
#pragma stencil
  for (int i = 0; i < n; i++) a[i % size] = a[i % size] / 2 + i; /* serial: overlap */
}
KERNEL void two_outputs(int n, int *b, int *c, const int *a) {
#pragma stencil
  for (int i = 0; i < n; i++) b[i] = a[i], c[i] = b[i] + a[i] + 1, b[i] += c[i]; /* serial: overlap */
}
KERNEL void same_point_twice(int n, int *b, const int *a, const int *c) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    b[i] = a[i] + 1;
    b[i] += c[i] * a[i];
  }
}
KERNEL void accumulates_in_its_input(int n, int m, int *b, const int *a) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    b[i * m] = 1;
    for (int j = 0; j < m; j++) b[i * m] += a[i * m + j] & 63;
  }
}
KERNEL void table_is_overwritten(int n, int *b, const int *from, const int *a) {
#pragma stencil
  for (int i = 0; i < n; i++) b[i + 1] = a[from[i]] % n; /* serial: overlap */
}
KERNEL void scratch_is_the_input(int n, int m, int *b, const int *a, int *line) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* serial: overlap */
    for (int j = 0; j < m; j++) line[j] = a[i * m + j] + 1;
    for (int j = 1; j < m; j++) b[i * m + j] = line[j - 1] - line[j];
  }
}
KERNEL void scratch_read_past_its_writes(int n, int m, int filled, int *b, int *line) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < filled; j++) line[j] = b[i * m + j];
    for (int j = 0; j < m; j++) b[i * m + j] += line[j];
    line[m - 1] = i;
  }
}
KERNEL void scratch_of_varying_length(int n, int m, int *b, int *line) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m - i % m; j++) line[j] = b[i * m + j];
    for (int j = 0; j < m - i % m; j++) b[i * m + j] += line[j] / 3;
  }
}
KERNEL void last_writer_wins(int n, int *last, const int *a) {
#pragma stencil
  for (int i = 0; i < n; i++)
    if (a[i] % 97 == 0) *last = i;
}
int main(void) {
  int n = opaque(150), m = opaque(130), size = n * m, *a = ints(size), *b = ints(size), *line = ints(m);
  AFTER(shifted(size / 2, size / 2, a), a, size);
  AFTER(shifted(size / 2, size / 2 - 1, a), a, size);
  AFTER(shifted(size / 2, -3, a + 3), a, size);
  AFTER(row_end_reaches_next_row(n, m, m, a), a, size);
  AFTER(row_end_reaches_next_row(n, m, m + 1, a), a, size);
  AFTER(neighbour_in_next_row(n, m, a), a, size);
  AFTER(wavefront_wraps_round(n, m, a), a, size);
  AFTER(periodic_in_place(n, m, a), a, size);
  AFTER(widen_in_place(size, a, (uint8_t *)a), a, size);
  AFTER(narrow_in_place(size, (uint8_t *)b, b), b, size);
  AFTER(byte_subscript_wraps(50, a), a, size);
  AFTER(byte_subscript_wraps(size, a), a, size);
  AFTER(unsigned_subscript_wraps(size, -5, b, a), b, size);
  AFTER(ring_buffer(size, size, a), a, size);
  AFTER(ring_buffer(size, size - 1, a), a, size);
  AFTER(two_outputs(size - 1, b, b + 1, a), b, size);
  AFTER(two_outputs(size, b, b, a), b, size);
  AFTER(two_outputs(size, b, a, a), b, size);
  a = ints(size), b = ints(size);
  AFTER(same_point_twice(size, b, b, a), b, size);
  AFTER(same_point_twice(size, a, ints(size), a), a, size);
  AFTER(accumulates_in_its_input(n, m, a, a), a, size);
  b = indices(size, size - 1);
  AFTER(table_is_overwritten(size - 1, b, b, ints(size)), b, size);
  AFTER(scratch_is_the_input(n, m, b, a, a + 9 * m), b, size), DIGEST(a, size);
  AFTER(scratch_read_past_its_writes(n, m, m, b, line), b, size), DIGEST(line, m);
  AFTER(scratch_read_past_its_writes(n, m, m - 1, b, line), b, size), DIGEST(line, m);
  AFTER(scratch_of_varying_length(n, m, b, line), b, size), DIGEST(line, m);
  AFTER(last_writer_wins(size, line, a), line, m);
}
