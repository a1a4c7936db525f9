// The other file of calls-into-other-files.c.
#include <stdio.h>
struct field { int n; double *u, *p; };
double residual;

#pragma stencil
void push(struct field *f) {
  for (int i = 0; i < f->n - 1; i++)
    f->u[i] -= 0.5 * (f->p[i + 1] - f->p[i]);
}

static void squeeze_inside(struct field f) {
  residual = 0;
#pragma stencil
  for (int i = 1; i < f.n; i++) {
    f.p[i] -= 0.5 * (f.u[i] - f.u[i - 1]);
    residual += f.p[i];
  }
}

void squeeze(struct field *f) {
  squeeze_inside(*f);
}

double pulse(int step) {
  return 1.0 / (1 + step);
}

void note(struct field *f, int step) {
  if (step % 25 == 24)
    printf("%a %a\n", residual, f->p[f->n / 2]);
}

// Its array ends while its launches would still wait.
#pragma stencil
void smooth(struct field *f) {
  double copy[f->n];
  for (int i = 0; i < f->n; i++)
    copy[i] = f->p[i];
  for (int i = 1; i < f->n; i++)
    f->p[i] = (copy[i - 1] + copy[i]) / 2;
}
