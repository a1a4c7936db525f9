/* The pressure equation on a curvilinear grid, div(G grad p) = source, by damped Jacobi iteration.
 * The mixed derivatives make it a 19-point stencil.
 *
 * Style: every field is a struct that holds its own bounds and pointer, reached through a macro.
 *
 *   usage: pressure [points per side] [iterations] */
#include "example.h"

typedef struct {
  float *values;
  int parts, ni, nj, nk;
} Field;

#define AT(f, part, i, j, k)                                                                       \
  ((f)->values[(((part) * (f)->ni + (i)) * (f)->nj + (j)) * (f)->nk + (k)])

enum { XX, YY, ZZ, XY, YZ, ZX, INVERSE_DIAGONAL, METRIC_PARTS };

static float omega = 0.8f;

static void new_field(Field *f, int parts, int n) {
  f->parts = parts;
  f->ni = f->nj = f->nk = n;
  f->values = allocate((size_t)parts * n * n * n, sizeof(float));
}

/* Returns the sum of the squared residuals in the last iteration. */
static double jacobi(int iterations, Field *g, Field *source, Field *fluid, Field *p, Field *work) {
  int i, j, k, n;
  float sum, correction;
  double residual = 0;

#pragma stencil reduction(+ : residual)
  for (n = 0; n < iterations; n++) {
    residual = 0;

    /* Relax into the work array. */
    for (i = 1; i < p->ni - 1; i++)
      for (j = 1; j < p->nj - 1; j++)
        for (k = 1; k < p->nk - 1; k++) {
          sum = AT(g, XX, i, j, k) * (AT(p, 0, i + 1, j, k) + AT(p, 0, i - 1, j, k)) +
                AT(g, YY, i, j, k) * (AT(p, 0, i, j + 1, k) + AT(p, 0, i, j - 1, k)) +
                AT(g, ZZ, i, j, k) * (AT(p, 0, i, j, k + 1) + AT(p, 0, i, j, k - 1)) +
                AT(g, XY, i, j, k) * (AT(p, 0, i + 1, j + 1, k) - AT(p, 0, i + 1, j - 1, k) -
                                      AT(p, 0, i - 1, j + 1, k) + AT(p, 0, i - 1, j - 1, k)) +
                AT(g, YZ, i, j, k) * (AT(p, 0, i, j + 1, k + 1) - AT(p, 0, i, j + 1, k - 1) -
                                      AT(p, 0, i, j - 1, k + 1) + AT(p, 0, i, j - 1, k - 1)) +
                AT(g, ZX, i, j, k) * (AT(p, 0, i + 1, j, k + 1) - AT(p, 0, i + 1, j, k - 1) -
                                      AT(p, 0, i - 1, j, k + 1) + AT(p, 0, i - 1, j, k - 1)) -
                AT(source, 0, i, j, k);
          correction =
              (sum * AT(g, INVERSE_DIAGONAL, i, j, k) - AT(p, 0, i, j, k)) * AT(fluid, 0, i, j, k);
          residual += correction * correction;
          AT(work, 0, i, j, k) = AT(p, 0, i, j, k) + omega * correction;
        }

    /* Copy back. */
    for (i = 1; i < p->ni - 1; i++)
      for (j = 1; j < p->nj - 1; j++)
        for (k = 1; k < p->nk - 1; k++)
          AT(p, 0, i, j, k) = AT(work, 0, i, j, k);
  }
  return residual;
}

/* A stretched and sheared box with a solid block in one corner. */
static void set_up(Field *g, Field *source, Field *fluid, Field *p) {
  int i, j, k;
  float x, y, z;

  for (i = 0; i < p->ni; i++)
    for (j = 0; j < p->nj; j++)
      for (k = 0; k < p->nk; k++) {
        x = (float)i / (p->ni - 1);
        y = (float)j / (p->nj - 1);
        z = (float)k / (p->nk - 1);
        AT(g, XX, i, j, k) = 1 + 0.5f * x;
        AT(g, YY, i, j, k) = 1 + 0.3f * y;
        AT(g, ZZ, i, j, k) = 1 + 0.2f * z;
        AT(g, XY, i, j, k) = 0.05f * z;
        AT(g, YZ, i, j, k) = 0.04f * x;
        AT(g, ZX, i, j, k) = 0.03f * y;
        AT(g, INVERSE_DIAGONAL, i, j, k) =
            0.5f / (AT(g, XX, i, j, k) + AT(g, YY, i, j, k) + AT(g, ZZ, i, j, k));
        AT(source, 0, i, j, k) = 0.01f * (x - y);
        AT(fluid, 0, i, j, k) = 4 * i < p->ni && 4 * j < p->nj ? 0 : 1;
        AT(p, 0, i, j, k) = 1 + x * x;
      }
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 3, 130), iterations = argument(argc, argv, 2, 0, 100);
  Field g, source, fluid, p, work;
  double start, residual;

  new_field(&g, METRIC_PARTS, n);
  new_field(&source, 1, n);
  new_field(&fluid, 1, n);
  new_field(&p, 1, n);
  new_field(&work, 1, n);
  set_up(&g, &source, &fluid, &p);

  start = seconds_now();
  residual = jacobi(iterations, &g, &source, &fluid, &p, &work);
  print_seconds_since(start);

  /* The reduction clause lets the last digits of the residual change; the field's bits do not. */
  printf("~ residual %.17g\n", residual);
  printf("pressure at the centre %.9g\n", AT(&p, 0, n / 2, n / 2, n / 2));
  print_checksum("the pressure", p.values, sizeof(float) * n * n * n);
  free(g.values);
  free(source.values);
  free(fluid.values);
  free(p.values);
  free(work.values);
  return 0;
}
