// Two libraries that export nothing of the runtime have one pool and one report, also if they are
// opened and closed a hundred times.
//
// RUN: %{in-new-folder}
// RUN: echo '{ global: first; second; local: *; };' > exports
// RUN: for name in first second; do \
// RUN:   %{for-cpu} -shared -fPIC %S/../Inputs/$name.c -Wl,--version-script=exports \
// RUN:     -o lib$name.so || exit; done
// RUN: %{plain} %s -o app
// RUN: env STENCIL_THREADS=3 STENCIL_REPORT=report.json ./app | %{only} CHECK
// CHECK: at most 3 threads; second is unloaded; memory is steady
// RUN: FileCheck %s --check-prefix REPORT --input-file report.json
// REPORT:      "first", "device": "cpu", "launches": 100,
// REPORT-NEXT: "second", "device": "cpu", "launches": 100,

#include "../Inputs/process.h"

#include <dlfcn.h>
#include <malloc.h>

enum { N = 1 << 17, ROUNDS = 100, WARM = 10, BYTES_PER_ROUND = 128 };
static int numbers[N];

static void *open_and_call(const char *file, const char *function) {
  void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  if (!library)
    exit(2);
  ((void (*)(int *, int))dlsym(library, function))(numbers, N);
  return library;
}

int main(void) {
  long threads = 0;
  size_t used = 0;
  for (int round = 0; round < ROUNDS; round++) {
    void *first = open_and_call("./libfirst.so", "first");
    void *second = open_and_call("./libsecond.so", "second");
    threads = count_threads() > threads ? count_threads() : threads;
    dlclose(first);
    dlclose(second);
    count_threads_down_to(1);
    used = round == WARM ? mallinfo2().uordblks : used;
  }
  printf("at most %ld threads; second is %s; memory %s\n", threads,
         dlopen("./libsecond.so", RTLD_NOW | RTLD_NOLOAD) ? "loaded" : "unloaded",
         mallinfo2().uordblks < used + (size_t)ROUNDS * BYTES_PER_ROUND ? "is steady" : "grows");
}
