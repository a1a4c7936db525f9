/* Row tables whose indices start at one, over a single block of elements. */
#include "example.h"

static inline float **matrix(int rows, int columns) {
  float **m = allocate(rows + 1, sizeof(float *));
  float *block = allocate(rows * columns + 1, sizeof(float));
  int i;

  for (i = 1; i <= rows; i++)
    m[i] = block + (i - 1) * columns;
  return m;
}

static inline float ***tensor(int planes, int rows, int columns) {
  float ***t = allocate(planes + 1, sizeof(float **));
  float **all_rows = matrix(planes * rows, columns);
  int i;

  for (i = 1; i <= planes; i++)
    t[i] = all_rows + (i - 1) * rows;
  return t;
}
