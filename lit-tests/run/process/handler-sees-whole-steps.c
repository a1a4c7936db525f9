// A timer's handler checks the last finished grid against the step counter, as a checkpoint would
// save them. The loop has no end but the one that the handler gives it, by siglongjmp, after which
// the program starts afresh on the same arrays. The handler runs on the main thread, also if there
// is another that could take the signal.
// RUN: %{compare} %s
// RUN: %{compare} %s --targets none -DBYSTANDER
#include "../Inputs/case.h"
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>
static int n, calls, torn;
static double *grid[2];
long finished; // grid[finished % 2] is complete, and each of its inner points equals `finished`
static sigjmp_buf limit;
static __thread int is_main;
HELPER void *stand_by(void *unused) {
  for (;;) pause();
}
static void checkpoint(int number) {
  if (!is_main) _exit(3);
  long step = *(volatile long *)&finished;
  for (int i = 1; i < n - 1; i++) torn |= grid[step % 2][i * n + n / 2] != step;
  if (++calls % 3 == 0) siglongjmp(limit, number);
  ualarm(300, 0);
}
KERNEL void sweep(int n, double *v, const double *u) {
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = 1; j < n - 1; j++) v[i * n + j] = 1 + fmax(u[i * n + j], fmax(u[(i - 1) * n + j], u[(i + 1) * n + j]));
}
KERNEL void solve(long steps) {
#pragma stencil
  for (long t = 0; t < steps; t++) {
    sweep(n, grid[(t + 1) % 2], grid[t % 2]);
    finished = t + 1;
  }
}
static void start(void) {
  finished = 0;
  for (int k = 0; k < 2; k++) memset(grid[k], 0, n * n * sizeof(double));
}
int main(void) {
  is_main = 1;
#ifdef BYSTANDER
  pthread_create(&(pthread_t){0}, 0, stand_by, 0);
#endif
  signal(SIGALRM, checkpoint);
  for (n = opaque(60); n < 2000; n *= 5) {
    grid[0] = doubles(n * n), grid[1] = doubles(n * n);
    for (volatile int round = 0; round < 3; round++) {
      start();
      if (!sigsetjmp(limit, 1)) ualarm(40 + 200 * round, 0), solve(1L << 40);
      start(), solve(6);
      printf("torn %d, then %g\n", torn, grid[0][n * n / 2 + 9]);
    }
  }
  printf("the handler is still the program's: %d\n", signal(SIGALRM, SIG_DFL) == checkpoint);
}
