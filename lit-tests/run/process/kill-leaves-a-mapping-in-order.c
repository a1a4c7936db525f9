// A solver keeps its step counter in a mapped file, with its grids or with a recording of one
// point, and is killed. A restart finds data that belongs to the counter.
// RUN: %{compare} %s
#include "../Inputs/case.h"
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
enum { N = 400, RING = 4096 };
struct file { long finished; double trace[RING], grid[2][N * N]; }; // each inner point equals `finished`
KERNEL void sweep(double *v, const double *u) {
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++) v[i * N + j] = 1 + fmax(u[i * N + j], fmax(u[(i - 1) * N + j], u[(i + 1) * N + j]));
}
KERNEL void solve(struct file *f, double (*grid)[N * N], long steps) {
#pragma stencil
  for (long t = f->finished; t < steps; t++) {
    sweep(grid[(t + 1) % 2], grid[t % 2]);
    f->trace[(t + 1) % RING] = grid[(t + 1) % 2][N * N / 2 + 9];
    f->finished = t + 1;
  }
}
int main(void) {
  for (int in_file = 0; in_file < 2; in_file++) {
    FILE *backing = tmpfile();
    if (!backing || ftruncate(fileno(backing), sizeof(struct file))) return 1;
    struct file *f = mmap(0, sizeof *f, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(backing), 0);
    pid_t child = fork();
    if (!child) solve(f, in_file ? f->grid : calloc(2, sizeof *f->grid), 1L << 40), _exit(0);
    while (*(volatile long *)&f->finished < 20) usleep(1000);
    kill(child, SIGKILL);
    waitpid(child, 0, 0);
    long wrong = f->trace[f->finished % RING] != f->finished;
    for (int i = 1; in_file && i < N - 1; i++)
      for (int j = 1; j < N - 1; j++) wrong += f->grid[f->finished % 2][i * N + j] != f->finished;
    printf("%ld values do not belong to the recorded step\n", wrong);
  }
}
