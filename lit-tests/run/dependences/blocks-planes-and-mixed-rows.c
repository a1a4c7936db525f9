// Shapes whose rough views meet although their points do not. Each has a twin whose points do.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// Only the last block of a row is cut short. With too small a pitch it reaches into the next row.
#define BLOCKED(name) KERNEL void name(int h, int w, int pitch, int *a) { \
  _Pragma("stencil") for (int top = 0; top < h; top += 8) \
    for (int left = 0; left < w; left += 8) \
      for (int y = top; y < MIN(top + 8, h); y++) \
        for (int x = left; x < MIN(left + 8, w); x++) \
          a[y * pitch + x] = (a[y * pitch + x] * 3 + top + left) % 1000; }
BLOCKED(blocked) /* parallel */
BLOCKED(blocked_meets) /* serial: overlap between iterations */

#define PLANES(name) KERNEL void name(int h, int w, int from, int to, int *a) { \
  _Pragma("stencil") for (int y = 0; y < h; y++) \
    for (int x = 0; x < w; x++) { \
      int sum = 0; \
      for (int v = MAX(y - 2, 0); v <= MIN(y + 2, h - 1); v++) \
        for (int u = MAX(x - 2, 0); u <= MIN(x + 2, w - 1); u++) sum += a[from + v * w + u]; \
      a[to + y * w + x] = sum % 1000; \
    } }
PLANES(planes) /* parallel */
PLANES(planes_meet) /* serial: may overlap */

#define ROWS(name) KERNEL void name(int h, int w, int **out, int **in) { \
  _Pragma("stencil") for (int y = 0; y < h; y++) \
    for (int x = 0; x < w; x++) { \
      int sum = 0; \
      for (int v = MAX(y - 2, 0); v <= MIN(y + 2, h - 1); v++) \
        for (int u = MAX(x - 2, 0); u <= MIN(x + 2, w - 1); u++) sum += in[v][u]; \
      out[y][x] = sum % 1000; \
    } }
ROWS(mixed_rows) /* parallel */
ROWS(mixed_rows_meet) /* serial: may overlap */

int main(void) {
  int h = opaque(37), w = opaque(70), size = h * w, *a = ints(2 * size), *out[37], *in[37];
  AFTER(blocked(h, w, w, a), a, size);
  AFTER(blocked(h, 8 * 8, 8 * 8, a), a, size);
  AFTER(blocked_meets(h, w, w - 1, a), a, size);
  AFTER(planes(h, w, 0, size, a), a, 2 * size);
  AFTER(planes(h, w, size, 0, a), a, 2 * size);
  AFTER(planes_meet(h, w, 0, size - 1, a), a, 2 * size);
  AFTER(planes_meet(h, w, size - 1, 0, a), a, 2 * size);
  for (int y = 0; y < h; y++) in[y] = a + 2 * y * w, out[y] = in[y] + w;
  AFTER(mixed_rows(h, w, out, in), a, 2 * size);
  AFTER(mixed_rows(h, w, in, out), a, 2 * size);
  out[h / 2]--;
  AFTER(mixed_rows_meet(h, w, out, in), a, 2 * size);
  AFTER(mixed_rows_meet(h, w, in, out), a, 2 * size);
}
