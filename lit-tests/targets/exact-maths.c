// Arithmetic and the exact functions of math.h give the host's bits, by name and as intrinsics.
//
// RUN: %{same-bits} %s %t.named -fno-builtin -DNAMED
// RUN: %{same-bits} %s %t.intrinsics -fno-math-errno
// RUN: FileCheck %s --input-file %t.intrinsics.sm_50.ptx --implicit-check-not .ftz \
// RUN:   --implicit-check-not .approx --implicit-check-not div.full
//
// CHECK-DAG: div.rn.f32
// CHECK-DAG: sqrt.rn.f32
// CHECK-DAG: div.rn.f64
// CHECK-DAG: sqrt.rn.f64
#define _GNU_SOURCE
#include <math.h>

#define BOTH(define, name) define(double, name) define(float, name##f)
#define UNARY(T, f) T test_##f(T x) { return f(x); }
#define BINARY(T, f) T test_##f(T x, T y) { return f(x, y); }
#define TERNARY(T, f) T test_##f(T x, T y, T z) { return f(x, y, z); }
#define TO_LONG(T, f) long test_##f(T x) { return f(x); }
#define SCALE(T, f) T test_##f(T x, long n) { return f(x, n); }
// Which zero these return is not promised.
#define EXTREME(T, f) T test_##f(T x, T y) { return f(x, y) + (T)0; }
#define SECOND(T, f, U, ...)                                                                       \
  T test_##f(T x, T y) { U second; return f(__VA_ARGS__, &second); }                               \
  U second_##f(T x, T y) { U second = 0; f(__VA_ARGS__, &second); return second; }
#define FREXP(T, f) SECOND(T, f, int, x)
#define MODF(T, f) SECOND(T, f, T, x)
#define REMQUO(T, f) SECOND(T, f, int, x, y)

BOTH(UNARY, sqrt) BOTH(UNARY, fabs) BOTH(UNARY, floor) BOTH(UNARY, ceil) BOTH(UNARY, trunc)
BOTH(UNARY, rint) BOTH(UNARY, nearbyint) BOTH(UNARY, roundeven) BOTH(UNARY, round)
BOTH(UNARY, logb) BOTH(BINARY, copysign) BOTH(BINARY, fdim) BOTH(BINARY, fmod)
BOTH(BINARY, nextafter) BOTH(TERNARY, fma)
BOTH(BINARY, fminimum) BOTH(BINARY, fmaximum) BOTH(BINARY, fminimum_num) BOTH(BINARY, fmaximum_num)
BOTH(EXTREME, fmin) BOTH(EXTREME, fmax) BOTH(TO_LONG, ilogb)
BOTH(TO_LONG, lrint) BOTH(TO_LONG, llrint) BOTH(TO_LONG, lround) BOTH(TO_LONG, llround)
BOTH(SCALE, ldexp) BOTH(SCALE, scalbn) BOTH(SCALE, scalbln)
BOTH(FREXP, frexp) BOTH(MODF, modf) BOTH(REMQUO, remquo)

#define OPERATORS(T, name)                                                                         \
  T name##_unfused(T x, T y, T z) { return x * y + z; }                                            \
  T name##_divide(T x, T y) { return -x / y; }                                                     \
  T name##_from_long(long n) { return n; }                                                         \
  T name##_from_unsigned(unsigned long n) { return n; }                                            \
  long name##_to_long(T x) { return x > -0x1p63 && x < 0x1p63 ? (long)x : 0; }                     \
  long name##_to_unsigned(T x) { return x > -1 && x < 0x1p64 ? (unsigned long)x : 0; }             \
  int name##_compare(T x, T y) {                                                                   \
    return (x < y) | (x >= y) << 1 | (x != y) << 2 | isunordered(x, y) << 3 |                      \
           islessgreater(x, y) << 4;                                                               \
  }                                                                                                \
  int name##_classify(T x) {                                                                       \
    return fpclassify(x) | !!isnan(x) << 4 | !!isinf(x) << 5 | !!isnormal(x) << 6 |                \
           !!isfinite(x) << 7 | __builtin_issubnormal(x) << 8 | __builtin_isfpclass(x, 0x28) << 9; \
  }
#define EXTREMES(T, name)                                                                          \
  T name##_minimum(T x, T y) { return __builtin_elementwise_minimum(x, y); }                       \
  T name##_maximum(T x, T y) { return __builtin_elementwise_maximum(x, y); }

#ifndef NAMED
BOTH(OPERATORS, real)
#if __has_builtin(__builtin_elementwise_minimum)
BOTH(EXTREMES, real)
#endif
float narrow(double x) { return x; }
double widen(float x) { return x; }
#endif
