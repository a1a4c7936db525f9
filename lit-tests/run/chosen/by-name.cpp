// RUN: %{compare} %s --functions 'Grid::*,ev?lve,idle' --targets none
// RUN: %{stencil} -O2 --driver-mode=g++ %s -o %t -Rpass=stencil -fno-caret-diagnostics \
// RUN:   -fplugin-arg-stencil-{targets=none,vectors=baseline,strict} -Rpass-missed=stencil \
// RUN:   '-fplugin-arg-stencil-functions=sim::Grid<float>::fill' \
// RUN:   -fplugin-arg-stencil-functions=_Z6evolveRN3sim4GridIfEEi,idle 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BUILT --implicit-check-not=accelerated
// RUN: env STENCIL_DEVICE=cpu STENCIL_REPORT=/dev/stdout STENCIL_TRACE=%t.trace %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=TRACE <%t.trace
// BUILT-COUNT-2: nest accelerated
// CHECK-DAG: "function": "sim::Grid<float>::fill", "device": "cpu"
// CHECK-DAG: "function": "sim::Grid<float>::step", "device": "cpu"
// TRACE: "launch sim::Grid<float>::fill:
#include <cstdio>
#include <stdexcept>
#include <vector>

namespace sim {
template <class T> struct Grid {
  std::vector<T> now, next;
  void fill() {
    for (size_t i = 0; i < now.size(); i++) /* parallel */
      now[i] = T(i * i % 37);
  }
  void step() {
    for (size_t i = 1; i < now.size() - 1; i++) /* parallel */
      next[i] = T(0.4) * (now[i - 1] + now[i + 1]);
    now.swap(next);
  }
};
} // namespace sim

struct Last {
  sim::Grid<float> &grid;
  ~Last() {
    grid.step();
  }
};

// Its destructor launches while the exception is on its way out of the region.
static void check(sim::Grid<float> &grid, int t) {
  Last last{grid};
  if (t == 20)
    throw std::runtime_error("enough");
}

void evolve(sim::Grid<float> &grid, int steps) {
  for (int t = 0; t < steps; t++)
    check(grid, t);
}

int idle(int n) {
  return n + 1;
}

void unnamed(std::vector<float> &values) {
  for (float &value : values)
    value *= 3;
}

int main() {
  sim::Grid<float> grid{std::vector<float>(20000), std::vector<float>(20000)};
  grid.fill();
  unnamed(grid.now);
  try {
    evolve(grid, idle(30));
  } catch (const std::exception &) {
    std::printf("%a %a\n", grid.now[777], grid.next[777]);
  }
}
