/* Vorticity in a channel, as old codes have it: rows from malloc, a struct of parameters, walls, a
 * line of the log at each step, and the updates in another file. */
#include "../speed.h"
struct channel { int nx, ny; double dt, nu, change, **w, **next, **u; } ch;
void transport(void), walls(void);
static double **matrix(void) {
  double **rows = malloc(ch.ny * sizeof *rows);
  for (int j = 0; j < ch.ny; j++) rows[j] = doubles(ch.nx);
  return rows;
}
KERNEL void run(FILE *log) {
#pragma stencil
  for (int step = 1; step <= 80; step++) {
    transport();
    walls();
    fprintf(log, "step %d at time %g\n", step, step * ch.dt);
    if (ch.change < 1e-7) break;
  }
}
int main(void) {
  ch = (struct channel){scaled(3000, 2), scaled(2200, 2), 0.1, 0.9};
  ch.w = matrix(), ch.next = matrix(), ch.u = matrix();
  FILE *log = fopen("/dev/null", "w");
  TIME(1, run(log), ch.w[ch.ny / 2], ch.nx);
}
