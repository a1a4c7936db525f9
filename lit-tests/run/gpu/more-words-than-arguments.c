// Twenty fields with a table of rows each, and their weights, take more than a kernel's arguments.
// RUN: %{compare} %s --targets spirv,nvptx
#include "../Inputs/case.h"
struct model { float **out, **fields[20]; };
#define F(k, di) g->fields[k][i - (di)][j]
#define PAIR(k) weights[k] * (F(k, 0) - F(k, 1)) * F(k + 1, 0)

// The weights change between launches.
KERNEL int update(int n, int m, struct model *g, float weights[20], int steps) {
  int positive = 0;
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n; i++) /* parallel */
      for (int j = 0; j < m; j++) {
        g->out[i][j] += PAIR(0) + PAIR(2) + PAIR(4) + PAIR(6) + PAIR(8) + PAIR(10) + PAIR(12) + PAIR(14) + PAIR(16) + PAIR(18);
        positive += g->out[i][j] > 0.5f;
      }
    weights[2 * t] += 1;
  }
  return positive;
}
static float **new_table(int n, int m) {
  float **rows = malloc(n * sizeof *rows), *points = floats(n * m);
  for (int i = 0; i < n; i++) rows[i] = points + i * m;
  return rows;
}
int main(void) {
  int n = opaque(21), m = opaque(150);
  struct model g = {new_table(n, m)};
  for (int k = 0; k < 20; k++) g.fields[k] = new_table(n, m);
  SHOW(update(n, m, &g, floats(20), 4));
  DIGEST(g.out[0], n * m);
}
