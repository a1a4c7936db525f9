#include "solver.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static double at(const struct plate *p, int i, int j);

static void diffuse(struct plate *p) {
  int i, j;
  for (i = 1; i < p->rows - 1; i++) /* tiled */
    for (j = 1; j < p->columns - 1; j++) {
      double around = at(p, i - 1, j) + at(p, i + 1, j) + at(p, i, j - 1) + at(p, i, j + 1);
      if (around > 3.9)
        around = sqrt(around) * 1.9;
      p->next[i * p->columns + j] = at(p, i, j) + p->rate * (around - 4 * at(p, i, j));
    }
}

static double at(const struct plate *p, int i, int j) {
  assert(j < p->columns);
  return p->now[i * p->columns + j];
}

/* Returns the largest change of the last step. */
double solve(struct plate *p, int steps) {
  double largest = 0, *old;
  int i, n = p->columns;
#pragma stencil
  {
    while (steps--) {
      diffuse(p);
      for (i = 1; i < p->rows - 1; i++) /* tiled */
        memcpy(&p->next[i * n], &p->next[i * n + 1], sizeof(double));
      p->next[5 * n + 5] += p->rate * steps;
      old = p->now, p->now = p->next, p->next = old;
    }
    for (i = 0; i < p->rows * n; i++) /* parallel */
#ifdef WITH_FMAX
      largest = fmax(largest, fabs(p->now[i] - p->next[i]));
#else
      if (fabs(p->now[i] - p->next[i]) > largest)
        largest = fabs(p->now[i] - p->next[i]);
#endif
  }
  return largest;
}
