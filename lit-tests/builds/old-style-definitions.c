// K&R functions, Fortran's calling convention and common blocks.
// RUN: %{compare} %s --targets spirv -std=c89 -Wno-deprecated-non-prototype -Wno-comment
#include "../run/Inputs/case.h"

struct { float t[40][50], tn[40][50]; int imax, jmax; float alpha; } heat_;

KERNEL void diffuse()
{
  int i, j;
#pragma stencil
  for (j = 2; j <= heat_.jmax - 1; ++j) /* parallel */
    for (i = 2; i <= heat_.imax - 1; ++i)
      heat_.tn[j - 1][i - 1] = heat_.alpha * (heat_.t[j][i - 1] + heat_.t[j - 2][i - 1] + heat_.t[j - 1][i]);
}
KERNEL void resid_(r, u, ld, m, n, rmax)
double *r, *u, *rmax;
int *ld, *m, *n;
{
  static int i, j;
  int dim1 = *ld, offset = 1 + dim1, i1, i2;
  double d1, d2;
  r -= offset, u -= offset;
  i1 = *n - 1;
#pragma stencil
  for (j = 2; j <= i1; ++j) { /* parallel */
    i2 = *m - 1;
    for (i = 2; i <= i2; ++i) {
      r[i + j * dim1] = u[i - 1 + j * dim1] + u[i + (j + 1) * dim1] - u[i + j * dim1] * 2.;
      d1 = *rmax, d2 = r[i + j * dim1];
      *rmax = d1 >= d2 ? d1 : d2;
    }
  }
  printf("%d %d\n", i, j);
}
KERNEL void threshold(image, count, level, gain)
register unsigned char *image;
register long count;
unsigned char level;
float gain;
{
#pragma stencil
  while (--count >= 0) { /* parallel */
    *image = *image < level ? 0 : *image * gain;
    image++;
  }
}
KERNEL void one_past_the_row()
{
  float *from = &heat_.tn[0][0], *to = &heat_.t[0][0];
  int k;
#pragma stencil
  for (k = heat_.imax * heat_.jmax; k--;) *to++ += *from++; /* parallel */
}
int main()
{
  int ld = 61, m = 55, n = 33;
  double *r = doubles(ld * n), *u = doubles(ld * n), rmax = 0;
  unsigned char *image = bytes(5001);
  memcpy(&heat_, floats(4000), 4000 * sizeof(float));
  heat_.imax = opaque(50), heat_.jmax = opaque(40), heat_.alpha = 0.3;
  AFTER(diffuse(), &heat_, 1);
  AFTER(one_past_the_row(), &heat_, 1);
  AFTER(resid_(r, u, &ld, &m, &n, &rmax), r, ld * n), printf("%.17g\n", rmax);
  AFTER(threshold(image, 5001L, 90, 0.8), image, 5001);
  return 0;
}
