// Time loops whose launches are fused as a sequence. All borders differ, the grids end inside a
// tile, and the numbers of steps leave remainders.
// RUN: %{compare} %s --targets spirv:nvidia,nvptx
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=nvptx %s -o %t
// RUN: %{on-stand-in} STENCIL_CHECK=1 STENCIL_STEP_WORK=1 %t
#include "../Inputs/case.h"
#define AT(p, i, j) (p)[(i) * m + (j)]
#define SWAP(a, b) ({ __auto_type other = a; a = b, b = other; })

// Three buffers in turn, with a source and a probe.
KERNEL void wave(int steps, int n, int m, float *old, float *now, float *next, const float *speed, float *heard) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) /* fused */
      for (int j = 1; j < m - 1; j++)
        AT(next, i, j) = 2 * AT(now, i, j) - AT(old, i, j) +
                         0.1f * AT(speed, i, j) * (AT(now, i - 1, j) + AT(now, i + 1, j) + AT(now, i, j - 1) + AT(now, i, j + 1) - 4 * AT(now, i, j));
    AT(next, n / 2, 100) += 1.0f / (t + 1);
    heard[t] = AT(next, 12, m - 30);
    SWAP(old, now), SWAP(now, next);
  }
}

// Staggered fields of different widths, updated in place, with loops for the walls.
KERNEL void water(int steps, int n, int m, double h[n][m], double u[n][m + 1], double v[n + 1][m], const double *spin) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++) /* threads */
      u[i][0] = u[i][m - 1], u[i][m] = -u[i][m - 2];
    for (int i = 0; i < n; i++) /* fused */
      for (int j = 1; j < m; j++) u[i][j] -= 0.1 * spin[i] * (h[i][j] - h[i][j - 1]);
    for (int i = 1; i < n; i++) /* fused */
      for (int j = 0; j < m; j++) v[i][j] -= (0.1 + 0.001 * t) * (h[i][j] - h[i - 1][j]);
    for (int i = 0; i < n; i++) /* fused */
      for (int j = 0; j < m; j++) h[i][j] -= 0.2 * (u[i][j + 1] - u[i][j] + v[i + 1][j] - v[i][j]);
  }
}

// Clamped rows and periodic columns, between the halves of one array.
KERNEL void bordered(int steps, int n, int m, double *both) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    const double *u = both + t % 2 * n * m;
    double *next = both + (t + 1) % 2 * n * m;
    for (int i = 0; i < n; i++) /* fused */
      for (int j = 0; j < m; j++)
        AT(next, i, j) = 0.1 * AT(u, i > 0 ? i - 1 : 0, j) + 0.2 * AT(u, i < n - 1 ? i + 1 : i, j) +
                         0.3 * AT(u, i, (j + m - 1) % m) + 0.4 * AT(u, i, (j + 2) % m);
  }
}

// Two fields in one nest, in tables of rows that a struct holds. One store is under a test.
struct soup { double **u, **v; };
static void react(int n, int m, const struct soup *from, struct soup *to) {
  for (int i = 1; i < n - 1; i++) /* fused */
    for (int j = 1; j < m - 1; j++) {
      double **u = from->u, **v = from->v, both = 0.01 * u[i][j] * v[i][j];
      to->u[i][j] = 0.25 * (u[i - 1][j - 1] + u[i + 1][j] + u[i][j - 1] + u[i - 1][j + 1]) - both;
      if (v[i][j] > 0.9)
        to->v[i][j] = 0.25 * (v[i - 1][j] + v[i + 1][j] + v[i][j - 1] + v[i][j + 1]) + both;
    }
}
KERNEL void soup(int steps, int n, int m, struct soup a, struct soup b) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    react(n, m, &a, &b);
    SWAP(a, b);
  }
}

// Three dimensions, with the members of a struct for fields.
struct cell { float e, h; };
KERNEL void cells(int steps, int d, int n, int m, struct cell c[d][n][m]) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int k = 0; k < d - 1; k++) /* fused */
      for (int i = 0; i < n - 1; i++)
        for (int j = 0; j < m - 1; j++)
          c[k][i][j].h += 0.1f * (c[k + 1][i][j].e + c[k][i + 1][j].e - 2 * c[k][i][j + 1].e);
    for (int k = 1; k < d; k++) /* fused */
      for (int i = 1; i < n; i++)
        for (int j = 1; j < m; j++)
          c[k][i][j].e += 0.1f * (c[k - 1][i][j].h + c[k][i - 1][j].h - 2 * c[k][i][j - 1].h);
  }
}

// The runtime finds that these are not what the compiler took them for.
KERNEL void guessed(int steps, int n, int m, int pitch, double *a, double *b, double *c, const double *row) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) /* fused */
      for (int j = 0; j < m; j++) b[i * pitch + j] += 0.1 * row[j] * (a[(i - 1) * pitch + j] - a[(i + 1) * pitch + j + 1]);
    for (int i = 1; i < n - 1; i++) /* fused */
      for (int j = 0; j < m; j++) c[i * pitch + j] += 0.1 * (b[(i + 1) * pitch + j] - b[i * pitch + j - 1]);
  }
}

int main(void) {
  int n = opaque(45), m = opaque(263), size = (n + 1) * (m + 1);
  for (int steps = 9; steps < 20; steps += 10) {
    float *f[] = {floats(size), floats(size), floats(size), floats(size), floats(steps)};
    AFTER(wave(steps, n, m, f[0], f[1], f[2], f[3], f[4]), f[4], steps);
    DIGEST(f[0], size), DIGEST(f[1], size), DIGEST(f[2], size);
    double *d[] = {doubles(2 * size), doubles(size), doubles(size), doubles(size)};
#define ALL(call) (AFTER(call, d[0], 2 * size), DIGEST(d[1], size), DIGEST(d[2], size), DIGEST(d[3], size))
    ALL(water(steps, n, m, (void *)d[0], (void *)d[1], (void *)d[2], d[3]));
    ALL(bordered(steps, n, m, d[0]));
    ALL(soup(steps, n, m, (struct soup){rows_of(d[0], n, m), rows_of(d[1], n, m)}, (struct soup){rows_of(d[2], n, m), rows_of(d[3], n, m)}));
    if (steps > 9)
      break;
    ALL(guessed(steps, n, 30, 32, d[0], d[1], d[2], d[3]));
    ALL(guessed(steps, n, 30, 32, d[0], d[1], d[0], d[3]));
    ALL(guessed(steps, n, 30, 32, d[0], d[1], d[0] + 3, d[3]));
    ALL(guessed(steps, n, 30, 32, d[0], d[1], d[2], d[2]));
    ALL(guessed(steps, n, 30, 30, d[0], d[1], d[2], d[3]));
  }
  float *c = floats(2 * 9 * 41 * 35);
  AFTER(cells(11, opaque(9), 41, 35, (void *)c), c, 2 * 9 * 41 * 35);
}
