/* A grid class whose accessor is std::vector::at. It never throws. */
#include "../speed.h"
#include <vector>
struct Grid {
  int h, w;
  std::vector<float> cells;
  Grid(int h, int w) : h(h), w(w), cells(h * w) { for (int i = 0; i < h * w; i++) cells[i] = noise(i); }
  float &operator()(int y, int x) { return cells.at(y * w + x); }
};
KERNEL void blur(Grid &out, Grid &in) {
  PARALLEL
  for (int y = 1; y < in.h - 1; y++)
    for (int x = 1; x < in.w - 1; x++) out(y, x) = 0.25f * (in(y - 1, x) + in(y + 1, x) + in(y, x - 1) + in(y, x + 1));
}
int main() {
  Grid a(scaled(900, 2), scaled(1300, 2)), b = a;
  TIME(50, (blur(b, a), blur(a, b)), a.cells.data(), a.cells.size());
}
