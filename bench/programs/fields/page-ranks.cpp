// Ranks of a graph's vertices, each pulled from a list of the edges that come in.
#include "../speed.h"
#include <vector>
struct Graph { std::vector<std::vector<int>> incoming; std::vector<int> degree; };
KERNEL void iterate(const Graph &g, std::vector<float> &rank, std::vector<float> &next, float damping) {
  const size_t n = rank.size();
  PARALLEL
  for (size_t v = 0; v < n; v++) {
    float sum = 0;
    for (int u : g.incoming[v]) sum += rank[u] / g.degree[u];
    next[v] = (1 - damping) / n + damping * sum;
  }
  rank.swap(next);
}
int main() {
  int n = scaled(40000, 1);
  Graph g{std::vector<std::vector<int>>(n), std::vector<int>(n, 1)};
  for (int v = 0; v < n; v++)
    for (int k = 4 + draw(16); k > 0; k--) g.incoming[v].push_back(draw(n)), g.degree[g.incoming[v].back()]++;
  std::vector<float> rank(n, 1.0f / n), next(n);
  TIME(70, iterate(g, rank, next, 0.85f), rank.data(), n);
}
