// RUN: %{diagnose} -fsave-optimization-record -foptimization-record-file=%t.yaml \
// RUN:   -foptimization-record-passes=stencil
// RUN: FileCheck %s < %t.yaml

void two_loops(int n, float *a) {
  // CHECK: --- !Passed
  // CHECK-NEXT: Pass: stencil
  // CHECK-NEXT: Name: accelerated
  // CHECK: Line: [[#@LINE+4]],
  // CHECK: Function: two_loops
  // CHECK: nest accelerated for cpu: 1 parallel loop
#pragma stencil
  for (int i = 0; i < n; i++)
    a[i] += 1;

  // CHECK: --- !Missed
  // CHECK-NEXT: Pass: stencil
  // CHECK-NEXT: Name: dependence
  // CHECK: --- !Failure
  // CHECK-NEXT: Pass: stencil
  // CHECK-NEXT: Name: dependence
#pragma stencil
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
}
