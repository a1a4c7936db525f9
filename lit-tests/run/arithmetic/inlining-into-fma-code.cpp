// Templates and lambdas have the bits of the function that clang inlines them into.
// REQUIRES: fma
// RUN: %{compare} %s --targets none
// RUN: %{compare} %s --targets none -O0 -g
// RUN: %{compare} %s --targets none -Oz
#include "../Inputs/case.h"

#define FMA KERNEL __attribute__((target("avx2,fma")))

template <typename Body> void for_each(int n, Body body) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    body(i);
}

template <typename T> struct Field {
  T *values;
  int size;
  ~Field() { DIGEST(values, size); }
  T &operator[](int i) const { return values[i]; }
  void relax(const Field &other) {
#pragma stencil
    for (int i = 0; i < size; i++) /* threads */
      values[i] = other[i] * (T(1) / 3) + values[i];
  }
};

template <typename T> inline void step(Field<T> &y, const Field<T> &x) {
  y.relax(x);
  for_each(y.size, [&](int i) { y[i] = y[i] * (T(1) / 7) + x[i]; });
}

KERNEL void baseline(int n) {
  Field<float> y{floats(n), n}, x{floats(n), n};
  step(y, x);
}

FMA void fused(int n) {
  Field<float> y{floats(n), n}, x{floats(n), n};
  step(y, x);
  // The destructors make invokes of these calls.
  auto scale = [&] {
    SHOW(y[0]);
#pragma stencil
    for (int i = 0; i < n; i++) /* threads */
      y[i] = x[i] * (1.0f / 9) + y[i];
  };
  scale();
}

int main() {
  baseline(opaque(20000));
  fused(opaque(20000));
}
