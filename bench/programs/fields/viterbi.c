/* The likeliest path through a hidden Markov model: for each state, its best predecessor. */
#include "../speed.h"
KERNEL void decode(int steps, int states, const float *move, const float *emit, const int *seen, float *best, int *from) {
#pragma stencil
  for (int t = 1; t < steps; t++) {
#pragma omp parallel for
    for (int s = 0; s < states; s++) {
      float top = -INFINITY;
      int argument = 0;
      for (int p = 0; p < states; p++) {
        float candidate = best[(t - 1) * states + p] + move[p * states + s];
        if (candidate > top) top = candidate, argument = p;
      }
      best[t * states + s] = top + emit[s * 16 + seen[t]];
      from[t * states + s] = argument;
    }
  }
}
int main(void) {
  int steps = opaque(500), states = scaled(300, 2), *seen = ints(steps), *from = ints(steps * states);
  float *move = floats(states * states), *emit = floats(16 * states), *best = floats(steps * states);
  for (int t = 0; t < steps; t++) seen[t] = draw(16);
  TIME(1, decode(steps, states, move, emit, seen, best, from), from, steps * states);
}
