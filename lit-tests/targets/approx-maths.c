// Under `approx` the inexact functions come from libclc or the OpenCL driver. The tolerance is the
// largest that OpenCL gives any of them.
//
// RUN: %{same-bits} %s %t.named --ulps 16 -fno-builtin
// RUN: %{same-bits} %s %t.intrinsics --ulps 16 -fno-math-errno -DINTRINSICS
//
// Without it every target refuses.
// RUN: sed 's/"stencil-approx"//' %t.named.ll > %t.exact.ll
// RUN: not %{build-image} nvptx,amdgpu:gfx942,spirv %t.exact.ll %t \
// RUN:   | FileCheck %s %if spirv %{ --check-prefixes=CHECK,SPIRV %}
// CHECK-COUNT-2: refused: it calls 'sin', whose last bits differ on a GPU; 'approx' allows that
// SPIRV: spirv: refused: it calls 'sin', whose last bits differ on a GPU; 'approx' allows that
#define _GNU_SOURCE
#include <math.h>

#define BOTH(define, name) define(double, name) define(float, name##f)
#define UNARY(T, f) T test_##f(T x) { return f(x); }
#define BINARY(T, f) T test_##f(T x, T y) { return f(x, y); }
#define POWI(T, f) T test_##f(T x, int n) { return __builtin_##f(x > 1 && x < 9 ? x : 2, n % 5); }
#define SINCOS(T, f)                                                                               \
  T sine_##f(T x) { T s, c; f(x, &s, &c); return s; }                                              \
  T cosine_##f(T x) { T s, c; f(x, &s, &c); return c; }

BOTH(UNARY, sin) BOTH(UNARY, cos) BOTH(UNARY, tan) BOTH(UNARY, asin) BOTH(UNARY, acos)
BOTH(UNARY, atan) BOTH(UNARY, sinh) BOTH(UNARY, cosh) BOTH(UNARY, tanh) BOTH(UNARY, exp)
BOTH(UNARY, exp2) BOTH(UNARY, exp10) BOTH(UNARY, log) BOTH(UNARY, log2) BOTH(UNARY, log10)
BOTH(BINARY, atan2) BOTH(BINARY, pow) BOTH(SINCOS, sincos)
#ifdef INTRINSICS
BOTH(POWI, powi)
#else
BOTH(UNARY, asinh) BOTH(UNARY, acosh) BOTH(UNARY, atanh) BOTH(UNARY, expm1) BOTH(UNARY, log1p)
BOTH(UNARY, cbrt) BOTH(UNARY, erf) BOTH(UNARY, erfc)
BOTH(BINARY, hypot) BOTH(BINARY, remainder) BOTH(BINARY, drem)
#endif
