// RUN: %{stencil} -c -o %t.o -Xclang -verify %s

void f(int n, double *a) {
#pragma stencil scratch(a[0 : n]) // expected-error {{'scratch' is not supported yet}}
  {}
#pragma stencil data(a[0 : n]) // expected-error {{'data' is not supported yet}}
  {}
#pragma stencil enter data(a[0 : n]) // expected-error {{'enter data' is not supported yet}}
#pragma stencil host(read : a[0 : n]) // expected-error {{'host' is not supported yet}}
  a[0] = 1;
#pragma stencil exit data(a[0 : n]) // expected-error {{'exit data' is not supported yet}}
}
