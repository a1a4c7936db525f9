// RUN: %{for-cpu} -w %s -o %t
// RUN: env STENCIL_DEVICE=cpu STENCIL_CACHES=2K,16K STENCIL_REPORT=/dev/stdout %t | FileCheck %s
// RUN: env STENCIL_DEVICE=cpu STENCIL_CACHES=2K,16K STENCIL_REPORT=1 %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix TABLE
#include <unistd.h>

enum { N = 100, STEPS = 12 };
double a[N][N], b[N][N], row[N];
int counts[8];
volatile int seen;
#define EACH                                                                                       \
  for (int i = 1; i < N - 1; i++)                                                                  \
    for (int j = 1; j < N - 1; j++)
#define STEP                                                                                       \
  EACH                                                                                             \
    b[i][j] = a[i - 1][j] + a[i + 1][j];                                                           \
  EACH                                                                                             \
  a[i][j] = b[i][j] / 2

int main(void) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    STEP; // CHECK: "line": [[#@LINE]], {{.*}} "untiled": null
  }
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    STEP; // CHECK: "line": [[#@LINE]], {{.*}} "untiled": "{{.*}}cause.c:[[#@LINE+1]]: the call of 'getppid' may touch
    getppid(); // TABLE: cause.c:[[#@LINE-1]] was not tiled in time: {{.*}}cause.c:[[#@LINE]]: the call of 'getppid'
  }
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    STEP; // CHECK: "line": [[#@LINE]], {{.*}}cause.c:[[#@LINE+1]]: host code reads what a launch writes
    if (a[5][5] > 1)
      break;
  }
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    STEP; // CHECK: "line": [[#@LINE]], {{.*}}cause.c:[[#@LINE+1]]: a volatile
    seen = t;
  }
  for (int t = 0; t < STEPS; t++) {
#pragma stencil
    {
      STEP; // CHECK: "line": [[#@LINE]], {{.*}}cause.c:[[#@LINE+1]]: the region ends
    }
  }
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    STEP; // CHECK: "line": [[#@LINE]], {{.*}}cause.c:[[#@LINE+1]]: this nest has a scratch row or a histogram
    EACH // CHECK: "line": [[#@LINE]], {{.*}}cause.c:[[#@LINE]]: this nest has a scratch row or a
      counts[(long)a[i][j] & 7]++, b[i][j] = 0;
  }
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    getppid();
    // CHECK: "line": [[#@LINE+1]], {{.*}}: its arrays fit the caches
    for (int j = 0; j < N; j++)
      row[j] += 1;
  }
}
