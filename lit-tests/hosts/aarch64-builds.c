// RUN: %{cross} -S %s -o - | FileCheck %s --check-prefix=CODE
// CODE: {{^}}__stencil_step_{{.*}}_baseline:
// CODE: fmla v{{[0-9]+}}.2d
// CODE: {{^}}__stencil_step_{{.*}}_sve:
// CODE: {{fmla|fmad}} z{{[0-9]+}}.d
// RUN: %{cross} -S %s -o - -fplugin-arg-stencil-vectors=baseline | not grep _sve:
// RUN: not %{cross} -c %s -fplugin-arg-stencil-vectors=avx2 2>&1 \
// RUN:   | grep -F "expected 'vectors=baseline' or 'vectors=sve'"

// RUN: clang --target=aarch64-linux-gnu -O2 %s -o %t && %{qemu} %t >%t.want
// DEFINE: %{runs} = -o %t && env STENCIL_DEVICE=cpu STENCIL_THREADS=2 STENCIL_CACHES=2K,16K \
// DEFINE:   STENCIL_REPORT=%t.json %{qemu} %t | diff %t.want - && \
// DEFINE:   grep -E '"device": "cpu", "launches": 20, .*"tiled": [1-9]' %t.json
// RUN: %{cross} %s -flto -fuse-ld=lld -mcpu=neoverse-v2 -mbranch-protection=standard %{runs}
// RUN: %{cross} %s -fno-integrated-as -g %{runs}
// RUN: not env STENCIL_VECTORS=avx2 %{qemu} %t 2>&1 | grep 'must be baseline or sve'

// Pages of 64 KiB are protected as wholes.
// RUN: export QEMU_PAGESIZE=65536 && %{cross} %s -static %{runs}
// RUN: env STENCIL_CHECK=1 STENCIL_DEVICE=cpu %{qemu} %t | diff %t.want -
// RUN: not env STENCIL_CHECK=1 STENCIL_DEVICE=cpu %{qemu} %t peek 2>&1 \
// RUN:   | grep 'is read while a data directive holds it'
#include <pthread.h>
#include <stdio.h>

enum { N = 300 };
static double u[N][N], v[N][N];

// The runtime calls the C library's.
__attribute__((used)) static void *malloc(unsigned long size) { return (void *)size; }

__attribute__((noinline)) static void step(double (*to)[N], double (*from)[N]) {
#pragma stencil
  for (int y = 1; y < N - 1; y++)
    for (int x = 1; x < N - 1; x++)
      to[y][x] = 0.3 * from[y - 1][x] + 0.7 * from[y + 1][x - 1];
}

static double load(const double *at) { return *at; }
static double (*volatile peek)(const double *) = load;

static void *solve(void *peeks) {
  for (int i = 0; i < N * N; i++)
    u[i / N][i % N] = i % 17;
#pragma stencil data(u, v)
  for (int t = 0; t < 10; t++) {
    step(v, u), step(u, v);
    if (peeks)
      peek(&u[N / 2][0]);
  }
  printf("%a\n", u[N / 2][N / 2]);
  return NULL;
}

// With larger pages, qemu does not tell where the first thread's stack is.
int main(int argc, char **argv) {
  pthread_t thread;
  return pthread_create(&thread, NULL, solve, argv[1]) || pthread_join(thread, NULL);
}
