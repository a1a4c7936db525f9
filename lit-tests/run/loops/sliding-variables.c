// Values that slide through variables are computed again at each point, and end as the original's.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

#define SMOOTHS(name) KERNEL void name(int n, float *out, const float *in) { \
  float far = 9, left = 8, middle = 7, right = 6; \
  _Pragma("stencil") for (int i = 0; i < n; i++) { \
    right = in[i]; \
    out[i] = far + 2 * left + 3 * middle + 4 * right; \
    far = left, left = middle, middle = right; \
  } \
  printf("%a %a %a %a\n", far, left, middle, right); }
SMOOTHS(apart) /* parallel */
SMOOTHS(in_place) /* serial: overlap */

static double last_flux;
KERNEL double fluxes(int n, double *out, const double *u) {
  double most = 0;
#pragma stencil
  for (int i = n - 1; i >= 0; i--) { /* threads */
    double flux = i > 0 ? exp(u[i] - u[i - 1]) : 0;
    out[i] = flux - last_flux;
    if (flux + last_flux > most) most = flux + last_flux;
    last_flux = flux;
  }
  return most + last_flux;
}

KERNEL void row_pointers(int n, int m, double *out, double **rows) {
  const double *above = rows[0], *row = rows[0];
#pragma stencil
  for (int i = 0; i < n - 1; i++) { /* parallel */
    const double *below = rows[i + 1];
    for (int j = 0; j < m; j++) out[i * m + j] = above[j] - 2 * row[j] + below[j];
    above = row, row = below;
  }
}

KERNEL void column_sums(int n, int radius, int *out, const uint8_t *in) {
  int window[2] = {0, 0};
#pragma stencil
  for (int x = 0; x < n; x++) { /* parallel */
    int sum = 0;
    for (int k = 0; k < radius; k++) sum += in[k * n + x];
    out[x] = window[0] + window[1] + sum;
    window[0] = window[1], window[1] = sum;
  }
}

KERNEL void truly_carried(int n, float *a, const float *b) {
  float before = 0;
#pragma stencil
  for (int i = 0; i < n; i++) {
    float old = a[i];
    a[i] = old + before; /* warning: carried-value */
    before = old;
  }
  // Which value slides depends on a sum.
  int count = 0;
#pragma stencil
  for (int i = 0; i < n; i++) {
    a[i] = before; /* warning: carried-value */
    if ((count += b[i] > 1) % 2) before = b[i] / 3;
    else before = b[n - 1 - i];
  }
}

int main(void) {
  int n = opaque(20001);
  float *a = floats(n), *b = floats(n);
  for (int count = 0; count < 5; count++) AFTER(apart(count, b, a), b, n);
  for (int turn = 0; turn < 3; turn++) AFTER(apart(n, b, floats(n)), b, n);
  AFTER(in_place(n, a, a), a, n);
  AFTER(in_place(n - 1, a, a + 1), a, n);
  double *out = doubles(n);
  for (int turn = 0; turn < 3; turn++) SHOW(fluxes(n, out, doubles(n)));
  DIGEST(out, n);
  AFTER(row_pointers(60, 301, out, rows_of(doubles(n), 60, 301)), out, n);
  int *sums = ints(n);
  AFTER(column_sums(n, opaque(5), sums, bytes(5 * n)), sums, n);
  AFTER(truly_carried(n, a, b), a, n);
}
