#include "plume.h"

#include <stdlib.h>

void fatal(const char *text) {
  fprintf(stderr, "plume: %s\n", text);
  exit(1);
}

/* Prints the total mass, and saves the profile along the middle of the plume. */
void snapshot(int step) {
  char name[32];
  double mass = 0.0;
  FILE *file;
  int i, j;

  for (i = 1; i < m.n - 1; i++)
    for (j = 1; j < m.n - 1; j++)
      mass += m.c[i][j];
  printf("step %d: mass %.17g\n", step, mass);
  sprintf(name, "plume%04d.dat", step);
  if ((file = fopen(name, "wb")) == NULL)
    fatal("cannot write a snapshot");
  if (fwrite(m.c[m.n / 2], sizeof(double), m.n, file) != (size_t)m.n || fclose(file) != 0)
    fatal("cannot write a snapshot");
}
