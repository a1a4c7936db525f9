// RUN: %{marked} -std=c++20 -Wall -Werror %s > %t.ll
// RUN: clang -c -w %S/Inputs/print-markers.c -o %t.o
// RUN: clang++ -w %t.ll %t.o -o %t
// RUN: %t | FileCheck %s --match-full-lines

#include <stdio.h>

template <int Size, typename Number> void function_template(Number s, int n) {
#pragma stencil tile(Size) reduction(+ : s) if(n > Size)
  for (int i = 0; i < 1; i++)
    printf("template");
}

struct Grid {
  Grid() {
#pragma stencil
    { printf("constructor"); }
  }
  void method() {
#pragma stencil if(later) reduction(+ : cells[0 : later])
    for ([[maybe_unused]] double cell : cells)
      printf("method");
  }
  friend void befriended(Grid &grid) {
#pragma stencil if(grid.later)
    { printf("friend"); }
  }
  int later = 1;
  double cells[1] = {};
  int member = [] {
#pragma stencil
    { return printf("member"); }
  }();
};

template <typename Number> struct Box {
  void method() {
#pragma stencil reduction(* : value)
    { printf("box"); }
  }
  Number value = 0;
};

namespace space {
constexpr int constant(int n) {
#pragma stencil if(n > 1)
  for (int i = 0; i < 3; i++)
    n++;
  return n;
}
} // namespace space
static_assert(space::constant(1) == 4);

int main(int argc, char **) {
  // CHECK: (template)(template)
  function_template<4>(1.0, argc);
  function_template<8>(1, argc);

  // CHECK-NEXT: (member)(constructor)(method)(friend)(box)
  puts("");
  Grid grid;
  grid.method();
  befriended(grid);
  Box<float>().method();

  // CHECK-NEXT: (lambda)(generic)(local)
  puts("");
  const int size = 4;
  double s = 0;
  [&] {
#pragma stencil tile(size) if(argc) reduction(+ : s)
    { printf("lambda"); }
  }();
  [=](auto n) {
#pragma stencil if(n > argc)
    { printf("generic"); }
  }(1);
  struct Local {
    static void method() {
#pragma stencil tile(size)
      { printf("local"); }
    }
  };
  Local::method();

  // CHECK-NEXT: ()4(throw)caught
  puts("");
  printf("%d", space::constant(argc));
  try {
#pragma stencil
    { throw printf("throw"); }
  } catch (int) {
    puts("caught");
  }
}
