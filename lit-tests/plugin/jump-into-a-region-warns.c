// RUN: %{marked} -Xclang -verify %s | FileCheck %s
// RUN: %{marked} -Wno-pass-failed -Werror %s | FileCheck %s
// RUN: not %{marked} -fplugin-arg-stencil-strict %s 2>&1 | FileCheck %s --check-prefix=STRICT

// CHECK: define {{.*}} @by_goto(
// CHECK-NOT: __stencil_region
void by_goto(int n) {
  goto inside; // expected-note {{the cause is here}}
// STRICT: :[[@LINE+1]]:1: error: this region is not accelerated: a 'goto' jumps into it
#pragma stencil // expected-warning {{this region is not accelerated: a 'goto' jumps into it}}
  while (n > 0) {
  inside:
    n--;
  }
}

void by_switch(int n) {
  switch (n) {
  case 0:
#pragma stencil // expected-warning {{a 'switch' jumps into it}}
    while (n > 0) {
    case 1: // expected-note {{the cause is here}}
      n--;
    }
  }
}

void by_address(int n) {
  void *target = &&inside; // expected-note {{the cause is here}}
#pragma stencil // expected-warning {{the address of one of its labels is taken}}
  {
  inside:
    n--;
  }
  if (n)
    goto *target;
}

int without_cleanup(int n) {
  void *target = &&out;
#pragma stencil // expected-warning {{it has a computed 'goto'}}
  { goto *target; } // expected-note {{the cause is here}}
#pragma stencil // expected-warning {{it has an 'asm goto'}}
  { __asm__ goto("" :::: out); } // expected-note {{the cause is here}}
out:
#pragma stencil // expected-warning {{it has a 'musttail' call}}
  { __attribute__((musttail)) return without_cleanup(n); } // expected-note {{the cause is here}}
}

// CHECK: define {{.*}} @within(
// CHECK: call {{.*}} @__stencil_region_begin(
void within(int n) {
#pragma stencil
  {
  again:
    switch (n--) {
    case 1:
      goto again;
    }
  }
}
