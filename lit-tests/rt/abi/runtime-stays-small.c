// The bytes of the runtime's code that a program gets. STENCIL_CHECK is counted only in the last.
//
// DEFINE: %{at-most} = -c %s -o %t.o && clang %t.o -o %t && %t && %{parts} --at-most
// RUN: %{for-cpu} -DSTEPS=1 %{at-most} 55000 --without verify %t.o
// RUN: %{for-cpu} -DSTEPS=9 %{at-most} 88800 --without verify %t.o | grep queue
// RUN: %{stencil} -O2 -DSTEPS=9 %{at-most} 144500 %t.o | grep gpu

enum { N = 512 };
static double grids[2][N][N];

static void step(double (*from)[N], double (*to)[N]) {
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++)
      to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
}

int main(void) {
  grids[0][1][2] = 1;
#pragma stencil
  {
#if STEPS > 1
    for (int t = 0; t < STEPS - 1; t++)
      step(grids[t % 2], grids[1 - t % 2]);
#endif
    step(grids[0], grids[1]);
  }
  return grids[1][2][2] == 0;
}
