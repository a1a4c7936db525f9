// The body is the region, however the function is written.
// RUN: %{compare} %s -Wno-deprecated-non-prototype
// RUN: %{compare} %s -std=gnu89 -O0 -g -Wdeclaration-after-statement -Wno-deprecated-non-prototype
// RUN: %{compare} %s -save-temps=obj -Wno-deprecated-non-prototype
// RUN: %{stencil} -c -w -fprofile-instr-generate -fcoverage-mapping %s -o %t.o
#include "../Inputs/case.h"

#pragma stencil
static void steps(int count, int n, double *a, double *b) {
  int t, i;
  if (n < 3) return;
  for (t = 0; t < count; t++) {
    for (i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i + 1]) / 2; /* tiled */
    for (i = 1; i < n - 1; i++) a[i] = b[i]; /* tiled */
  }
}

#pragma stencil if(n > 100) reduction(+ : *total)
__attribute__((noinline)) void with_clauses(int n, const int *a, double *total) {
  int i;
  for (i = 0; i < n; i++) *total += a[i]; /* serial: if clause */
}

#pragma stencil
double *old_style(n, a)
int n;
double *a;
{
  int i;
  for (i = 0; i < n; i++) a[i] *= 3; /* parallel */
  return a;
}

#pragma stencil
struct pair { double first, last; } with_openers(int n, double *a) {
#pragma STDC FP_CONTRACT OFF
  struct pair ends;
  int i;
  for (i = 0; i < n; i++) a[i] = a[i] * a[i] + 1; /* parallel */
  ends.first = a[0], ends.last = a[n - 1];
  return ends;
}

static int i;
#pragma stencil tile(64)
#pragma stencil
void with_more_pragmas(int n, double *a) {
#pragma stencil if(n > 0)
  for (i = 0; i < n; i++) a[i] -= 1; /* parallel */
}

#pragma stencil
void with_labels(int n, double *a) {
  __label__ done, again;
  int k = 0;
again:
  for (i = 0; i < n; i++) a[i] += k; /* parallel */
  if (++k == 3) goto done;
  goto again;
done:;
}

int main(void) {
  int n = opaque(50000);
  double *a = doubles(n), total = 0;
  steps(opaque(9), 2, a, a);
  AFTER(steps(opaque(9), n, a, doubles(n)), a, n);
  with_clauses(50, ints(50), &total);
  AFTER(with_clauses(n, ints(n), &total), &total, 1);
  AFTER(old_style(n, a), a, n);
  SHOW(with_openers(n, a).last);
  AFTER(with_more_pragmas(n, a), a, n);
  AFTER(with_labels(n, a), a, n);
  return 0;
}
