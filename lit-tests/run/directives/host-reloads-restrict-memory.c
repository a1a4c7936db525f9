// The runtime writes memory that the optimiser believes only a `restrict` pointer can reach.
// RUN: %{stencil} -O2 -S -emit-llvm -o - %s | FileCheck %s --implicit-check-not=__stencil_directive

// CHECK-LABEL: define {{.*}} @twice(
// CHECK: call {{.*}} @__stencil_v{{[0-9]+}}_open(
// CHECK: load double
// CHECK: call {{.*}} @__stencil_v{{[0-9]+}}_close(
// CHECK: call {{.*}} @__stencil_v{{[0-9]+}}_open(
// CHECK: load double
// CHECK: call {{.*}} @__stencil_v{{[0-9]+}}_close(
double twice(const double *restrict a) {
  double first;
#pragma stencil host
  first = a[0];
#pragma stencil host
  return first + a[0];
}

static double *held;
static void destroy(void) {
#pragma stencil exit data(held[0 : 8])
}

// CHECK-LABEL: define {{.*}} @caller(
// CHECK-NOT: noalias
// CHECK-SAME: {
double caller(const double *restrict a) {
  destroy();
  return a[0];
}
