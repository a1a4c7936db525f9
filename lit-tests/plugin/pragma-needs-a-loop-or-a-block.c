// RUN: %{stencil} -c -o %t.o -Xclang -verify %s
// RUN: %{stencil} -E %s -o %t.i
// RUN: not %{stencil} -c -o %t.o %t.i 2>&1 | FileCheck %s
// CHECK-COUNT-10: error: expected a loop, a block
// CHECK: 10 errors generated

#pragma stencil // expected-error {{expected a loop, a block or a function's definition after '#pragma stencil'}}
void before_prototype(void);

void before_body(void)
#pragma stencil // expected-error {{expected a loop, a block}}
{}

struct fields {
#pragma stencil // expected-error {{expected a loop, a block}}
  int x;
};

int statements(int n) {
#pragma stencil // expected-error {{expected a loop, a block}}
  n++;
#pragma stencil // expected-error {{expected a loop, a block}}
  int local = n;
#pragma stencil // expected-error {{expected a loop, a block}}
  __attribute__((unused)) int spare;
#pragma stencil // expected-error {{expected a loop, a block}}
  if (n) {}
  n = n +
#pragma stencil // expected-error {{expected a loop, a block}}
      1;
  return local;
#pragma stencil // expected-error {{expected a loop, a block}}
}

// expected-error@+1 {{expected a loop, a block}}
#pragma stencil
