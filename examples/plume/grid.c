#include "plume.h"

#include <stdlib.h>

static double **dmatrix(int rows, int cols) {
  double **a;
  int i;

  if ((a = (double **)malloc(rows * sizeof(double *))) == NULL)
    fatal("out of memory");
  for (i = 0; i < rows; i++)
    if ((a[i] = (double *)calloc(cols, sizeof(double))) == NULL)
      fatal("out of memory");
  return a;
}

void setup(void) {
  int i, j;

  m.c = dmatrix(m.n, m.n);
  m.w = dmatrix(m.n, m.n);
  m.disp = dmatrix(m.n, m.n);
  for (i = 0; i < m.n; i++)
    for (j = 0; j < m.n; j++)
      m.disp[i][j] = (i / 16 + j / 64) % 3 ? 0.2 : 0.05; /* sand, with lenses of clay */
}

/* The tank is upstream, the water leaves downstream, and the other two sides are rock. */
#pragma stencil
void edges(void) {
  int i, j;

  for (i = 0; i < m.n; i++) {
    m.c[i][0] = i >= 2 * m.n / 5 && i < 3 * m.n / 5 ? m.leak : 0.0;
    m.c[i][m.n - 1] = m.c[i][m.n - 2];
  }
  for (j = 0; j < m.n; j++)
    m.c[0][j] = m.c[1][j];
  for (j = 0; j < m.n; j++)
    m.c[m.n - 1][j] = m.c[m.n - 2][j];
}
