// The size of each row bounds the inner loop.
// RUN: %{compare} %s
#include "../Inputs/case.h"
#include <vector>
using Grid = std::vector<std::vector<double>>;
KERNEL void diffuse(int steps, Grid &u, Grid &next) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (size_t i = 1; i < u.size() - 1; i++) /* parallel */
      for (size_t j = 1; j + 1 < u[i].size(); j++)
        next[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
    u.swap(next);
  }
}
KERNEL void halve(Grid &rows) {
#pragma stencil
  for (size_t i = 0; i < rows.size(); i++) /* parallel */
    for (size_t j = 0; j < rows[i].size(); j++) rows[i][j] *= 0.5;
}
int main() {
  int n = opaque(60);
  Grid u(n, std::vector<double>(n));
  for (int i = 0; i < n * n; i++) u[i / n][i % n] = noise();
  Grid next = u;
  diffuse(7, u, next);
  for (int round = 0; round < 8; round++) {
    halve(u);
    if (round % 4 == 3) u[round].resize(round * 20, 1);
  }
  for (auto &row : u) DIGEST(row.data(), row.size());
}
