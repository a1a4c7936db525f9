// Small matrices that are written out get one scalar kernel, and their elements are checked as one.
// RUN: %{compare} %s
#include "../Inputs/case.h"
#define FIVE(m, ...) m(0, __VA_ARGS__) m(1, __VA_ARGS__) m(2, __VA_ARGS__) m(3, __VA_ARGS__) m(4, __VA_ARGS__)
#define CELL(c, r, b) to[i].m[b][r][c] = from[i].m[b][c][r] * scale + (b + r - c);
#define ROW(r, b) CELL(0, r, b) CELL(1, r, b) CELL(2, r, b) CELL(3, r, b) CELL(4, r, b)
#define BLOCKS FIVE(ROW, 0) FIVE(ROW, 1) FIVE(ROW, 2) FIVE(ROW, 3) FIVE(ROW, 4) FIVE(ROW, 5)
struct blocks { double m[6][5][5]; };
KERNEL void apart(int n, double scale, struct blocks *to, const struct blocks *from) {
#pragma stencil
  for (int i = 0; i < n; i++) { BLOCKS } /* scalar: too many stores */
}
KERNEL void shifted(int n, double scale, struct blocks *to, const struct blocks *from) {
#pragma stencil
  for (int i = 0; i < n; i++) { BLOCKS } /* serial: may overlap */
}
int main(void) {
  int n = opaque(300), count = (n + 1) * 150;
  double *a = doubles(count), *b = doubles(count);
  AFTER(apart(n, 0.5, (void *)a, (void *)b), a, count);
  AFTER(apart(n, 0.25, (void *)a, (void *)a), a, count);
  AFTER(shifted(n, 0.5, (void *)(a + 1), (void *)a), a, count);
  AFTER(shifted(n, 0.5, (void *)a, (void *)(a + 149)), a, count);
}
