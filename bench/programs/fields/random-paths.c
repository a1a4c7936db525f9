/* Prices a barrier option by Monte Carlo. Each path has its own generator, and stops at the barrier. */
#include "../speed.h"
static inline double uniform(uint32_t *state) {
  *state ^= *state << 13, *state ^= *state >> 17, *state ^= *state << 5;
  return *state * (1.0 / 4294967296.0);
}
KERNEL void simulate(int paths, int steps, double drift, double shock, double barrier, double *payoff) {
  PARALLEL
  for (int p = 0; p < paths; p++) {
    uint32_t state = 2654435761u * (p + 1);
    double spot = 100, sum = 0;
    int t;
    for (t = 0; t < steps; t++) {
      double z = uniform(&state);
      z += uniform(&state);
      spot *= 1 + drift + shock * (z - 1);
      if (spot < barrier) break;
      sum += spot;
    }
    payoff[p] = t == steps ? fmax(sum / steps - 100, 0) : 0;
  }
}
int main(void) {
  int paths = scaled(60000, 1);
  double *payoff = doubles(paths);
  TIME(1, simulate(paths, opaque(250), 1e-4, 0.03, opaque(75), payoff), payoff, paths);
}
