// RUN: %{marked} -std=c++20 -Werror %s | FileCheck %s
// RUN: %{stencil} -std=c++20 -Werror -O2 -c -o %t.o %s

void may_throw();

template <typename T> struct Grid {
  Grid(T *cells, int n) : cells(cells), n(n) {
#pragma stencil enter data(cells[0 : n])
  }
  ~Grid() {
#pragma stencil exit data(this->cells[0 : n])
  }
  T *cells;
  int n;
};

constexpr int first(const int (&values)[2]) {
#pragma stencil enter data(values)
#pragma stencil exit data(values)
#pragma stencil host(read : values)
  return values[0];
}
static_assert(first({3, 4}) == 3);

// CHECK-DAG: _alone(i32 noundef 4, i32 noundef 0, ptr noundef %{{[0-9]+}}, i64 noundef 4,
// CHECK-DAG: _alone(i32 noundef 5, i32 noundef 0, ptr noundef %{{[0-9]+}}, i64 noundef 4,
// CHECK-DAG: _open(i32 noundef 3,
void f(float *a, int n) {
  Grid<float> grid(a, n);
  [=] {
#pragma stencil host(a[0 : n])
    may_throw();
  }();
}
