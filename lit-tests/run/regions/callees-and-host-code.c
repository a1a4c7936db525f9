// Nests in callees, with host code between them that sees current data.
// RUN: %{compare} %s --targets spirv
// RUN: %{compare} %s --targets spirv -O0
#include "../Inputs/case.h"
#include <setjmp.h>

static jmp_buf blown_up;

static void smooth(int n, double *b, const double *a) {
  for (int i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i] + a[i + 1]) / 3; /* parallel */
}
void scale(int n, double *a, double by) {
  while (n-- > 0) a[n] *= by; /* parallel */
}
static double largest(int n, const double *a) {
  double top = 0;
  for (int i = 0; i < n; i++) top = a[i] > top ? a[i] : top; /* parallel */
  return top;
}
static void step(int n, double *b, double *a) { smooth(n, b, a), scale(n, b, 1 / largest(n, b)); }
static void cycle(int n, double *u) {
  if (n < 8) return;
  double *coarse = calloc(n / 2, sizeof *coarse);
  for (int i = 0; i < n / 2; i++) coarse[i] = u[2 * i] - u[2 * i + 1]; /* parallel */
  cycle(n / 2, coarse);
  for (int i = 0; i < n / 2; i++) u[2 * i] += coarse[i] / 4; /* parallel */
  free(coarse);
}
static void relax_row(int m, double *out, const double *above, const double *below) {
  for (int j = 0; j < m; j++) out[j] = (above[j] + below[j]) / 2;
}
KERNEL int until_converged(int n, double *b, double *a) {
  int t = 0;
#pragma stencil
  do {
    step(n, b, a);
    double *swap = a;
    a = b, b = swap;
    a[n / 2] += 0.01 * t;
    if (t % 4 == 0) printf("probe %a\n", a[7]);
    if (a[n / 2] > 1.1) break;
  } while (++t < 30);
  return t;
}
KERNEL void recursive(int n, double *u) {
#pragma stencil
  { cycle(n, u); }
}
KERNEL void rows_in_a_helper(int n, int m, double *b, const double *a) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) relax_row(m, b + i * m, a + (i - 1) * m, a + (i + 1) * m); /* parallel */
}
KERNEL double leaves_by_return(int n, double *b, double *a) {
#pragma stencil
  for (int t = 0;; t++) {
    double work[n];
    memcpy(work, a, sizeof work);
    for (int i = 1; i < n; i++) a[i] = work[i - 1] + b[i]; /* parallel */
    if (t == 3) return a[n - 1];
  }
}
KERNEL void leaves_by_longjmp(int n, double *a) {
  if (setjmp(blown_up)) return;
#pragma stencil
  while (1) {
    for (int i = 0; i < n; i++) a[i] *= 3; /* parallel */
    if (a[0] > 1000) longjmp(blown_up, 1);
  }
}
KERNEL void through_a_pointer(int n, double *a, void (*hook)(int, double *, double)) {
#pragma stencil
  for (int t = 0; t < 3; t++) {
    for (int i = 0; i < n; i++) a[i] += t; /* parallel */
    hook(n, a, 0.5);
  }
}
static void nudge(int n, double *a, double by) { a[n - 1] = a[0] * by; }
int main(void) {
  int n = opaque(40), m = opaque(64), size = n * m;
  double *a = doubles(size), *b = doubles(size);
  AFTER(SHOW(until_converged(size, b, a)), a, size), DIGEST(b, size);
  AFTER(recursive(size, a), a, size);
  AFTER(rows_in_a_helper(n, m, b, a), b, size);
  AFTER(SHOW(leaves_by_return(size, b, a)), a, size);
  AFTER(leaves_by_longjmp(size, a), a, size);
  AFTER(through_a_pointer(size, a, nudge), a, size);
}
