// RUN: %{compare} %s -std=c++20
// RUN: %{compare} %s -std=c++20 -O0
#include "../Inputs/case.h"
#include <utility>

struct Base { int n; };
struct Line : Base {
#pragma stencil if(size > 0)
  explicit Line(int size) : Base{size}, a(doubles(size)), b{doubles(size)} {
    for (int i = 0; i < n; i++) b[i] = a[i]; /* parallel */
  }
#pragma stencil if(n > later)
  void relax(int steps) noexcept {
    for (int t = 0; t < steps; t++, std::swap(a, b))
      for (int i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i + 1]) / 2; /* tiled */
  }
#pragma stencil
  Line &operator=(const Line &other) {
    for (int i = 0; i < n; i++) a[i] = other.b[i]; /* parallel */
    return *this;
  }
  [[nodiscard]] auto count() const -> int;
  double *a, *b;
  int later = 0;
};

#pragma stencil
[[nodiscard]] auto Line::count() const -> int try {
  int high = 0;
  for (int i = 0; i < n; i++) high += a[i] > 1; /* parallel */
  return high;
} catch (...) {
  return -1;
}

#pragma stencil tile(N)
template <class T, int N = (3 > 2) * 64, class U = std::pair<T, std::pair<T, T>>>
  requires requires(T x) { x + x; }
void twice(int n, T *a) {
  for (int i = 0; i < n; i++) a[i] += a[i]; /* parallel */
}

template <class T> struct Scaler {
#pragma stencil
  constexpr void operator()(int n, T *a) const {
    for (int i = 0; i < n; i++) a[i] *= 3; /* parallel */
  }
};
static_assert([] { int a[] = {1}; Scaler<int>{}(1, a); return a[0]; }() == 3);

int main() {
  int n = opaque(50000);
  Line line(n), other(n);
  AFTER(line.relax(opaque(10)), line.a, n);
  AFTER(other = line, other.a, n);
  SHOW(line.count());
  float *f = floats(n);
  AFTER(twice(n, f), f, n);
  AFTER(twice(n, line.a), line.a, n);
  AFTER(Scaler<float>{}(n, f), f, n);
}
