// RUN: %{spied} %s -O0 -o %t && %t | FileCheck %s --match-full-lines
// RUN: %{spied} %s -O2 -g -o %t && %t | FileCheck %s --match-full-lines
#include "Inputs/spy.h"

static double *const a = memory;

static void enter(int first, int count) {
#pragma stencil enter data(a[first : count])
}

static void leave(int first, int count) {
#pragma stencil exit data(a[first : count])
}

static void overlapping(void) {
  enter(0, 8), enter(4, 8), enter(16, 4);
  leave(0, 8), show("one left");  // CHECK:      one left: kept=....kkkkkkkk....kkkk....
  leave(6, 2), show("a part");    // CHECK-NEXT: a part: kept=....kk..kkkk....kkkk....
#pragma stencil data(a[2 : 4])
  {
    leave(0, 24), show("block");  // CHECK-NEXT: block: kept=..kkkk..................
  }
  leave(0, 24), enter(0, 1), show("no debt"); // CHECK-NEXT: no debt: kept=k.......................
  int before = full_releases;
  leave(0, 1);
  show(full_releases > before ? "released" : "not released"); // CHECK-NEXT: released:
}

static int hosts(int n) {
#pragma stencil host(read : a[0 : 2])
#pragma stencil host(a[4 : 2])
  show("open");   // CHECK-NEXT: open: host=rr..ww.................. sync=rr..ww..................
  show("closed"); // CHECK-NEXT: closed: sync=....ww..................
  for (;;)
#pragma stencil host(read : a[1])
    if (n)
      break;
  show("break");  // CHECK-NEXT: break: sync=.r......................
  switch (n) {
#pragma stencil host(read : a[2])
  case 1:
    show("case"); // CHECK-NEXT: case: host=..r..................... sync=..r.....................
  }
  goto label;
#pragma stencil host(read : a[3])
label:
  show("label");  // CHECK-NEXT: label: host=...r.................... sync=...r....................
  if (!n)
#pragma stencil host
    show("then");
  else
    show("else"); // CHECK-NEXT: else:
#pragma stencil host
  return show("all"), 0; // CHECK-NEXT: all: host={{w+}} sync={{w+}}
}

static void scratch(double *p) {
#pragma stencil scratch(p[0 : 3]) data(p[0 : 6])
  {
    p += 10;
    show("inside"); // CHECK-NEXT: inside: kept=kkkkkk.................. sync={{w+}}
  }
  show("after");    // CHECK-NEXT: after: discard=ddd.....................
}

static void jumped_into(int n) {
  if (n)
    goto inside;
#pragma stencil host(a[0])
  {
  inside:
    show("jumped into"); // CHECK-NEXT: jumped into: host={{w+}} sync={{w+}}
  }
}

int main(int argc, char **argv) {
  overlapping();
  hosts(argc);
  scratch(a);
  jumped_into(argc);
  show("end"); // CHECK-NEXT: end: sync={{w+}}
}
