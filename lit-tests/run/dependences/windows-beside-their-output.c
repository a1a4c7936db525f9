// The output lies right before or after the input, where a rough view of the window reaches. Moved
// by one element more, it is really read.
// RUN: %{compare} %s --targets spirv
//
// The long row has more points than could be checked one by one.
// RUN: %{compare} %s --targets none -DLONG_ROW
#include "../Inputs/case.h"
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define WINDOW(name, loops, term) \
  KERNEL void name(int h, int w, int r, int *out, const int *in) { \
    _Pragma("stencil") for (int y = 0; y < h; y++) \
      for (int x = 0; x < w; x++) { \
        int sum = 0; \
        loops sum += term; \
        out[y * w + x] = sum % 1000; \
      } }
#define CLIPPED(name) WINDOW(name, \
  for (int v = MAX(y - r, 0); v <= MIN(y + r, h - 1); v++) \
    for (int u = MAX(x - r, 0); u <= MIN(x + r, w - 1); u++) if (u != x || v != y), in[v * w + u])
#define GUARDED(name) WINDOW(name, \
  for (int v = -r; v <= r; v++) for (int u = -r; u <= r; u++) \
    if (y + v >= 0 && y + v < h && x + u >= 0 && x + u < w && u * u + v * v <= r * r), in[(y + v) * w + x + u])
#define FLAT(name) WINDOW(name, \
  for (int v = -r; v <= r; v++) for (int u = -r; u <= r; u++) \
    if ((unsigned)((y + v) * w + x + u) < (unsigned)(h * w)), in[(y + v) * w + x + u])
CLIPPED(clipped) /* parallel */
GUARDED(guarded) /* parallel */
FLAT(flat) /* parallel */
CLIPPED(clipped_meets) /* serial: may overlap */
GUARDED(guarded_meets) /* serial: may overlap */
FLAT(flat_meets) /* serial: may overlap */

KERNEL void ahead(int n, int taps, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    uint8_t sum = 0;
    for (int k = 0; k < MIN(taps, n - i); k++) sum += in[i + k];
    out[i] = sum;
  }
}

int main(void) {
  int h = opaque(37), w = opaque(70), size = h * w, *all = ints(3 * size), *in = all + size;
#define TRY(name, distance) \
  AFTER(name(h, w, r, in + (distance), in), all, 3 * size); \
  AFTER(name(h, w, r, in - (distance), in), all, 3 * size);
  for (int r = 1; r < 6; r += 2) {
    TRY(clipped, size) TRY(guarded, size) TRY(flat, size)
    TRY(clipped_meets, size - 1) TRY(guarded_meets, size - 1) TRY(flat_meets, size - 1)
  }
#ifdef LONG_ROW
  size = opaque(34000000);
#endif
  uint8_t *row = calloc(2, size);
  memcpy(row + size - 100, all, 100);
  AFTER(ahead(size, opaque(2), row + size, row), row + 2 * size - 200, 200);
}
