/* Metropolis sweeps of Ising spins in two colours, with a generator for each row. */
#include "../speed.h"
static inline float uniform(uint64_t *state) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (*state >> 40) * (1.0f / (1 << 24));
}
KERNEL void anneal(int sweeps, int n, signed char **spin, uint64_t *seed, const float accept[5]) {
#pragma stencil
  for (int pass = 0; pass < 2 * sweeps; pass++) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      for (int j = (i + pass) % 2; j < n; j += 2) {
        int sum = spin[(i + 1) % n][j] + spin[(i + n - 1) % n][j] + spin[i][(j + 1) % n] + spin[i][(j + n - 1) % n];
        if (uniform(&seed[i]) < accept[(spin[i][j] * sum + 4) / 2]) spin[i][j] = -spin[i][j];
      }
  }
}
int main(void) {
  int n = 2 * scaled(200, 2);
  signed char **spin = malloc(n * sizeof *spin), *all = malloc(n * n);
  for (int i = 0; i < n * n; i++) spin[i / n] = all + i / n * n, all[i] = 2 * draw(2) - 1;
  TIME(1, anneal(opaque(40), n, spin, (uint64_t *)doubles(n), (float[]){1, 1, 1, 0.17f, 0.03f}), all, n * n);
}
