// Hundreds of blocks behind uneven row tables are checked once. After that their launches make no
// system call, which a check row by row would.
// RUN: %{for-cpu} %s -o %t
// RUN: env STENCIL_DEVICE=cpu %t sealed | %{only} RIGHT
// RIGHT: right
// RUN: env STENCIL_DEVICE=cpu STENCIL_REPORT=1 %t 2>&1 | FileCheck %s --implicit-check-not=serial
// CHECK: step{{ +}}cpu
#include <linux/seccomp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BLOCKS = 300, SIDE = 8, ROUNDS = 6 };

static void step(int n, int ***out, int ***in) {
#pragma stencil
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      for (int k = 0; k < n; k++)
        out[i][j][k] += in[i - 1][j][k] + in[i][j - 1][k];
}

int main(int argc, char **argv) {
  (void)argv;
  static int **tables[BLOCKS][2][SIDE];
  for (int at = 0; at < BLOCKS * SIDE * SIDE * 2; at++) {
    int side = at % 2, j = at / 2 % SIDE, i = at / 2 / SIDE % SIDE;
    int ***plane = &tables[at / 2 / SIDE / SIDE][side][i];
    *plane = j ? *plane : malloc(SIDE * sizeof **plane);
    (*plane)[j] = calloc(SIDE + at % 7 * 4, sizeof(int));
    (*plane)[j][0] = side;
  }
  int is_sealed = 0;
  for (int round = 0; round < ROUNDS; round++) {
    if (round == ROUNDS - 2)
      is_sealed = argc > 1 && !prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT);
    for (int block = 0; block < BLOCKS; block++)
      step(SIDE + argc / 9, tables[block][0], tables[block][1]);
  }
  int is_right = tables[7][0][3][3][0] == 2 * ROUNDS && write(STDOUT_FILENO, "right\n", 6) > 0;
  return is_sealed ? (int)syscall(SYS_exit, !is_right) : !is_right;
}
