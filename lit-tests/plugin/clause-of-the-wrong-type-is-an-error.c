// RUN: %{stencil} -c -o %t.o -Xclang -verify -ferror-limit=0 %s
// RUN: %{stencil} -fsyntax-only -Xclang -verify -ferror-limit=0 %s

struct pair { double x, y; };
extern double unsized[];
int call(void);

void tile(int n) {
#pragma stencil tile(n) // expected-error {{a tile size must be a positive integer constant}}
  {}
#pragma stencil tile(0, -1, 1.5) // expected-error 3 {{must be a positive integer constant}}
  {}
#pragma stencil tile(1L << 40) // expected-error {{this tile size is too large}}
  {}
}

void values(int n, struct pair p, volatile int v) {
#pragma stencil if(p) // expected-error {{'if' needs a number or a pointer, not 'struct pair'}}
  {}
#pragma stencil if(n++) // expected-error {{may not have side effects}}
  {}
#pragma stencil if(call()) // expected-error {{may not have side effects}}
  {}
#pragma stencil if(v) // expected-error {{may not have side effects}}
  {}
#pragma stencil device(n) // expected-error {{'device' needs a string, not 'int'}}
  {}
#pragma stencil device("gpu") // expected-error {{invalid device 'gpu'; expected auto, serial, cpu,}}
  {}
#pragma stencil device("cuda:x") // expected-error {{invalid device 'cuda:x'}}
  {}
}

void reductions(double s, const double c, double *a, double **rows, struct pair p) {
#pragma stencil reduction(+ : s + 1) // expected-error {{expected an lvalue or a section}}
  {}
#pragma stencil reduction(+ : a) // expected-error {{cannot reduce a pointer}}
  {}
#pragma stencil reduction(+ : p) // expected-error {{a reduction needs numbers, not 'struct pair'}}
  {}
#pragma stencil reduction(+ : c) // expected-error {{cannot reduce into a constant}}
  {}
#pragma stencil reduction(& : s) // expected-error {{a bitwise reduction needs integers}}
  {}
#pragma stencil reduction(+ : unsized) // expected-error {{the size of 'double[]' is unknown}}
  {}
#pragma stencil reduction(+ : a[0 : s]) // expected-error {{a section needs integers, not 'double'}}
  {}
#pragma stencil reduction(+ : rows[0 : 2][0 : 2]) // expected-error {{not part of one array}}
  {}
}
