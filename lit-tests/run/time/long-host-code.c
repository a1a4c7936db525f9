// Host code that is too long to test each access releases instead, and still sees current data.
// RUN: %{compare} %s --targets spirv -O0
#include "../Inputs/case.h"
#define TEN(x, k) x(k##0) x(k##1) x(k##2) x(k##3) x(k##4) x(k##5) x(k##6) x(k##7) x(k##8) x(k##9)
#define HUNDRED(k) TEN(STEP, k##0) TEN(STEP, k##1) TEN(STEP, k##2) TEN(STEP, k##3) TEN(STEP, k##4) TEN(STEP, k##5) TEN(STEP, k##6) TEN(STEP, k##7) TEN(STEP, k##8) TEN(STEP, k##9)
#define STEP(k) a[k] += a[k + 1] >> 3;
enum { N = 20000 };
static void sweep(unsigned *to, const unsigned *from) {
  for (int i = 1; i < N - 1; i++) to[i] = from[i - 1] * 3 + from[i + 1]; /* parallel */
}
static void long_function(unsigned *a, unsigned *b) {
  HUNDRED(1) HUNDRED(2) HUNDRED(3) HUNDRED(4)
  sweep(b, a), sweep(a, b);
  HUNDRED(5) HUNDRED(6) HUNDRED(7)
}
int main(void) {
  unsigned *a = (unsigned *)ints(N), *b = (unsigned *)ints(N);
#pragma stencil data(a[0 : N], b[0 : N])
  for (int t = 0; t < 3; t++) {
    sweep(b, a), sweep(a, b);
    long_function(a, b);
    sweep(b, a), sweep(a, b);
    for (int round = 0; a[100] % 4 && round < 3; round++) { HUNDRED(1) HUNDRED(2) HUNDRED(3) }
  }
  DIGEST(a, N), DIGEST(b, N);
}
