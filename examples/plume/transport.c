#include "plume.h"

#include <math.h>

#pragma stencil
void advance(void) {
  double **c = m.c, **w = m.w, lap, d;
  int i, j;

  m.change = 0.0;
  for (i = 1; i < m.n - 1; i++)
    for (j = 1; j < m.n - 1; j++) {
      lap = c[i - 1][j] + c[i + 1][j] + c[i][j - 1] + c[i][j + 1] - 4.0 * c[i][j];
      d = m.disp[i][j] * lap - m.vel * (c[i][j] - c[i][j - 1]) - m.decay * c[i][j];
      w[i][j] = c[i][j] + d;
      if (fabs(d) > m.change)
        m.change = fabs(d);
    }
  m.c = w;
  m.w = c;
}
