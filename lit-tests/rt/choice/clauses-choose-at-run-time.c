// The arguments are the values of the `if` and the `device` clause.
//
// RUN: %{for-cpu} %s -o %t
// DEFINE: %{on} = env STENCIL_REPORT=1 STENCIL_DEVICE
// DEFINE: %{rows} = 2>&1 | grep fill | %{only}
//
// RUN: %{on}=auto %t yes cpu %{rows} CPU
// RUN: %{on}=auto %t yes cuda:999,cpu %{rows} CPU
// RUN: %{on}=cpu %t yes '' %{rows} CPU
// RUN: %{on}=cpu %t yes %{rows} CPU
// CPU: {{.*}} fill cpu 2 20 {{[-0-9. kMGT]+}}
//
// RUN: %{on}=cpu %t no cpu %{rows} FALSE
// FALSE: {{.*}} fill serial 2 {{.*}} its if clause is false
//
// RUN: %{on}=cpu %t yes serial %{rows} SERIAL
// RUN: %{on}=serial %t yes cpu %{rows} SERIAL
// RUN: %{on}=serial %t yes cuda:999 %{rows} SERIAL
// SERIAL: {{.*}} fill serial 2 20 {{[-0-9. kMGT]+}} the device is serial
//
// RUN: %{on}=cpu %t yes auto %{rows} AUTO
// AUTO: {{.*}} fill serial 2 20 {{[-0-9. kMGT]+}} too little work to gain from a launch
//
// RUN: not %t yes fpga 2>&1 | %{only} UNKNOWN
// UNKNOWN: stencil: a device clause has the unknown device 'fpga'; {{.*}}
// RUN: not %t yes cuda:999 2>&1 | %{only} MISSING
// MISSING: stencil: a device clause is 'cuda:999', but no such device is present: {{.+}}

#include <errno.h>
#include <string.h>

int numbers[10];

__attribute__((noinline)) void fill(int wanted, const char *name) {
  (void)wanted, (void)name;
#pragma stencil if (wanted) device(name)
  for (int i = 0; i < 10; i++)
    numbers[i] += i;
}

int main(int argc, char **argv) {
  errno = EDOM;
  for (int round = 0; round < 2; round++)
    fill(strcmp(argv[1], "yes") == 0, argc > 2 ? argv[2] : NULL);
  return numbers[9] == 18 && errno == EDOM ? 0 : 2;
}
