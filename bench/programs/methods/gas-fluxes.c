/* A finite-volume step of Euler's equations, with limited slopes and a row of fluxes for each line. */
#include "../speed.h"
typedef struct { double q[4]; } State;
static double minmod(double a, double b) { return a * b <= 0 ? 0 : fabs(a) < fabs(b) ? a : b; }
static double physical(const State *u, State *f) {
  double v = u->q[1] / u->q[0], p = 0.4 * (u->q[3] - 0.5 * (u->q[1] * u->q[1] + u->q[2] * u->q[2]) / u->q[0]);
  if (p < 1e-8) p = 1e-8;
  f->q[0] = u->q[1], f->q[1] = u->q[1] * v + p, f->q[2] = u->q[2] * v, f->q[3] = (u->q[3] + p) * v;
  return fabs(v) + sqrt(1.4 * p / u->q[0]);
}
KERNEL void sweep(int ny, int nx, double ratio, State **u) {
  PARALLEL
  for (int j = 0; j < ny; j++) {
    State *flux = malloc(nx * sizeof *flux);
    for (int i = 2; i < nx - 1; i++) {
      State left, right, f, g;
      for (int k = 0; k < 4; k++) {
        double jump = u[j][i].q[k] - u[j][i - 1].q[k];
        left.q[k] = u[j][i - 1].q[k] + 0.5 * minmod(u[j][i - 1].q[k] - u[j][i - 2].q[k], jump);
        right.q[k] = u[j][i].q[k] - 0.5 * minmod(jump, u[j][i + 1].q[k] - u[j][i].q[k]);
      }
      double a = physical(&left, &f), b = physical(&right, &g), speed = fmax(a, b);
      for (int k = 0; k < 4; k++) flux[i].q[k] = 0.5 * (f.q[k] + g.q[k] - speed * (right.q[k] - left.q[k]));
    }
    for (int i = 2; i < nx - 2; i++)
      for (int k = 0; k < 4; k++) u[j][i].q[k] -= ratio * (flux[i + 1].q[k] - flux[i].q[k]);
    free(flux);
  }
}
int main(void) {
  int ny = scaled(200, 2), nx = scaled(300, 2);
  State **u = malloc(ny * sizeof *u);
  for (int j = 0; j < ny; j++) {
    u[j] = (State *)doubles(4 * nx);
    for (int i = 0; i < nx; i++) u[j][i].q[3] += 5;
  }
  TIME(30, sweep(ny, nx, 0.05, u), u[ny / 2], nx);
}
