// Each call of the driver fails in turn, under a time loop with swaps, a reduction, guarded stores,
// memcpy, memset, `data` and fused steps. Status 2 means another result than the plain build's.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{plain} %s -o plain && ./plain > expected
// RUN: %{for-opencl} %s -c -o app.o
// RUN: clang app.o -o sound
// RUN: %{plain} app.o %S/Inputs/saboteur.c -Wl,--wrap=dlsym,--wrap=madvise -o sabotaged
// DEFINE: %{run} = env STENCIL_THREADS=1 POCL_DEVICES=basic STENCIL_DEVICE=opencl,cpu
//
// RUN: %{run} STENCIL_REPORT=report.json ./sound $(cat expected)
// RUN: grep -c '"device": "opencl:0".*"reason": null' report.json | grep -x 4
// RUN: grep -q '"tiled": [1-9]' report.json
// RUN: not grep -E '"device": "(cpu|serial)' report.json
//
// RUN: %{run} ./sabotaged $(cat expected) > outcomes
// DEFINE: %{line} = stencil: data that only opencl:0 held is lost: [^|]+[|]
// RUN: not grep -Ev ': status (0 |1 %{line})$' outcomes
// RUN: cut -d ' ' -f 1-4 outcomes | LC_ALL=C sort -u | FileCheck %s
//
// Nothing is lost by a failure to open, to load or to allocate.
// CHECK-NOT: status 1
// CHECK: clCreateProgramWithIL refused: status 0
// CHECK: clEnqueueCopyBuffer dropped
// CHECK: clEnqueueFillBuffer dropped
//
// A kernel that is refused, or fails at its first launch, is done again on the CPU.
// CHECK:      clEnqueueNDRangeKernel dropped: status 0
// CHECK-NEXT: clEnqueueNDRangeKernel dropped: status 1
// CHECK-NEXT: clEnqueueNDRangeKernel refused: status 0
// CHECK:      clEnqueueReadBufferRect dropped: status 1

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROWS = 12, COLUMNS = 40, STEPS = 3, FUSED_STEPS = 8 };

static unsigned grids[2][ROWS][COLUMNS], peaks[ROWS][COLUMNS];

static unsigned hash_in(unsigned hash, unsigned (*grid)[COLUMNS]) {
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      hash = hash * 31 + grid[i][j];
  return hash;
}

int main(int argc, char **argv) {
  unsigned (*now)[COLUMNS] = grids[0], (*next)[COLUMNS] = grids[1], total = 0;
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      now[i][j] = next[i][j] = peaks[i][j] = (unsigned)(i * 77 + j * j);
#pragma stencil data(grids[0 : 2])
  for (int step = 0; step < STEPS; step++) {
    for (int i = 1; i < ROWS - 1; i++)
      for (int j = 1; j < COLUMNS - 1; j++)
        next[i][j] = now[i - 1][j] + 3 * now[i + 1][j] + (now[i][j - 1] ^ now[i][j + 1]);
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < COLUMNS; j++)
        if (next[i][j] % 3 == 0)
          peaks[i][j] = next[i][j];
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < COLUMNS; j++)
        total += next[i][j];
    unsigned (*old)[COLUMNS] = now;
    now = next;
    next = old;
    if (step == 1) {
      memcpy(next, now, sizeof peaks);
      memset(now[4], 1, sizeof now[4]);
      getppid();
    }
  }
#pragma stencil
  for (int step = 0; step < FUSED_STEPS; step++) {
    for (int i = 1; i < ROWS - 1; i++)
      for (int j = 1; j < COLUMNS - 1; j++)
        next[i][j] = now[i - 1][j] + 3 * now[i + 1][j] + (now[i][j - 1] ^ now[i][j + 1]);
    unsigned (*old)[COLUMNS] = now;
    now = next;
    next = old;
  }
  unsigned hash = hash_in(hash_in(hash_in(total, now), next), peaks);
  if (argc > 1)
    return hash == strtoul(argv[1], NULL, 10) ? 0 : 2;
  printf("%u\n", hash);
}
