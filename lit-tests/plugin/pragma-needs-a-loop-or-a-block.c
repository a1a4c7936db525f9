// RUN: %{stencil} -c -o %t.o -Xclang -verify %s
// RUN: %{stencil} -E %s -o %t.i
// RUN: not %{stencil} -c -o %t.o %t.i 2>&1 | FileCheck %s
// CHECK-COUNT-10: error: expected a loop or a block
// CHECK: 10 errors generated

#pragma stencil // expected-error {{expected a loop or a block after '#pragma stencil'}}
void before_function(void) {}

void before_body(void)
#pragma stencil // expected-error {{expected a loop or a block}}
{}

struct fields {
#pragma stencil // expected-error {{expected a loop or a block}}
  int x;
};

int statements(int n) {
#pragma stencil // expected-error {{expected a loop or a block}}
  n++;
#pragma stencil // expected-error {{expected a loop or a block}}
  int local = n;
#pragma stencil // expected-error {{expected a loop or a block}}
  __attribute__((unused)) int spare;
#pragma stencil // expected-error {{expected a loop or a block}}
  if (n) {}
  n = n +
#pragma stencil // expected-error {{expected a loop or a block}}
      1;
  return local;
#pragma stencil // expected-error {{expected a loop or a block}}
}

// expected-error@+1 {{expected a loop or a block}}
#pragma stencil
