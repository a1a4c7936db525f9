// RUN: %{in-new-folder}
// RUN: %{check} --source %s -Wall -Wextra -pedantic
// RUN: %{check} --source %s -O0 -g -std=c++14 -D_GLIBCXX_ASSERTIONS
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <vector>

namespace model {
template <typename Number> class Grid {
public:
  Grid(int rows, int columns) : rows(rows), columns(columns), cells(rows * columns) {
    Number *first = cells.data();
#pragma stencil
    for (std::size_t i = 0; i < cells.size(); i++) /* parallel */
      first[i] = Number(i * i % 101) / 7;
  }
  Number &operator()(int i, int j) { return cells[index(i, j)]; }
  const Number &operator()(int i, int j) const { return cells[index(i, j)]; }

  Number largest() const {
    Number most = 0;
#pragma stencil
    for (std::size_t i = 0; i < cells.size(); i++) /* parallel */
      most = std::max(most, std::abs(cells[i]));
    return most;
  }
  void halve() {
#pragma stencil
    for (Number &cell : cells) /* parallel */
      cell /= 2;
  }
  void print() const {
    double sum = 0;
    for (Number cell : cells)
      sum = sum * 0.999 + cell;
    std::printf("%a\n", sum);
  }

  int rows, columns;

private:
  int index(int i, int j) const { return i * columns + j; }
  std::vector<Number> cells;
};

template <typename Number, typename Rule>
void sweep(Grid<Number> &to, const Grid<Number> &from, Rule rule) {
  for (int i = 1; i < to.rows - 1; i++) /* tiled */
    for (int j = 1; j < to.columns - 1; j++)
      to(i, j) = rule(from(i - 1, j) + from(i + 1, j), from(i, j - 1) + from(i, j + 1));
}
} // namespace model

using Rows = std::vector<std::vector<float>>;

static void transpose(Rows &to, const Rows &from) {
  [&](const float &gain) {
#pragma stencil
    for (std::size_t i = 0; i < to.size(); i++) /* threads */
      for (std::size_t j = 0; j < from.size(); j++)
        to[i][j] = gain * from[j][i] + float(i);
  }(1.5f);
}

// The exception leaves the region while launches wait.
template <typename Number> void run(int steps) {
  model::Grid<Number> a(90, 70), b(90, 70);
  Number weight = 0.25;
  auto mean = [&](Number x, Number y) { return weight * (x + y); };
  try {
#pragma stencil
    for (int t = 0;; t++) {
      if (t == steps)
        throw std::runtime_error("done");
      sweep(b, a, mean);
      sweep(a, b, mean);
    }
  } catch (const std::exception &) {
    a.print();
  }
  a.halve();
  std::printf("%a\n", double(a.largest()));
}

int main() {
  run<float>(6);
  run<double>(9);
  Rows wide(30, std::vector<float>(50, 3)), tall(50, std::vector<float>(30));
  transpose(tall, wide);
  std::printf("%a\n", tall[49][29]);
}
