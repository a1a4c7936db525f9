// Gray and Scott's reaction and diffusion: one nest makes the next values of two fields.
//
//   usage: reaction [points per side] [steps]
#include "bench/kernels/kernel.h"

struct soup {
  float *u, *v;
};

static void react(int n, struct soup now, struct soup next) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      const float *u = &now.u[i * n + j], *v = &now.v[i * n + j];
      float met = *u * *v * *v;
      next.u[i * n + j] =
          *u + 0.16f * (u[-n] + u[n] + u[-1] + u[1] - 4 * *u) - met + 0.035f * (1 - *u);
      next.v[i * n + j] = *v + 0.08f * (v[-n] + v[n] + v[-1] + v[1] - 4 * *v) + met - 0.1f * *v;
    }
}

static struct soup new_soup(int n) {
  struct soup soup = {reserve(n, n * sizeof(float)), reserve(n, n * sizeof(float))};
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      soup.u[i * n + j] = (float)ripple(i, j, 0) / 64;
      soup.v[i * n + j] = (float)ripple(j, i, 0) / 256;
    }
  return soup;
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 3, 4100), steps = argument(argc, argv, 2, 0, 100);
  struct soup now = new_soup(n), next = new_soup(n);

  double start = seconds_now();
#pragma stencil
  for (int step = 0; step < steps; step++) {
    react(n, now, next);
    struct soup swap = now;
    now = next;
    next = swap;
  }
  print_seconds_since(start);

  print_checksum("u", now.u, (size_t)n * n * sizeof(float));
  print_checksum("v", now.v, (size_t)n * n * sizeof(float));
  free(now.u), free(now.v), free(next.u), free(next.v);
  return 0;
}
