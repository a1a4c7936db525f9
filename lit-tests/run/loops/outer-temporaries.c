// Variables and arrays that are declared outside the loop tie no iterations together if each
// iteration assigns what it uses.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

#define BY_MODE(name) KERNEL float name(int n, int m, int mode, float *out, const float *a, const float *b) { \
  float factor = 3; \
  _Pragma("stencil") for (int i = 0; i < n; i++) \
    for (int j = 0; j < m; j++) { \
      switch (mode) { \
      case 1: factor = a[i * m + j]; break; \
      case 2: factor = a[i * m + j] / b[i * m + j]; break; \
      case 3: if (b[i * m + j] > 1) factor = a[i * m + j]; \
      } \
      out[i * m + j] += b[i * m + j] > 0.7f ? factor : 0; \
    } \
  return factor; }
BY_MODE(always_or_never) /* parallel */
BY_MODE(sometimes) /* serial: line [0-9]+ */

KERNEL void under_one_test(int n, float *out, const float *a, const float *b) {
  float ratio = 0;
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    int wet = a[i] > 1;
    if (wet) ratio = b[i] / a[i];
    out[i] += 1;
    if (wet) out[i] *= ratio;
  }
}

KERNEL void holds_the_last(int n, float *out, const float *a) {
  float last = 0;
#pragma stencil
  for (int i = 0; i < n; i++) {
    if (a[i] > 1) last = a[i];
    out[i] = last; /* warning: carried-value */
  }
}

static void sort(int *values, int count) {
  for (int v = 1; v < count; v++) {
    int value = values[v], u;
    for (u = v; u > 0 && values[u - 1] > value; u--) values[u] = values[u - 1];
    values[u] = value; /* warning: not accelerated */
  }
}
#define MEDIAN(name, r) KERNEL void name(int h, int w, uint8_t *out, const uint8_t *in) { \
  int x, y, u, v, k, window[(2 * r + 1) * (2 * r + 1)]; \
  _Pragma("stencil") for (y = r; y < h - r; y++) \
    for (x = r; x < w - r; x++) { \
      for (k = 0, v = -r; v <= r; v++) \
        for (u = -r; u <= r; u++) window[k++] = in[(y + v) * w + x + u]; \
      sort(window, k); \
      out[y * w + x] = (uint8_t)window[k / 2]; \
    } }
MEDIAN(median_of_9, 1) /* parallel */
MEDIAN(median_of_25, 2) /* parallel */

// The last element is never filled, so it keeps what the sort of the point before left there.
KERNEL void partly_filled(int n, int *out, const int *in) {
  int window[4] = {0};
#pragma stencil
  for (int i = 0; i < n - 2; i++) {
    for (int k = 0; k < 3; k++) window[k] = in[i + k];
    sort(window, 4);
    out[i] = window[2];
  }
}

KERNEL int read_afterwards(int n, int *out, const int *in) {
  int window[3] = {0};
#pragma stencil
  for (int i = 0; i < n - 2; i++) { /* threads */
    for (int k = 0; k < 3; k++) window[k] = in[i + k];
    out[i] = window[in[i] % 3];
  }
  return window[0] + 2 * window[2];
}

int main(void) {
  int h = opaque(40), w = opaque(301), n = h * w;
  float *a = floats(n), *b = floats(n), *out = floats(n);
  for (int mode = 0; mode < 3; mode++) SHOW(always_or_never(h, w, mode, out, a, b));
  SHOW(always_or_never(h, 0, 1, out, a, b));
  SHOW(sometimes(h, w, 3, out, a, b));
  AFTER(under_one_test(n, out, a, b), out, n);
  AFTER(holds_the_last(n, out, a), out, n);
  uint8_t *image = bytes(n), *clean = bytes(n);
  AFTER(median_of_9(h, w, clean, image), clean, n);
  AFTER(median_of_25(h, w, clean, image), clean, n);
  int *numbers = ints(n), *chosen = ints(n);
  AFTER(partly_filled(opaque(200), chosen, numbers), chosen, n);
  SHOW(read_afterwards(n, chosen, numbers));
  DIGEST(chosen, n);
}
