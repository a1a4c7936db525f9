/* PLUME -- spread of a spilled solvent through an aquifer.
 *
 * Explicit finite differences on a square grid: upwind advection along x, and dispersion that
 * varies with the soil.  Written as such programs were, in C89, and with no pragma:
 * docs/walkthrough.md adds them.
 *
 *   usage: plume cells steps
 */
#include <stdio.h>
#include <stdlib.h>

#define NPRINT 10 /* steps between lines of output */
#define VEL 0.12  /* Courant number of the groundwater */
#define DECAY 1.0e-4

int n;           /* cells along a side */
double **c, **w; /* concentration, and work array */
double **disp;   /* dispersion number of each cell */
double mass;

static void fatal(const char *text) {
  fprintf(stderr, "plume: %s\n", text);
  exit(1);
}

static double **dmatrix(int rows, int cols) {
  double **m;
  int i;

  m = (double **)malloc(rows * sizeof(double *));
  if (m == NULL || (m[0] = (double *)calloc((size_t)rows * cols, sizeof(double))) == NULL)
    fatal("out of memory");
  for (i = 1; i < rows; i++)
    m[i] = m[i - 1] + cols;
  return m;
}

static void setup(void) {
  int i, j;

  c = dmatrix(n, n);
  w = dmatrix(n, n);
  disp = dmatrix(n, n);
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++)
      disp[i][j] = (i / 16 + j / 64) % 3 ? 0.2 : 0.05; /* sand, with lenses of clay */
  for (i = 2 * n / 5; i < 3 * n / 5; i++)
    for (j = n / 10; j < n / 5; j++)
      c[i][j] = 50.0;
}

void advance(void) {
  double **swap, lap;
  int i, j;

  mass = 0.0;
  for (i = 1; i < n - 1; i++)
    for (j = 1; j < n - 1; j++) {
      lap = c[i - 1][j] + c[i + 1][j] + c[i][j - 1] + c[i][j + 1] - 4.0 * c[i][j];
      w[i][j] = (1.0 - DECAY) * c[i][j] + disp[i][j] * lap - VEL * (c[i][j] - c[i][j - 1]);
      mass += w[i][j];
    }
  swap = c;
  c = w;
  w = swap;
}

static void report(int step) {
  printf("step %d: mass %.17g, at the well %.17g\n", step, mass, c[n / 2][n / 5]);
}

int main(int argc, char **argv) {
  int step, nsteps;

  if (argc != 3)
    fatal("usage: plume cells steps");
  n = (int)strtol(argv[1], NULL, 10);
  nsteps = (int)strtol(argv[2], NULL, 10);
  if (n < 10 || n > 40000)
    fatal("cells must be from 10 to 40000");
  setup();
  for (step = 1; step <= nsteps; step++) {
    advance();
    if (step % NPRINT == 0)
      report(step);
  }
  return 0;
}
