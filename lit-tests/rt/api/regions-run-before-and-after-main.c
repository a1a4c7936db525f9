// Regions in constructors, exit handlers and destructors run, and are in the report. So are those
// of a library whose only launch is in its destructor.
//
// RUN: %{in-new-folder}
// RUN: %{for-opencl} -DLIBRARY -shared -fPIC %s -o liblast.so
// RUN: %{for-opencl} -c %s
// RUN: clang regions*.o -o app && clang regions*.o -static -o static 2> /dev/null
// DEFINE: %{run} = env STENCIL_THREADS=3 STENCIL_REPORT=1
// RUN: %{run} ./app 2>&1 | FileCheck %s -D#COUNT=5
// RUN: %{run} ./static 2>&1 | FileCheck %s -D#COUNT=5
// RUN: %{run} LIBRARY=close ./app 2>&1 | FileCheck %s -D#COUNT=6
// RUN: %{run} LIBRARY=keep ./app 2>&1 | FileCheck %s -D#COUNT=6
// RUN: %{plain} %s -o no-runtime
// RUN: %{run} LIBRARY=close ./no-runtime 2>&1 | FileCheck %s -D#COUNT=1
// CHECK: sweep cpu [[#COUNT]] {{.*}}
//
// A driver may have shut down by then.
// RUN: %if pocl %{ %{run} STENCIL_DEVICE=opencl LIBRARY=keep ./app 2>&1 | \
// RUN:   FileCheck %s --check-prefix GPU %}
// RUN: %if pocl %{ %{run} STENCIL_DEVICE=opencl LIBRARY=close ./app %}
// GPU-DAG: sweep opencl:0 3 {{.*}}
// GPU-DAG: sweep cpu 3 {{.*}} the program is ending

#include "../Inputs/sweep.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static void run(void) {
  static unsigned salt;
  if (!sweep_is_right(LARGE, ++salt))
    abort();
}

__attribute__((destructor(101))) static void finish(void) {
  run();
}

#ifndef LIBRARY
__attribute__((constructor(101))) static void start(void) {
  atexit(run); // before the runtime has started, so it is called after any handler of that
  run();
}

int main(void) {
  atexit(run);
  run();
  const char *use = getenv("LIBRARY");
  void *library = use ? dlopen("./liblast.so", RTLD_NOW) : NULL;
  return use && (!library || (strcmp(use, "close") == 0 && dlclose(library) != 0));
}
#endif
