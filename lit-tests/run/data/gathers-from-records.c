// Subscripts that come out of structs and lists, and gathers from other members of what is written.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
typedef struct { double x, y, force; } Atom;
#define PULL(member)                                                                               \
  {                                                                                                \
    double sum = 0;                                                                                \
    for (int k = 0; k < count; k++) sum += atom[near[i * count + k]].member - atom[i].y;           \
    atom[i].force = sum;                                                                           \
  }
KERNEL void other_member(int n, int count, Atom *atom, const int *near) {
#pragma stencil
  for (int i = 0; i < n; i++) PULL(x) /* parallel */
}
KERNEL void same_member(int n, int count, Atom *atom, const int *near) {
#pragma stencil
  for (int i = 0; i < n; i++) PULL(force) /* warning: comes from data */
}
KERNEL void other_channel(int n, double *a, const int *near) {
#pragma stencil
  for (int i = 0; i < n; i++) a[3 * i + 2] = a[3 * near[i]] + a[3 * near[i] + 1]; /* parallel */
}
KERNEL void next_record(int n, double *a, const int *near) {
#pragma stencil
  for (int i = 0; i < n - 1; i++) a[3 * i] = a[3 * near[i] + 3] + 1; /* warning: comes from data */
}

typedef struct { int first; double weight; int middle, last; } Element;
#define CORNERS out[i] = e[i].weight * u[e[i].middle] + u[e[i].first] - u[e[i].last];
KERNEL void corners(int n, double *out, const Element *e, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) CORNERS /* parallel */
}
KERNEL void corner_in_output(int n, double *out, const Element *e, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) CORNERS /* serial: may overlap */
}

typedef struct { unsigned *items; int count; } List;
#define LISTED                                                                                     \
  {                                                                                                \
    double sum = 0;                                                                                \
    for (int k = 0; k < list[i].count; k++) sum += u[list[i].items[k]];                            \
    out[i] = sum;                                                                                  \
  }
KERNEL void lists(int n, double *out, const List *list, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) LISTED /* parallel */
}
KERNEL void item_in_output(int n, double *out, const List *list, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) LISTED /* serial: may overlap */
}

int main(void) {
  int n = opaque(5000), rows = opaque(70);
  double *a = doubles(3 * n), *u = doubles(2 * n);
  AFTER(other_member(n, opaque(5), (Atom *)a, indices(5 * n, n)), a, 3 * n);
  AFTER(same_member(n, opaque(5), (Atom *)a, indices(5 * n, n)), a, 3 * n);
  a = doubles(3 * n);
  AFTER(other_channel(n, a, indices(n, n)), a, 3 * n);
  AFTER(next_record(n, a, indices(n, n - 1)), a, 3 * n);

  Element *e = allocate(n * sizeof *e);
  for (int i = 0; i < n; i++) e[i] = (Element){i, noise(), i / 2, n - 1 - i};
  AFTER(corners(n, u + n, e, u), u, 2 * n);
  int *members[] = {&e[n - 1].first, &e[n - 1].middle, &e[n - 1].last};
  for (int k = 0; k < 3; k++) {
    *members[k] = n;
    memset(u + n, 0, n * sizeof *u);
    AFTER(corner_in_output(n, u + n, e, u), u, 2 * n);
    *members[k] = 0;
  }

  // Each length of a masked row, beside pages that cannot be read.
  List *list = allocate(rows * sizeof *list);
  for (int i = 0; i < rows; i++) list[i] = (List){(unsigned *)indices(i + !i, n), i};
  AFTER(lists(rows, u + n, list, u), u, 2 * n);
  for (int i = 1; i < rows; i++) {
    list[i].items[i - 1] = n + i - 1;
    memset(u + n, 0, rows * sizeof *u);
    AFTER(item_in_output(rows, u + n, list, u), u + n, rows);
    list[i].items[i - 1] = 0;
  }
}
