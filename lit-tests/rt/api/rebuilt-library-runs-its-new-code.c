// A program closes a library, has it rebuilt under the same name, and opens it again. The new code
// runs: also if the library had the runtime that another one is using on another thread, and if its
// launches were waiting under `data`.
//
// RUN: %{in-new-folder}
// RUN: for gain in 1 2; do %{for-opencl} -shared -fPIC -DGAIN=$gain %s -o $gain.so || exit; done
// RUN: cp 1.so other.so
// RUN: %{plain} %s -o plain
// RUN: %{for-opencl} %s -o with-runtime
// DEFINE: %{run} = env STENCIL_THREADS=3 STENCIL_CACHES=2K,16K timeout -s KILL 200
// RUN: for mode in alone global beside kept; do for app in plain with-runtime; do \
// RUN:   %{run} ./$app $mode | %{only} CHECK || exit; done; done
// RUN: %if pocl %{ for mode in alone kept; do \
// RUN:   env STENCIL_DEVICE=opencl %{run} ./plain $mode | %{only} CHECK || exit; done %}
// CHECK: right
//
// One report and one trace have the launches of all.
// RUN: env STENCIL_REPORT=report.json STENCIL_TRACE=trace.json %{run} ./plain alone
// RUN: FileCheck %s --check-prefix REPORT --input-file report.json
// REPORT: "function": "add", "device": "cpu", "launches": 24, {{.*}} "tiled": 24,
// RUN: grep -c '"cat": "launch"' trace.json | grep -x 24

enum { N = 1 << 16, STEPS = 4, ROUNDS = 6 };

#ifdef GAIN
void add(int *numbers) {
#pragma stencil
  for (int step = 0; step < STEPS; step++)
    for (int i = 0; i < N; i++)
      numbers[i] += GAIN;
}

void keep(int *numbers, int starts) {
  if (starts) {
#pragma stencil enter data(numbers[0 : N])
  } else {
#pragma stencil exit data(numbers[0 : N])
  }
}
#else
#include "../Inputs/process.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

static int numbers[N], others[N];
static void *other;
static atomic_int other_rounds, stage;

static void add(void *library, int *to) {
  ((void (*)(int *))dlsym(library, "add"))(to);
}

static void keep(void *library, int *kept, bool starts) {
  ((void (*)(int *, int))dlsym(library, "keep"))(kept, starts);
}

static void *add_all_along(void *unused) {
  for (; stage == 0; other_rounds++)
    add(other, others);
  return unused;
}

// Its launches wait while the main thread closes the libraries.
static void *add_and_wait(void *library) {
  keep(other, others, true);
  add(library, others);
  for (other_rounds++; stage == 0;)
    usleep(1000);
  keep(other, others, false);
  return NULL;
}

static bool all_are(const int *array, int value) {
  for (int i = 0; i < N; i++)
    if (array[i] != value)
      return false;
  return true;
}

static void launch_in_the_program(void) {
#ifdef __STENCIL__
#pragma stencil
  for (int i = 0; i < N; i++)
    others[i] = 0;
#endif
}

int main(int argc, char **argv) {
  const char *mode = argv[argc - 1];
  bool is_kept = strcmp(mode, "kept") == 0, is_beside = strcmp(mode, "beside") == 0, right = true;
  int scope = strcmp(mode, "global") == 0 ? RTLD_GLOBAL : RTLD_LOCAL, total = 0;
  for (int round = 0; round < ROUNDS; round++) {
    int gain = 1 + round % 2;
    unlink("model.so");
    void *library = link(gain == 1 ? "1.so" : "2.so", "model.so") == 0
                        ? dlopen("./model.so", RTLD_NOW | scope)
                        : NULL;
    if (!library)
      return 2;
    other = strcmp(mode, "alone") == 0 ? NULL : dlopen("./other.so", RTLD_NOW);
    launch_in_the_program();
    memset(others, 0, sizeof others);
    other_rounds = stage = 0;
    pthread_t thread;
    if (is_kept || is_beside)
      pthread_create(&thread, NULL, is_kept ? add_and_wait : add_all_along, library);
    while ((is_kept || is_beside) && !other_rounds)
      usleep(100);
    if (is_kept)
      keep(library, numbers, true);
    add(library, numbers);
    dlclose(library);
    right &= !dlopen("./model.so", RTLD_NOW | RTLD_NOLOAD);
    if (is_kept)
      keep(other, numbers, false);
    right &= all_are(numbers, total += STEPS * gain);
    usleep(2000);
    stage = 1;
    if (is_kept || is_beside)
      pthread_join(thread, NULL);
    right &= all_are(others, STEPS * other_rounds * (is_kept ? gain : 1));
    if (other)
      dlclose(other);
  }
#ifndef __STENCIL__ // or else the workers are the program's
  right &= getenv("STENCIL_DEVICE") || count_threads_down_to(1) == 1;
#endif
  puts(right ? "right" : "wrong");
}
#endif
