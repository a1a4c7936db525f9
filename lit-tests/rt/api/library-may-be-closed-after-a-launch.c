// The workers and the report outlive the library whose nest they served, whether it brought the
// runtime or, under -rdynamic, used the program's.
//
// RUN: %{in-new-folder}
// RUN: %{for-cpu} -shared -fPIC %S/../Inputs/first.c -o libfirst.so
// RUN: %{plain} %s -o without-runtime
// RUN: %{for-cpu} -rdynamic %s %S/../Inputs/second.c -o with-runtime
// RUN: env STENCIL_THREADS=3 STENCIL_REPORT=1 ./without-runtime 2>&1 | FileCheck %s
// RUN: env STENCIL_THREADS=3 STENCIL_REPORT=1 ./with-runtime 2>&1 | FileCheck %s
// CHECK:      first.c:3 first cpu 3 3145728
// CHECK-NEXT: bytes to devices

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 20, ROUNDS = 3 };

int main(void) {
  static int numbers[N];
  for (int round = 0; round < ROUNDS; round++) {
    void *library = dlopen("./libfirst.so", RTLD_NOW);
    if (!library)
      return 2;
    ((void (*)(int *, int))dlsym(library, "first"))(numbers, N);
    dlclose(library);
    usleep(20000);
  }
  // The handlers of fork must still be there, too.
  int status = 1;
  if (fork() == 0)
    _exit(0);
  wait(&status);
  return status != 0 || numbers[N - 1] != ROUNDS * (N - 1);
}
