// Two of libclc's functions are guarded: `sinh` from indexing a table with a converted NaN, and
// `pow` from exponents beyond 2^63.
//
// RUN: %{same-bits} %s %t --ulps 16 --targets nvptx
// RUN: FileCheck %s --input-file %t.sm_50.ptx
// CHECK-DAG: min.f64 {{.*}}, 0d41DFFFFFFFC00000;
// CHECK-DAG: setp.gt.f64 {{.*}}, 0d43E0000000000000;
#include <math.h>

double hyperbolic(double x) { return sinh(x); }
double power(double x, double y) { return pow(x, y); }
