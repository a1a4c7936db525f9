#include "solver.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 90, COLUMNS = 70, CELLS = ROWS * COLUMNS };

int main(void) {
  struct plate plate = {ROWS, COLUMNS, 0.21, NULL, NULL};
  unsigned long digest = 0;
  size_t byte;
  int i;
  plate.now = (double *)calloc(CELLS, sizeof(double));
  plate.next = (double *)calloc(CELLS, sizeof(double));
#pragma stencil
  for (i = 0; i < CELLS; i++) /* parallel */
    plate.now[i] = i * i % 101 / 77.0;
  printf("~ %.17g\n", solve(&plate, 12));
  for (byte = 0; byte < CELLS * sizeof(double); byte++)
    digest = digest * 33 + ((unsigned char *)plate.now)[byte];
  printf("%lx\n", digest);
  free(plate.now);
  free(plate.next);
  return 0;
}
