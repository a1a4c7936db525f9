// Switches, gotos, early returns in helpers and local tables inside a point.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

enum kind { FLUID, WALL, INLET, OUTLET = 7 };
typedef struct { double x, y, z; } vec;

static double minmod(double a, double b) {
  if (a * b <= 0) return 0;
  if (fabs(a) < fabs(b)) return a;
  return b;
}
static void fluxes(double left, double right, double *mass, double *momentum) {
  *mass = 0.5 * (left + right), *momentum = left * left - right;
}
static vec cross(vec a, vec b) { return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
__attribute__((noinline)) static double pressure(double rho) { return rho * rho * 1.4; }

KERNEL void by_cell_kind(int n, int m, double *b, const double *a, const int *kind) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = 1; j < m - 1; j++) {
      double v = a[i * m + j];
      switch (kind[i * m + j]) {
      case WALL: continue;
      case INLET: v += 1;
      case FLUID: v += a[(i - 1) * m + j]; break;
      case 4 ... 5: b[i * m + j] = 0; continue;
      case OUTLET: v = a[i * m + j - 1]; break;
      default: v = -v;
      }
      b[i * m + j] = v;
    }
}
KERNEL void by_scheme(int n, int order, double *b, const double *a) {
#pragma stencil
  for (int i = order; i < n - order; i++) /* parallel */
    switch (order) {
    case 1: b[i] = a[i + 1] - a[i - 1]; break;
    case 2: b[i] = 8 * (a[i + 1] - a[i - 1]) - a[i + 2] + a[i - 2]; break;
    case 3: b[i] = a[i + 3] - a[i - 3]; break;
    }
}
KERNEL void switch_of_constants(int n, double *b, const int *kind) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    double eps;
    switch (kind[i]) {
    case 0: eps = 1; break;
    case 1: eps = 2.25; break;
    case 2: eps = 11.7; break;
    case 3: eps = 80; break;
    case 4: eps = 4.1; break;
    default: eps = 3;
    }
    b[i] /= eps;
  }
}
KERNEL void translated_fortran(int n, double *b, const double *a) {
  int i__, i__1 = n;
  double d__1;
  --a, --b;
#pragma stencil
  for (i__ = 1; i__ <= i__1; ++i__) { /* parallel */
    if (a[i__] < 0.8) goto L10;
    if (a[i__] > 1.2) goto L20;
    b[i__] = (d__1 = a[i__] - 1, d__1 >= 0 ? d__1 : -d__1);
    goto L20;
  L10:
    b[i__] = 0;
  L20:;
  }
}
KERNEL void helpers(int n, double *b, const double *a) {
  double mass, momentum;
#pragma stencil
  for (int i = 1; i < n - 1; i++) { /* parallel */
    fluxes(a[i - 1], a[i], &mass, &momentum);
    b[i] = minmod(a[i] - a[i - 1], a[i + 1] - a[i]) + mass * pressure(momentum);
  }
}
KERNEL void structs_by_value(int n, vec *b, const vec *a) {
#pragma stencil
  for (int i = 1; i < n; i++) b[i] = cross(a[i - 1], a[i]); /* parallel */
}
KERNEL void local_table(int n, int m, double *b, const double *a, const int *kind) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = 1; j < m - 1; j++) {
      int sobel[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
      double s = "\1\2\3\5\10\15\25\42"[kind[i * m + j]];
      for (int v = 0; v < 3; v++)
        for (int u = 0; u < 3; u++) s += sobel[v][u] * a[(i + v - 1) * m + j + u - 1];
      b[i * m + j] = s;
    }
}
KERNEL void median_by_insertion(int n, int m, double *b, const double *a) {
  int i, j, k, l;
#pragma stencil
  for (i = 1; i < n - 1; i++) /* parallel */
    for (j = 1; j < m - 1; j++) {
      double w[9], v;
      for (k = 0; k < 9; k++) {
        v = a[(i + k / 3 - 1) * m + j + k % 3 - 1];
        for (l = k; l > 0 && w[l - 1] > v; l--) w[l] = w[l - 1];
        w[l] = v;
      }
      b[i * m + j] = w[4];
    }
}
KERNEL void newton(int n, double *b, const double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    double x = 1, step;
    do x -= step = (x * x * x - a[i]) / (3 * x * x);
    while (fabs(step) > 1e-12);
    b[i] = x;
  }
}
KERNEL void guarded_division(int n, int parts, int *kind) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    if (parts) kind[i] += n / parts;
    if (kind[i]) kind[i] = 100 / kind[i] % 8;
  }
}
KERNEL void fill_and_copy_rows(int n, int m, double *b, const double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    memset(b + i * m, 0, 2 * sizeof *b);
    memcpy(b + i * m + 2, a + (n - 1 - i) * m, (m - 2) * sizeof *b);
  }
}
int main(void) {
  for (int k = 0; k < 3; k++) {
    int n = opaque(33 - 15 * k), m = opaque(45 + k), size = n * m, *kind = indices(size, 8);
    double *a = doubles(size), *b = doubles(size);
    AFTER(by_cell_kind(n, m, b, a, kind), b, size);
    AFTER(by_scheme(size, k + 1, b, a), b, size);
    AFTER(switch_of_constants(size, b, kind), b, size);
    AFTER(translated_fortran(size, b, a), b, size);
    AFTER(helpers(size, b, a), b, size);
    AFTER(structs_by_value(size / 3, (vec *)b, (vec *)a), b, size);
    AFTER(local_table(n, m, b, a, kind), b, size);
    AFTER(median_by_insertion(n, m, b, a), b, size);
    AFTER(newton(size, b, a), b, size);
    AFTER(guarded_division(size, 1000 * k, kind), kind, size);
    AFTER(fill_and_copy_rows(n, m, b, a), b, size);
  }
}
