#include "plume.h"

#include <stdlib.h>

struct model m = {0, 0, 50, 0.12, 1.0e-4, 50.0, 1.0e-6, 0.0, NULL, NULL, NULL};

#pragma stencil
static int simulate(FILE *log) {
  int step;

  for (step = 1; step <= m.nsteps; step++) {
    advance();
    edges();
    fprintf(log, "step %d done\n", step);
    if (step % m.nsnap == 0)
      snapshot(step);
    if (m.change < m.tol)
      break;
  }
  return step;
}

int main(int argc, char **argv) {
  FILE *log;

  if (argc != 3)
    fatal("usage: plume cells steps");
  m.n = (int)strtol(argv[1], NULL, 10);
  m.nsteps = (int)strtol(argv[2], NULL, 10);
  if (m.n < 10 || m.n > 40000)
    fatal("cells must be from 10 to 40000");
  if ((log = fopen("plume.log", "w")) == NULL)
    fatal("cannot write plume.log");
  setup();
  edges();
  puts(simulate(log) > m.nsteps ? "out of steps" : "steady");
  printf("last change %.17g\n", m.change);
  return fclose(log) != 0;
}
