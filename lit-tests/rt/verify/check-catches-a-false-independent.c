// Each kind of collision is found on one thread too, where the kernel's own order would hide it.
//
// RUN: %{for-opencl} %s -o %t
// DEFINE: %{checked} = env STENCIL_CHECK=1 STENCIL_THREADS=1
// RUN: %{checked} STENCIL_REPORT=1 %t none 2>&1 | FileCheck %s --check-prefix NONE
// NONE-COUNT-5: main cpu 1 1000
// RUN: for kind in OVERWRITE UPDATE EARLY LATE; do \
// RUN:   %{checked} not %t $kind 2>&1 | %{only} $kind || exit; \
// RUN:   STENCIL_THREADS=1 STENCIL_DEVICE=cpu %t $kind || exit; done
// RUN: %if pocl %{ %{checked} STENCIL_DEVICE=opencl not %t UPDATE 2>&1 | %{only} UPDATE %}
// RUN: env STENCIL_CHECK=maybe not %t none 2>&1 | %{only} BAD
// BAD: stencil: STENCIL_CHECK is 'maybe', but must be 1 or 0

#include <string.h>

enum { N = 1000 };
static int order[N], places[4][N], targets[N], marks[2];
static double to[2 * N];

int main(int argc, char **argv) {
  const char *kind = argv[argc - 1];
  for (int i = 0; i < N; i++) {
    order[i] = places[0][i] = places[1][i] = i * 7 % N;
    places[2][i] = places[3][i] = N + i;
    targets[i] = i % 2;
  }
  if (strcmp(kind, "OVERWRITE") == 0)
    places[0][800] = places[0][3];
  if (strcmp(kind, "UPDATE") == 0)
    places[1][999] = places[1][998];
  if (strcmp(kind, "EARLY") == 0)
    places[2][2] = order[600];
  if (strcmp(kind, "LATE") == 0)
    places[3][600] = order[2];

  // OVERWRITE: stencil: {{.*}}.c:[[@LINE+2]]: check failed in main: 'independent' is false: element 21 of 'to' is set to 800 by one iteration and to 3 by another
#pragma stencil independent
  for (int i = 0; i < N; i++)
    to[places[0][i]] = i;

  // The sum is the same in any order, but threads could lose an update.
  // UPDATE: stencil: {{.*}}.c:[[@LINE+2]]: check failed in main: 'independent' is false: element 986 of 'to' is set to 1000 by one iteration and to 999 by another
#pragma stencil independent
  for (int i = 0; i < N; i++)
    to[places[1][i]] += 1;

  // EARLY: stencil: {{.*}}.c:[[@LINE+2]]: check failed in main: 'independent' is false: element 14 of 'to' ends as 603 or as 602, by the order of the iterations
#pragma stencil independent
  for (int i = 0; i < N; i++)
    to[order[i]] = to[places[2][i]] + i;

  // LATE: stencil: {{.*}}.c:[[@LINE+2]]: check failed in main: 'independent' is false: element 200 of 'to' ends as 1.5 or as 4.5, by the order of the iterations
#pragma stencil independent
  for (int i = 0; i < N; i++)
    to[order[i]] = to[places[3][i]] * 2 + 0.5;

  // These collide, but no order can tell.
#pragma stencil independent
  for (int i = 0; i < N; i++)
    marks[targets[i]] = 1;
  return !marks[1];
}
