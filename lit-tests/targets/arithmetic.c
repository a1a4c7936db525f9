// A SPIR-V image records the arithmetic of its final code: 2 for floats, 4 for doubles, and 8 for
// a float's division or square root. Halves have become floats by then.
//
// REQUIRES: spirv
// DEFINE: %{kernel} =
// DEFINE: %{try} = %{same-bits} %s %t -D'KERNEL=%{kernel}' -fno-math-errno --targets spirv && \
// DEFINE:   env ARITHMETIC=1 %{build-image} spirv %t.ll %t | grep -x
//
// REDEFINE: %{kernel} = float f(float x, int n) { return n ? x : (float)n; }
// RUN: %{try} 'arithmetic 0'
// REDEFINE: %{kernel} = _Float16 f(_Float16 x, _Float16 y) { return x + y; }
// RUN: %{try} 'arithmetic 2'
// REDEFINE: %{kernel} = double f(double x, double y) { return x / y; }
// RUN: %{try} 'arithmetic 4'
// REDEFINE: %{kernel} = float f(float x) { return __builtin_sqrtf(x); }
// RUN: %{try} 'arithmetic 10'
KERNEL
