// Each of these loops would take hours. A signal ends it, by its default action or by a handler
// that finds some first points done and no others; or a cancellation does.
// qemu 7.2 fails when a forked child starts a thread.
// UNSUPPORTED: aarch64
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
enum { N = 1500 };
static sigjmp_buf limit;
static double a[N * N], b[N * N];
static long counts[16];
static void expire(int number) { siglongjmp(limit, number); }
static double churn(double x, long rounds) {
  for (long k = 0; k < rounds; k++) x = 3.9 * x * (1 - x);
  return 2 + x;
}
KERNEL void counted(long rounds) {
#pragma stencil
  for (int i = 0; i < N; i++) /* threads */
    for (int j = 0; j < N; j++) a[j * N + i] = churn(b[j * N + i] / 2, rounds);
}
KERNEL void uncounted(long rounds) {
#pragma stencil
  for (int i = 0; i < N * N; i++) { /* threads */
    double x = b[i] / 2;
    for (double left = rounds; left > 0; left -= 1 + x) x = 3.9 * x * (1 - x);
    a[i % N * N + i / N] = 2 + x;
  }
}
KERNEL void wavefront(long rounds) {
#pragma stencil
  for (int i = 1; i < N; i++) /* threads */
    for (int j = 1; j < N; j++) a[j * N + i] = churn((a[j * N + i - 1] + a[j * N + i - N]) / 8, rounds / 20);
}
KERNEL void histogram(long rounds) {
#pragma stencil
  for (int i = 0; i < N * N; i++) { /* threads */
    a[i % N * N + i / N] = churn(b[i] / 2, rounds);
    counts[(int)(b[i] * 8) & 15]++;
  }
}
KERNEL void host_loop(long rounds) {
#pragma stencil
  {
    for (int i = 0; i < N * N; i++) a[i] = 2; /* threads */
    double x = 0.3;
    for (long k = 0; k < rounds * rounds * rounds; k++) x = 3.9 * x * (1 - x);
    b[0] = x + 0.5;
  }
}
// In the order of the loops, which is by columns. The first row and column are a wavefront's border.
static int is_prefix(void) {
  int ended = 0, wrong = 0;
  for (int i = 1; i < N; i++)
    for (int j = 1; j < N; j++) wrong |= ended && a[j * N + i], ended |= !a[j * N + i];
  return !wrong;
}
static void (*loop)(long);
static void *run_cancellably(void *started) {
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, 0);
  *(_Atomic int *)started = 1;
  loop(opaque(200000));
  return 0;
}
int main(void) {
  void (*loops[])(long) = {counted, uncounted, wavefront, histogram, host_loop};
  for (int i = 0; i < N * N; i++) b[i] = noise();
  for (int k = 0; k < 5; k++) {
    loop = loops[k];
    int status;
    if (!fork()) signal(SIGALRM, SIG_DFL), ualarm(20000, 0), loop(opaque(200000)), _exit(0);
    wait(&status);
    printf("%d ended by signal %d\n", k, WTERMSIG(status)), fflush(stdout);

    memset(a, 0, sizeof a);
    signal(SIGALRM, expire);
    if (!sigsetjmp(limit, 1)) ualarm(20000, 0), loop(opaque(200000));
    printf("handler: %d\n", k == 4 || is_prefix());

    pthread_t thread;
    _Atomic int started = 0;
    void *result;
    memset(a, 0, sizeof a);
    pthread_create(&thread, 0, run_cancellably, &started);
    while (!started) usleep(10000);
    pthread_cancel(thread), pthread_join(thread, &result);
    printf("cancelled: %d %d\n", result == PTHREAD_CANCELED, k == 4 || is_prefix());

    // With the handler still there, a launch runs in rounds, and gives the same.
    memset(a, 0, sizeof a), memset(counts, 0, sizeof counts);
    AFTER(loop(opaque(20)), a, N * N), DIGEST(counts, 16), fflush(stdout);
  }
}
