// RUN: %{for-opencl} -Wno-pass-failed %s -o %t
// DEFINE: %{checked} = env STENCIL_CHECK=1 STENCIL_DEVICE=$device
// RUN: for device in cpu serial %if pocl %{ opencl %}; do \
// RUN:   for kind in KEPT FORK EXIT; do %{checked} %t $kind || exit; done; \
// RUN:   for kind in WRITE READ EDGE INPUT PART SYSTEM READONLY NEIGHBOUR; do \
// RUN:     %{checked} not %t $kind 2>&1 | FileCheck %s --check-prefix \
// RUN:       $(test $device = serial && echo ANY || echo $kind) || exit; done; done
// ANY: stencil: check failed: {{.*}}; add '#pragma stencil host(...)' before the statement
//
// The program's own faults reach its own handler, or end it.
// RUN: device=cpu; %{checked} %t HANDLED
// RUN: device=cpu; %{checked} not --crash %t CRASH

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 4096, STEPS = 3 };
static _Alignas(4096) double field[N + 8], rates[N + 8];
static const char *kind;
static volatile double sink;

static void step(void) {
  // WRITE: check failed: element 700 of 'field', as the nest at {{.*}}.c:[[@LINE+9]] calls it, is written while a data directive holds it
  // READ: check failed: element 900 of 'field', as {{.*}} is read while
  // EDGE: check failed: element 4099 of 'field', as {{.*}} changed from 0.5 to -1 while
  // INPUT: check failed: element 700 of 'rates', as {{.*}} changed from 0.5 to 2 while
  // PART: check failed: element 1024 of 'field', as {{.*}} is read while
  // SYSTEM: check failed: a system call was given memory that a data directive held
  // READONLY: check failed: element 9 of 'field', as {{.*}} changed from 0.5 to 7 while
  // NEIGHBOUR: check failed: element 2010 of 'field', as {{.*}} while
#pragma stencil
  for (int i = 0; i < N + 8; i++)
    field[i] += rates[i];
}

static int is(const char *name) {
  return strcmp(kind, name) == 0;
}

static void add_up(const double *values, int count) {
  for (int i = 0; i < count; i++)
    sink += values[i];
}

static void read_all(void) {
  add_up(field, N);
}

static void leave_quietly(int number) {
  _exit(number != SIGSEGV);
}

static void between_steps(void) {
  if (is("WRITE"))
    field[700] = 0;
  if (is("READ"))
    sink = field[900];
  if (is("EDGE"))
    field[N + 3] = -1;
  if (is("INPUT"))
    rates[700] = 2;
  int ends[2], status = 0;
  if (is("SYSTEM") && pipe(ends) == 0)
    sink = (double)write(ends[1], field, 64);
  if (is("HANDLED") || is("CRASH"))
    *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
  if (is("FORK") && fork() == 0) {
    read_all();
    _exit(0);
  }
  if (is("FORK") && (wait(&status) < 0 || status))
    abort();
  if (is("EXIT") && atexit(read_all) == 0)
    exit(0);
#pragma stencil host(read : field[0 : 1024])
  {
    add_up(field, is("PART") ? 1025 : 1024);
    if (is("READONLY"))
      field[9] = 7;
  }
#pragma stencil host(field[2000 : 10], rates[5 : 1])
  field[2009 + is("NEIGHBOUR")] = 4 * (rates[5] = 0.5);
#pragma stencil
  {
    field[3000] += field[1500];
    for (int i = 0; i < 8; i++)
      rates[i] = 0.5;
  }
}

int main(int argc, char **argv) {
  kind = argv[argc - 1];
  if (is("HANDLED"))
    signal(SIGSEGV, leave_quietly);
  for (int i = 0; i < N + 8; i++)
    rates[i] = 0.5;
#pragma stencil enter data(field, rates)
  for (int t = 0; t < STEPS; t++) {
    step();
    between_steps();
  }
#pragma stencil exit data(field, rates)
  read_all();
  return field[3000] != 4.5 || is("HANDLED");
}
