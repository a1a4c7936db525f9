// RUN: %{for-cpu} %s -o %t
// DEFINE: %{run} = env STENCIL_DEVICE=cpu STENCIL_REPORT=1
//
// The time loop's region: by its pragma or its loop, and by any end of its path.
// RUN: for place in disable-variable.c:49 disable-variable.c:50 ./choice/disable-variable.c:50 \
// RUN:     %s:49 /mnt/%s:49; do \
// RUN:   %{run} STENCIL_DISABLE="$place" %t 2>&1 | FileCheck %s --check-prefix OUTER || exit; done
// OUTER-DAG: .c:51 main serial 3 {{.*}} STENCIL_DISABLE names {{.*}}variable.c:{{49|50}}
// OUTER-DAG: .c:43 add serial 3 {{.*}} STENCIL_DISABLE names
// OUTER-DAG: .c:55 main serial 3 {{.*}} STENCIL_DISABLE names
// OUTER-DAG: .c:60 main cpu 1
// OUTER-DAG: .c:43 add cpu 1
// OUTER:     bytes to the host
// OUTER-NOT:  {{.}}
//
// An inner region, and one nest of a block.
// RUN: %{run} STENCIL_DISABLE='disable-variable.c:54, disable-variable.c:60' %t 2>&1 | FileCheck %s
// CHECK-DAG: .c:51 main cpu 3
// CHECK-DAG: .c:43 add cpu 4
// CHECK-DAG: .c:55 main serial 3 {{.*}} STENCIL_DISABLE names disable-variable.c:54
// CHECK-DAG: .c:60 main serial 1 {{.*}} STENCIL_DISABLE names disable-variable.c:60
//
// RUN: env STENCIL_DISABLE=variable.c:49,other/disable-variable.c:49,disable-variable.c:43,disable-variable.c:7 \
// RUN:   %t 2>&1 | %{only} IDLE
// IDLE: stencil: STENCIL_DISABLE names 'variable.c:49', where no region or nest ran
// IDLE: stencil: STENCIL_DISABLE names 'other/disable-variable.c:49', where no region or nest ran
// IDLE: stencil: STENCIL_DISABLE names 'disable-variable.c:7', where no region or nest ran
//
// RUN: for item in a.c a.c: :4 a.c:0 a.c:-4 a.c:4x 'a.c: 4' a.c:99999999999999999999 ''; do \
// RUN:   env STENCIL_DISABLE="b.c:1,$item" not %t 2>&1 | %{only} BAD -DITEM="$item" || exit; done
// BAD: stencil: STENCIL_DISABLE has '[[ITEM]]', but must be a list such as heat.c:12,blur.c:40

enum { N = 1000 };
int a[N], b[N];

#line 42
static void add(int amount) {
  for (int i = 0; i < N; i++)
    a[i] += amount;
}

int main(int argc, char **argv) {
  (void)argv;
#pragma stencil data(a, b)
  for (int t = 0; t < 2 + argc; t++) {
    for (int i = 0; i < N; i++)
      a[i] += b[i];
    add(t);
#pragma stencil
    for (int i = 0; i < N; i++)
      b[i] = a[N - 1 - i] + 1;
  }
#pragma stencil
  {
    for (int i = 0; i < N; i++)
      a[i] *= 2;
    add(1);
  }
  return a[7] != 15;
}
