// The argument is how many tiny launches come first.
//
// RUN: %{in-new-folder}
// RUN: %{for-opencl} %s -o app
// DEFINE: %{summary} = python3 %S/../Inputs/trace.py
//
// RUN: env STENCIL_CACHES=2K,16K PMI_RANK=3 STENCIL_TRACE=%%r.json ./app 2 2>&1 \
// RUN:   | count 0
// RUN: %{summary} 3.json | %{only} CPU
// CPU: main: 1 drain
// CPU: main: 30 launch smooth:{{[0-9]+}}
// CPU: main: 2 original tiny:{{[0-9]+}}
// CPU: other: 1 original tiny:{{[0-9]+}}
// CPU: 0 dropped
//
// RUN: %if pocl %{ env STENCIL_DEVICE=opencl STENCIL_TRACE=gpu.json ./app 0 && \
// RUN:   %{summary} gpu.json | FileCheck %s --check-prefix GPU %}
// GPU: main: 30 launch smooth
// GPU: main: {{[0-9]+}} wait
// GPU: opencl:0: {{[0-9]+}} download smooth
// GPU: opencl:0: {{[0-9]+}} kernel smooth
// GPU: opencl:0: {{[0-9]+}} upload smooth
// GPU: other: 1 launch tiny
//
// RUN: env STENCIL_TRACE=/dev/stdout ./app 524300 | tail -1 | FileCheck %s --check-prefix FULL
// FULL: "dropped_events": 5{{[0-9]}}}
//
// RUN: env STENCIL_TRACE=missing/trace.json not ./app 0 2>&1 | %{only} BAD
// BAD: stencil: STENCIL_TRACE is 'missing/trace.json', which cannot be written: No such file or directory
//
// RUN: env STENCIL_REPORT=1 ./app 0 2> table && %{only} TABLE < table
// RUN: grep -Eo ' [0-9]+[.][0-9]{6} ' table > seconds && count 2 < seconds && sort -c -gr seconds
// TABLE: stencil: nest function device launches points tiled seconds points/s bytes/s transferred reason
// TABLE-DAG: {{.*}} smooth cpu 30 125829060 {{[0-9]+}} {{[0-9.]+ [0-9.]+[kMG] [0-9.]+[kMG]}} 0
// TABLE-DAG: {{.*}} tiny serial 1 8 0 {{[0-9.]+ [0-9.]+[kMG]?}} - 0 too little work to gain from a launch
// TABLE: 0 bytes to devices, 0 bytes to the host

#include <pthread.h>
#include <stdlib.h>

enum { N = 1 << 22, STEPS = 30 };

static float lines[2][N];

__attribute__((noinline)) static void *tiny(void *unused) {
#pragma stencil
  for (int i = 0; i < 8; i++)
    lines[0][i] = (float)i;
  return unused;
}

__attribute__((noinline)) static void smooth(void) {
#pragma stencil
  for (int step = 0; step < STEPS; step++)
    for (int i = 1; i < N - 1; i++)
      lines[1 - step % 2][i] = 0.5f * (lines[step % 2][i - 1] + lines[step % 2][i + 1]);
}

int main(int argc, char **argv) {
  for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0; left--)
    tiny(NULL);
  pthread_t thread;
  if (pthread_create(&thread, NULL, tiny, NULL) != 0 || pthread_join(thread, NULL) != 0)
    return 1;
  smooth();
}
