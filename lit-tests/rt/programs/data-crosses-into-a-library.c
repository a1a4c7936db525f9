// A library's regions see what the program has queued under `data`, and the other way round. If the
// two share a runtime their launches are tiled together; if not, each releases before the other
// runs.
//
// RUN: %{in-new-folder}
// RUN: %{for-cpu} -DLIBRARY -shared -fPIC %s -o libstep.so
// RUN: %{for-cpu} %s -o apart
// RUN: %{for-cpu} %s -o apart-lld -fuse-ld=lld -flto -Wl,--gc-sections
// RUN: %{for-cpu} %s -o together -rdynamic
// DEFINE: %{run} = env STENCIL_DEVICE=cpu STENCIL_CACHES=2K,16K STENCIL_REPORT=/dev/stdout
// RUN: %{run} ./apart | FileCheck %s
// RUN: %{run} ./apart-lld | FileCheck %s
// RUN: %{run} ./together | FileCheck %s --check-prefixes=CHECK,TILED
// CHECK: right
// TILED: "function": "triple",{{.*}} "launches": 6,{{.*}} "tiled": 6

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
#pragma stencil enter data(numbers)
  long want = 0;
  for (int step = 0; step < STEPS; step++) {
    add_index();
    void *library = dlopen("./libstep.so", RTLD_NOW | RTLD_LOCAL);
    if (!library)
      return 2;
    ((void (*)(long *))dlsym(library, "triple"))(numbers);
    dlclose(library);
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
