// Floating sums and products into locals, members, globals, elements and sections.
// RUN: %{compare} %s --targets spirv --tolerance 1e-9
#include "../Inputs/case.h"
#include <complex.h>

struct stats { double mass, energy, peak; long cells; double moment[3]; };
double total_energy;
static int visits;

KERNEL void locals(int n, int m, const double *a) {
  double sum = 1, product = 2, deficit = 0;
#pragma stencil reduction(+ : sum, deficit) reduction(* : product)
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 0; j < m; j++) {
      sum = sum + a[i * m + j] * a[i * m + j] + 0.5 * j;
      product *= 1 + 1e-4 * a[i * m + j];
      if (j % 2) deficit -= a[i * m + j];
    }
  about(sum), about(product), about(deficit);
}
KERNEL void members(int n, struct stats *s, const double *a) {
#pragma stencil reduction(+ : s->mass, s->energy)
  for (int i = 0; i < n; i++) { /* parallel */
    s->mass += a[i], s->energy += a[i] * a[i], s->cells++;
    if (a[i] > s->peak) s->peak = a[i];
  }
  about(s->mass), about(s->energy), printf("%a %ld\n", s->peak, s->cells);
}
KERNEL void local_struct(int n, const double *a) {
  struct stats s = {0};
#pragma stencil reduction(+ : s.mass, s.moment[0 : 3])
  for (int i = 0; i < n; i++) { /* parallel */
    s.mass += a[i];
    for (int d = 0; d < 3; d++) s.moment[d] += a[i] * (i % (d + 2));
  }
  about(s.mass), about(s.moment[0]), about(s.moment[1]), about(s.moment[2]);
}
KERNEL void globals(int n, double *a) {
#pragma stencil reduction(+ : total_energy)
  for (int i = 0; i < n; i++) total_energy += a[i] *= 1.01, visits++; /* parallel */
  about(total_energy), printf("%d\n", visits);
}
KERNEL void element_per_step(int n, double *history, const double *a) {
  for (int t = 0; t < 3; t++) {
#pragma stencil reduction(+ : history[t])
    for (int i = 0; i < n; i++) history[t] += a[i] / (t + 1); /* parallel */
    about(history[t]);
  }
}
KERNEL void deposit(int n, int cells, double *rho, const int *cell, const double *w) {
#pragma stencil reduction(+ : rho[0 : cells])
  for (int p = 0; p < n; p++) { /* threads */
    rho[cell[p]] += w[p];
    rho[cell[p] + 1] += 2 - w[p];
  }
  for (int c = 0; c < cells; c++) about(rho[c]);
}
KERNEL void zonal_means(int n, int m, double *mean, const double *a) {
#pragma stencil reduction(+ : mean[0 : m])
  for (int i = 0; i < n; i++) /* threads */
    for (int j = 0; j < m; j++) mean[j] += a[i * m + j];
  about(mean[0]), about(mean[m - 1]);
}
KERNEL void complex_sum(int n, const double *a) {
  double complex z = 1;
#pragma stencil reduction(+ : z)
  for (int i = 1; i < n; i++) z += a[i] + a[i - 1] * I; /* parallel */
  about(creal(z)), about(cimag(z));
}
KERNEL void float_with_double_terms(int n, const double *a) {
  float sum = 0;
#pragma stencil reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += floor(8 * a[i]) * 0.5; /* parallel */
  SHOW(sum);
}
KERNEL void negative_zeros(int n, const double *a) {
  double sum = -0.0;
#pragma stencil reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += -0.0 * a[i]; /* parallel */
  SHOW(sum);
}
KERNEL void sum_inside_its_input(int n, double *sum, const double *a) {
#pragma stencil reduction(+ : *sum)
  for (int i = 0; i < n; i++) *sum += a[i]; /* serial: overlap */
  about(*sum);
}
int main(void) {
  static const int sizes[][2] = {{120, 93}, {2, 2}, {3, 700}};
  struct stats s = {0};
  for (int k = 0; k < 3; k++) {
    int n = sizes[k][0], m = sizes[k][1], size = n * m;
    double *a = doubles(size);
    locals(n, m, a);
    members(size, &s, a);
    local_struct(size, a);
    AFTER(globals(size, a), a, size);
    element_per_step(size, doubles(3), a);
    deposit(size, 20, doubles(20), indices(size, 19), a);
    zonal_means(n, m, doubles(m), a);
    complex_sum(size, a);
    float_with_double_terms(size, a);
    negative_zeros(size, a);
    sum_inside_its_input(size, a + size / 2, a);
  }
}
