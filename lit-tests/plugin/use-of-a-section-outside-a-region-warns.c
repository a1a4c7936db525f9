// RUN: %{stencil} -fsyntax-only -Xclang -verify %s
// RUN: %{stencil} -fsyntax-only -Wno-pass-failed -Werror %s
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct sim { int n; double *now, *next; };
void step(double *, double *);
void destroy(double *);

double entered(int n, double *a, double *b, double *other) {
  a[0] = 1;
#pragma stencil enter data(a[0 : n], b[0 : n]) // expected-note 5 {{the section was entered here}}
  a[1] = 1; // expected-warning {{'a[1]' is written outside any region while a data directive holds it; add '#pragma stencil host(...)'}}
  other[0] = *(b + 1); // expected-warning {{'*(b + 1)' is read outside any region}}
  memcpy(other, &a[2], 8); // expected-warning {{'&a[2]' is passed to 'memcpy'}}
  step(a, b);
  a[n] = a[n + 1] + a[-1] + sizeof a[0];
  printf("%p\n", (void *)a);
#pragma stencil host(a[0 : 1])
  a[0]++;
#pragma stencil
  for (int i = 0; i < n; i++)
    a[i] = b[i];
  double *old = a;
  a = b, b = old;
  b[3]++; // expected-warning {{'b[3]' is written}}
  free(a); // expected-warning {{'a' is passed to 'free'}}
  old = other;
  old[0] = 0;
#pragma stencil exit data(a[0 : n], b[0 : n])
  return a[0] + b[0];
}

void block(struct sim *s, FILE *file) {
#pragma stencil data(s->now[0 : s->n]) // expected-note {{entered here}}
  {
    s->now[0] = 1;
    step(s->now, s->next);
    memset(s->now, 0, 8);
    fwrite(s->next, 8, 1, file);
    fwrite(s->now, 8, 1, file); // expected-warning {{'s->now' is passed to 'fwrite'}}
#pragma stencil host(read : s->now[0 : 1])
    fwrite(s->now, 8, 1, file);
  }
  fwrite(s->now, 8, 1, file);
}

void tables(int n, double **rows, double (*grid)[8]) {
#pragma stencil enter data(rows[0 : n][0 : n], grid[0 : n][1 : 6]) // expected-note 3 {{entered here}}
  double *row = rows[0];
  rows[0] = rows[1], rows[1] = row;
  grid[1][0] = grid[1][7];
  grid[1][1] = 0; // expected-warning {{'grid[1][1]' is written}}
  rows[2][3] = 0; // expected-warning {{'rows[2][3]' is written}}
  free(rows[2]); // expected-warning {{'rows[2]' is passed to 'free'}}
  free(rows);
}

void doubtful(int n, double *a, double *b, double *c) {
  if (n) {
#pragma stencil enter data(a[0 : n])
  } else {
    a[0] = 0;
  }
#pragma stencil enter data(b[n : n], c[0 : n])
  b[0] = 0;
  destroy(c);
  c[0] = 0;
}
