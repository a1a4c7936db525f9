// The 3-D acoustic wave equation in layered rock, second order in time and fourth in space, with a
// point source and a probe.
//
//   usage: acoustic [points per side] [steps]
#include "kernel.h"

#include <math.h>

enum { PULSE_STEPS = 41 };

// Overwrites the previous field with the next. `velocity` is in cells per step.
static void advance(int n, float velocity[restrict n][n][n], float p[restrict n][n][n],
                    float other[restrict n][n][n]) {
  for (int i = 2; i < n - 2; i++)
    for (int j = 2; j < n - 2; j++)
      for (int k = 2; k < n - 2; k++) {
        float near = p[i - 1][j][k] + p[i + 1][j][k] + p[i][j - 1][k] + p[i][j + 1][k] +
                     p[i][j][k - 1] + p[i][j][k + 1];
        float far = p[i - 2][j][k] + p[i + 2][j][k] + p[i][j - 2][k] + p[i][j + 2][k] +
                    p[i][j][k - 2] + p[i][j][k + 2];
        float laplacian = (4.0f / 3) * near - (1.0f / 12) * far - 7.5f * p[i][j][k];
        other[i][j][k] =
            2 * p[i][j][k] - other[i][j][k] + velocity[i][j][k] * velocity[i][j][k] * laplacian;
      }
}

// Faint noise everywhere: ahead of a pulse in a silent field, the values would be denormal.
static void set_up(int n, float velocity[restrict n][n][n], float p[restrict n][n][n],
                   float previous[restrict n][n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        velocity[i][j][k] = 2 * i < n ? 0.3f : 0.45f;
        p[i][j][k] = previous[i][j][k] = 1e-6f * ripple(i, j, k);
      }
}

// Ricker's wavelet, then silence.
static float *new_wavelet(int steps) {
  float *wavelet = allocate(steps, sizeof *wavelet);
  for (int step = 0; step < steps && step < PULSE_STEPS; step++) {
    double phase = (step - 20) / 5.0;
    wavelet[step] = (1 - 2 * phase * phase) * exp(-phase * phase);
  }
  return wavelet;
}

static double energy(const float *values, size_t count) {
  double sum = 0;
  for (size_t at = 0; at < count; at++)
    sum += (double)values[at] * values[at];
  return sum;
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 10, 330), steps = argument(argc, argv, 2, 1, 100), mid = n / 2;
  float (*velocity)[n][n] = reserve(n, sizeof *velocity);
  float (*p)[n][n] = reserve(n, sizeof *p), (*previous)[n][n] = reserve(n, sizeof *previous);
  float *wavelet = new_wavelet(steps), *trace = allocate(steps, sizeof *trace);
  set_up(n, velocity, p, previous);

  double start = seconds_now();
#pragma stencil
  for (int step = 0; step < steps; step++) {
    advance(n, velocity, p, previous);
    float (*next)[n][n] = previous;
    previous = p;
    p = next;
    p[mid - 2][mid][mid] += wavelet[step];
    trace[step] = p[mid + 2][mid][mid];
  }
  print_seconds_since(start);

  printf("energy of the field %.17g\n", energy(**p, (size_t)n * n * n));
  printf("energy of the trace %.17g\n", energy(trace, steps));
  print_checksum("the field", p, n * sizeof *p);
  print_checksum("the trace", trace, steps * sizeof *trace);
  free(velocity);
  free(p);
  free(previous);
  free(wavelet);
  free(trace);
  return 0;
}
