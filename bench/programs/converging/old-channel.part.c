#include <math.h>
extern struct channel { int nx, ny; double dt, nu, change, **w, **next, **u; } ch;
#pragma stencil
void transport(void) {
  double most = 0, **held;
#pragma omp parallel for reduction(max : most)
  for (int j = 1; j < ch.ny - 1; j++)
    for (int i = 1; i < ch.nx - 1; i++) {
      double d = ch.dt * (ch.nu * (ch.w[j - 1][i] + ch.w[j + 1][i] + ch.w[j][i - 1] + ch.w[j][i + 1] - 4 * ch.w[j][i]) -
                          ch.u[j][i] * (ch.w[j][i] - ch.w[j][i - 1]));
      ch.next[j][i] = ch.w[j][i] + d;
      if (fabs(d) > most) most = fabs(d);
    }
  ch.change = most;
  held = ch.w, ch.w = ch.next, ch.next = held;
}
#pragma stencil
void walls(void) {
  for (int i = 0; i < ch.nx; i++) {
    ch.w[0][i] = -ch.w[1][i];
    ch.w[ch.ny - 1][i] = -ch.w[ch.ny - 2][i];
  }
  for (int j = 0; j < ch.ny; j++) ch.w[j][ch.nx - 1] = ch.w[j][ch.nx - 2];
}
