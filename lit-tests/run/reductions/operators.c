// Every integer operator, in wide and narrow types, is exact without a clause.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
#include <stdbool.h>

KERNEL void arithmetic(int n, int m, const int *a) {
  long sum = 7;
  unsigned product = 3;
  int balance = 0, count = 0;
  uint64_t squares = 0;
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 0; j < m; j++) {
      int v = a[i * m + j];
      sum = v + sum;
      product *= v | 1;
      if (v & 1) balance -= v; else balance += 2;
      count += v > 500;
      squares += (uint64_t)v * v;
    }
  printf("%ld %u %d %d %lu\n", sum, product, balance, count, squares);
}
KERNEL void bitwise(int n, const int *a) {
  unsigned all = ~0u, any = 0;
  uint64_t parity = 5;
#pragma stencil
  for (int i = 0; i < n; i++) all &= a[i] | 0xf0, any |= a[i] << 3, parity ^= (uint64_t)a[i] << i % 50; /* parallel */
  printf("%x %x %lx\n", all, any, parity);
}
KERNEL void logical(int n, const int *a) {
  int all = 7, any = 0;
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    all = all && a[i] >= 0;
    any = any || a[i] == 999;
  }
  printf("%d %d\n", all, any);
}
KERNEL void flags(int n, const int *a) {
  int converged = 1;
  bool changed = false;
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    if (a[i] > 995) converged = 0;
    changed |= a[i] == 3;
  }
  printf("%d %d\n", converged, changed);
}
KERNEL void narrow(int n, const short *a) {
  uint8_t checksum = 1, product = 1, parity = 0;
  short sum = -3;
#pragma stencil
  for (int i = 0; i < n; i++) checksum += a[i], sum += a[i], product *= a[i] | 1, parity ^= a[i]; /* parallel */
  printf("%d %d %d %d\n", checksum, sum, product, parity);
}
KERNEL void narrow_extremes(int n, const short *a, const uint8_t *b) {
  short low = 32767;
  uint8_t high = 0;
  unsigned as_unsigned = 0;
  signed char least = 127;
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    if (a[i] < low) low = a[i];
    high = b[i] > high ? b[i] : high;
    if ((unsigned)a[i] >= as_unsigned) as_unsigned = a[i];
    if ((signed char)b[i] < least) least = b[i];
  }
  printf("%d %d %u %d\n", low, high, as_unsigned, least);
}
KERNEL void row_subtotals(int n, int m, int *rows, const int *a) {
  long total = 0;
  int widest = 0;
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    int row = 0;
    for (int j = 0; j < m; j++) row += a[i * m + j];
    rows[i] = row, total += row;
    if (row > widest) widest = row;
  }
  printf("%ld %d\n", total, widest);
}
KERNEL void bounding_box(int n, int m, const int *a) {
  int top = n, bottom = -1, left = m, right = -1;
#pragma stencil
  for (int y = 0; y < n; y++) /* parallel */
    for (int x = 0; x < m; x++)
      if (a[y * m + x] > 997) {
        if (y < top) top = y;
        if (y > bottom) bottom = y;
        if (x < left) left = x;
        if (x > right) right = x;
      }
  printf("%d %d %d %d\n", top, bottom, left, right);
}
KERNEL void named_in_clauses(int n, const int *a) {
  int less = 0, all = 1, any = 0, low = 1000, high = 0, bits = 0;
#pragma stencil reduction(- : less) reduction(&& : all) reduction(|| : any) reduction(min : low) reduction(max : high) reduction(^ : bits)
  for (int i = 0; i < n; i++) { /* parallel */
    less -= a[i], all = all && a[i], any = a[i] > 998 || any, bits ^= a[i];
    low = a[i] < low ? a[i] : low, high = high < a[i] ? a[i] : high;
  }
  printf("%d %d %d %d %d %d\n", less, all, any, low, high, bits);
}
int main(void) {
  static const int sizes[][2] = {{131, 77}, {0, 5}, {1, 1}, {3, 600}};
  for (int k = 0; k < 4; k++) {
    int n = sizes[k][0], m = sizes[k][1], size = n * m, *a = ints(size), *rows = ints(n);
    arithmetic(n, m, a);
    bitwise(size, a);
    logical(size, a);
    flags(size, a);
    narrow(size, shorts(size));
    narrow_extremes(size, shorts(size), bytes(size));
    AFTER(row_subtotals(n, m, rows, a), rows, n);
    bounding_box(n, m, a);
    named_in_clauses(size, a);
  }
}
