// A row's size() is a count, although the loop's test loads it again each time.
// RUN: %{compare} %s
#include <cstdio>
#include <vector>
using Grid = std::vector<std::vector<double>>;

__attribute__((noinline)) void step(Grid &next, const Grid &u) {
#pragma stencil
  for (std::size_t i = 1; i < u.size(); i++) /* vectors */
    for (std::size_t j = 1; j + 1 < u[i].size(); j++)
      next[i][j] = (u[i - 1][j] + u[i][j - 1] + u[i][j + 1]) / 3;
}

int main() {
  Grid u;
  for (int i = 0; i < 90; i++) u.emplace_back(89 - i, i % 7);
  Grid next = u;
  step(next, u);
  step(u, next);
  double sum = 0;
  for (auto &row : u)
    for (double value : row) sum = 0.99 * sum + value;
  std::printf("%a\n", sum);
}
