// A program's own round() or j0(), in another file, is called as written, however it is linked. The
// functions that it does take from the library keep their nests.
// DEFINE: %{both} = %{compare} %s --targets none -fno-builtin-abs %S/Inputs/own-names.c
// RUN: %{both} -std=gnu89 -fno-builtin
// RUN: %{both} -fno-integrated-as %if !aarch64 %{ -fno-pic -no-pie %}
// RUN: %{both} -flto -fuse-ld=lld -fno-builtin
// RUN: clang -O2 -fPIC -shared -fno-builtin %S/Inputs/own-names.c -o %t.so %if aarch64 %{ --target=aarch64-linux-gnu %}
// RUN: %{compare} %s --targets none -fno-builtin-abs %t.so
//
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none -fno-builtin %s %S/Inputs/own-names.c -static -lm -o %t
// RUN: env STENCIL_REPORT=1 %t 2>&1 | FileCheck %s
// CHECK-DAG: quantise serial {{.*}} it calls 'round', and the program has its own
// CHECK-DAG: exponentials cpu
double round(double), j0(double), j1(double), cbrt(double), exp(double), ceil(double);
float floorf(float);
int abs(int), printf(const char *, ...);
enum { N = 300, ALL = N * N };
double a[ALL], b[ALL], trace[10], *field = a, (*volatile taken)(double);
#define KERNEL __attribute__((noinline))
KERNEL void quantise(double *v, const double *u) {
  int i;
#pragma stencil
  for (i = 0; i < ALL; i++) v[i] = round(u[i]); /* serial: calls 'round', and the program has its own */
}
KERNEL void floors(double *v, const double *u) {
  int i;
#pragma stencil
  for (i = 0; i < ALL; i++) v[i] = floorf((float)u[i]); /* serial: 'floorf' */
}
KERNEL void magnitudes(double *v, const double *u) {
  int i;
#pragma stencil
  for (i = 0; i < ALL; i++) v[i] = abs((int)u[i]); /* serial: 'abs' */
}
KERNEL void invariant(double *v, double x) {
  int i;
#pragma stencil
  for (i = 0; i < ALL; i++) v[i] = cbrt(x); /* serial: 'cbrt' */
}
KERNEL void exponentials(double *v, const double *u) {
  int i;
#pragma stencil
  for (i = 0; i < ALL; i++) v[i] = exp(u[i]) + ceil(u[i]); /* threads */
}
static void sweep(double *v, const double *u) {
  int i;
  for (i = N; i < ALL - N; i++) v[i] = 1 + 0.5 * (u[i - N] + u[i + N]); /* threads */
}
static double current(double scale) { return j0(scale); }
static void show(const double *v) {
  double total = 0;
  int i;
  for (i = 0; i < ALL; i++) total += v[i];
  printf("%a\n", total);
}
int main(void) {
  double total = 0;
  int i, t;
  taken = exp; // which makes a stub its address, in a program that is not position-independent
#pragma stencil
  for (t = 0; t < 10; t++) {
    double before;
    sweep(b, a), sweep(a, b);
    total += t % 2 ? j0(1.0) : current(2.0);
    sweep(b, a), sweep(a, b);
    before = a[N * 150 + 9];
    trace[t] = j1(t) + before;
  }
  printf("%a %a\n", total, trace[9]);
  for (i = 0; i < ALL; i++) a[i] = -0.5 * (i % 9);
  quantise(b, a), show(b);
  floors(b, a), show(b);
  magnitudes(b, a), show(b);
  invariant(b, 2), show(b);
  exponentials(b, a), show(b);
  return 0;
}
