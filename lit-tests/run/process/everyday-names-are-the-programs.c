// ISO C leaves the names of POSIX to a program, and some are everyday words. The runtime calls none
// of those.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{stencil} -fplugin-arg-stencil-targets=spirv -O2 -Wall -Werror -fno-builtin %s -o app
// RUN: env STENCIL_THREADS=2 STENCIL_REPORT=report.json STENCIL_TRACE=/dev/null ./app
// RUN: FileCheck %s --input-file report.json
// CHECK: "function": "main", "device": "cpu", "launches": 1,

enum { N = 1 << 20 };

double open[N], close[N];
int access, read, write, link, pipe, pause, sleep, stat, time, times, signal, raise, kill, wait;
int index, clock, random, select, send, sync, sysinfo, error, step, dup, brk, sbrk, alarm, poll;

int main(void) {
#pragma stencil
  for (int i = 0; i < N; i++)
    close[i] = open[i] + i;
  return close[N - 1] != N - 1;
}
