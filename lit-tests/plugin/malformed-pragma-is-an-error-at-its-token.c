// RUN: not %{stencil} -c -o %t.o -ferror-limit=0 -fno-caret-diagnostics %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

void f(int n, double s, double *a) {
// CHECK: :[[@LINE+1]]:17: error: unknown clause 'tiles'; expected reduction, approx, independent, scratch, tile, if, device or data
#pragma stencil tiles(4)
  {}
// CHECK: :[[@LINE+1]]:17: error: expected a clause
#pragma stencil 4
  {}
// CHECK: :[[@LINE+1]]:24: error: expected a clause after ','
#pragma stencil approx,
  {}
// CHECK: :[[@LINE+1]]:24: error: 'approx' may appear only once in '#pragma stencil'
#pragma stencil approx approx
  {}
// CHECK: :[[@LINE+1]]:23: error: 'approx' takes no arguments
#pragma stencil approx(1)
  {}
// CHECK: :[[@LINE+1]]:22: error: expected '('
#pragma stencil tile 4
  {}
// CHECK: :[[@LINE+1]]:23: error: expected ')'
#pragma stencil tile(4
  {}
// CHECK: :[[@LINE+1]]:24: error: expected an expression
#pragma stencil tile(4,)
  {}
// CHECK: :[[@LINE+1]]:23: error: expected ']'
#pragma stencil if(a[n)
  {}
// CHECK: :[[@LINE+1]]:21: error: expected ')'
#pragma stencil if(n; n)
  {}
// CHECK: :[[@LINE+1]]:27: error: expected a reduction operator: +, -, *, &, |, ^, &&, ||, min or max
#pragma stencil reduction(/ : s)
  {}
// CHECK: :[[@LINE+1]]:29: error: expected ':'
#pragma stencil reduction(+ s)
  {}
// CHECK: :[[@LINE+1]]:31: error: expected an expression
#pragma stencil scratch(a[0 : ])
  {}
// CHECK: :[[@LINE+1]]:34: error: this is already named in a reduction
#pragma stencil reduction(+ : s, s)
  {}
// CHECK: :[[@LINE+1]]:20: error: use of undeclared identifier 'missing'
#pragma stencil if(missing)
  {}
// CHECK: :[[@LINE+1]]:22: error: expected expression
#pragma stencil if(n +)
  {}
// CHECK: :[[@LINE+1]]:3: error: unknown clause 'fast'
  _Pragma("stencil fast") {}
}
