// RUN: %{stencil} -c -o %t.o -Xclang -verify -ferror-limit=0 %s
// RUN: %{stencil} -x c++ -fsyntax-only -Xclang -verify -ferror-limit=0 %s

typedef double real;
struct flags { int bit : 1; };

void grammar(int n, double *a) {
#pragma stencil data // expected-error {{expected '('}}
#pragma stencil scratch() // expected-error {{expected an expression}}
#pragma stencil enter(a[0 : n]) // expected-error {{expected 'data' after 'enter'}}
#pragma stencil exit data(a[0 : n] // expected-error {{expected ')'}}
#pragma stencil enter data(a[0 : n]) if(n) // expected-error {{'enter data' takes no clauses}}
#pragma stencil host approx // expected-error {{'host' takes no clauses}}
#pragma stencil host(read :) // expected-error {{expected an expression}}
#pragma stencil host(write : a[0]) // expected-error {{expected ')'}}
#pragma stencil approx host // expected-error {{'host' needs a '#pragma stencil' of its own}}
}

void types(int n, double *a, struct flags f) {
#pragma stencil enter data(a) // expected-error {{this names only a pointer; name what it points to}}
#pragma stencil enter data(f.bit) // expected-error {{a section needs something that has an address}}
#pragma stencil enter data(a[0 : n++]) // expected-error {{may not have side effects}}
#pragma stencil exit data(n + 1) // expected-error {{expected an lvalue or a section}}
#pragma stencil host(a[0 : 1.5]) // expected-error {{a section needs integers, not 'double'}}
  ;
}

void bodies(int n, double *a) {
  if (n)
#pragma stencil enter data(a[0 : n]) // expected-error {{'enter data' cannot be the body of another statement; add braces}}
    n++;
  while (n)
  label:
#pragma stencil exit data(a[0 : n]) // expected-error {{'exit data' cannot be the body}}
    n--;
}

void places(int n, double *a) {
#pragma stencil host // expected-error {{cannot go before a declaration; declare the variable first}}
  double x = a[0];
#pragma stencil host // expected-error {{cannot go before a declaration}}
  real y = a[1];
#pragma stencil host // expected-error {{expected a statement after '#pragma stencil host'}}
#pragma stencil exit data(a[0 : n]) // expected-error {{cannot be the body}}
  n++;
#pragma stencil data(a[0 : n]) // expected-error {{expected a loop, a block}}
  n++;
#pragma stencil host // expected-error {{expected a statement}}
}

double global[4];
#pragma stencil enter data(global) // expected-error {{'enter data' must stand among a function's statements}}
