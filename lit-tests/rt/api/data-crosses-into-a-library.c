// A library's regions see what the program has queued under `data`, and the other way round.
// However the two are linked, their launches are tiled together. Only a library of another release
// has a runtime of its own; then each releases before the other runs.
//
// RUN: %{in-new-folder}
// RUN: %{for-cpu} -DLIBRARY -fPIC -S %s -o step.s
// RUN: %{for-cpu} -c %s -o main.o
// DEFINE: %{run} = -o app && env STENCIL_DEVICE=cpu STENCIL_CACHES=2K,16K STENCIL_REPORT=/dev/stdout ./app
// RUN: clang -shared step.s -o libstep.so
// RUN: clang main.o %{run} | FileCheck %s --check-prefixes=CHECK,TILED
// RUN: clang main.o -rdynamic %{run} | FileCheck %s --check-prefixes=CHECK,TILED
// RUN: %{for-cpu} %s -fuse-ld=lld -flto -Wl,--gc-sections %{run} | FileCheck %s --check-prefixes=CHECK,TILED
// RUN: clang -shared step.s -Wl,-Bsymbolic-functions -o libstep.so
// RUN: clang main.o -rdynamic %{run} | FileCheck %s --check-prefixes=CHECK,TILED
// CHECK:      right
// TILED:      "function": "add_index",{{.*}} "launches": 6,{{.*}} "tiled": 6
// TILED-NEXT: "function": "triple",{{.*}} "launches": 6,{{.*}} "tiled": 6
//
// RUN: sed -E 's/__stencil_v[0-9]+_/__stencil_v0_/g' step.s | clang -shared -x assembler - -o libstep.so
// RUN: clang main.o -rdynamic %{run} | FileCheck %s --check-prefixes=CHECK,APART
// APART: "function": "triple",{{.*}} "launches": 6,{{.*}} "tiled": 0

#include <dlfcn.h>
#include <stdio.h>

enum { N = 1 << 14, STEPS = 6 };

#ifdef LIBRARY
void triple(long *numbers) {
#pragma stencil
  for (int i = 0; i < N; i++)
    numbers[i] *= 3;
}
#else
static long numbers[N];

static void add_index(void) {
#pragma stencil
  for (int i = 0; i < N; i++)
    numbers[i] += i;
}

int main(void) {
  void *library = dlopen("./libstep.so", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return 2;
#pragma stencil enter data(numbers)
  long want = 0;
  for (int step = 0; step < STEPS; step++) {
    add_index();
    ((void (*)(long *))dlsym(library, "triple"))(numbers);
    want = (want + 1) * 3;
  }
#pragma stencil exit data(numbers)
  int wrong = 0;
  for (int i = 0; i < N; i++)
    wrong += numbers[i] != want * i;
  puts(wrong ? "wrong" : "right");
  fflush(stdout);
  return wrong != 0;
}
#endif
