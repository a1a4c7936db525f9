// clang reads a run of cases without recursion, though each is the child of the one before.
// RUN: prlimit --stack=524288 %{stencil} -fplugin-arg-stencil-targets=none -Rpass=stencil \
// RUN:   -c %s -o %t.o 2>&1 | FileCheck %s
#include "../passes/Inputs/repeat.h"

// clang-format off
#define CASE(k) case k:
#define CASES(k) THOUSAND(CASE, k##0) THOUSAND(CASE, k##1) THOUSAND(CASE, k##2) THOUSAND(CASE, k##3)

void scale(int n, float *a) {
#pragma stencil enter data(a[0 : n])
  switch (n) {
  CASES(1)
#pragma stencil
    // CHECK: :[[#@LINE+1]]:{{.*}} remark: nest accelerated
    for (int i = 0; i < n; i++)
      a[i] *= 2;
  }
#pragma stencil exit data(a[0 : n])
}
