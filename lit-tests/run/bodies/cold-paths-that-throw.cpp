// A path that throws or writes to a stream is cold too, whatever must be destroyed on its way.
// RUN: %{compare} %s --targets spirv
// RUN: %{compare} %s --targets none -O0
#include "../Inputs/case.h"
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

struct Grid {
  int h, w;
  std::vector<float> cells;
  Grid(int h, int w) : h(h), w(w), cells(h * w) { for (float &cell : cells) cell = noise(); }
  float &operator()(int y, int x) { return cells.at(y * w + x); }
};
struct Noisy { ~Noisy() { puts("destroyed"); } };

#define SHIFTS(name) KERNEL void name(Grid &to, Grid &from, int by) { Noisy noisy; \
  _Pragma("stencil") for (int y = 0; y < from.h - 1; y++) \
    for (int x = 0; x < from.w; x++) to(y, x) += from(y + by, x); }
SHIFTS(stays_inside) /* threads */
SHIFTS(goes_outside) /* serial: line [0-9]+ */

#define CHECKS(name) KERNEL void name(int n, float *b, const float *a) { \
  _Pragma("stencil") for (int i = 0; i < n; i++) { \
    if (a[i] < 0) std::cout << "negative at " << i << std::endl; \
    b[i] += 1; \
    if (a[i] > 100) throw std::range_error("too large at " + std::to_string(i)); \
  } }
CHECKS(never_throws) /* threads */
CHECKS(throws) /* serial: line [0-9]+ */

#define CATCHES(name) KERNEL void name(int n, float *b, const std::vector<float> &a) { \
  _Pragma("stencil") for (int i = 0; i < n; i++) \
    try { b[i] += a.at(i); } catch (const std::out_of_range &) { b[i] = -1; } }
CATCHES(never_catches) /* threads */
CATCHES(catches) /* serial: line [0-9]+ */

typedef std::vector<std::vector<float>> Rows;
KERNEL void rows(Rows &to, const Rows &from, int h, int w) {
#pragma stencil
  for (int y = 0; y < h; y++) /* threads */
    for (int x = 0; x < w; x++) to.at(y).at(x) = 2 * from.at(y).at(x);
}

int main() {
  int h = opaque(40), w = opaque(301), n = h * w;
  Grid a(h, w), b(h, w);
  float *out = b.cells.data();
  AFTER(stays_inside(b, a, 1), out, n);
  try { goes_outside(b, a, 2); } catch (const std::out_of_range &error) { puts(error.what()); }
  AFTER(never_throws(n, out, a.cells.data()), out, n);
  a.cells[77] = -1, a.cells[5000] = 500;
  try { throws(n, out, a.cells.data()); } catch (const std::range_error &error) { puts(error.what()); }
  AFTER(never_catches(n, out, a.cells), out, n);
  a.cells.resize(n - 5);
  AFTER(catches(n, out, a.cells), out, n);
  Rows from(h, std::vector<float>(w, 3)), to = from;
  AFTER(rows(to, from, h, w), to[h - 1].data(), w);
}
