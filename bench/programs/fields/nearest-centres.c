/* The assignment step of k-means, which also counts the points that change their cluster. */
#include "../speed.h"
static float distance(int dimensions, const float *a, const float *b) {
  float sum = 0;
  for (int d = 0; d < dimensions; d++) sum += (a[d] - b[d]) * (a[d] - b[d]);
  return sum;
}
KERNEL int assign(int n, int k, int dimensions, float **point, float **centre, int *cluster) {
  int moved = 0;
#pragma stencil
#pragma omp parallel for reduction(+ : moved)
  for (int i = 0; i < n; i++) {
    int nearest = -1;
    float least = 1e30f;
    for (int c = 0; c < k; c++) {
      float d = distance(dimensions, point[i], centre[c]);
      if (d < least) least = d, nearest = c;
    }
    if (cluster[i] != nearest) moved++;
    cluster[i] = nearest;
  }
  return moved;
}
int main(void) {
  int n = scaled(30000, 1), k = opaque(12), dimensions = opaque(20), *cluster = ints(n);
  float **point = malloc(n * sizeof *point), **centre = malloc(k * sizeof *centre), *all = floats(n * dimensions);
  for (int i = 0; i < n; i++) point[i] = all + i * dimensions;
  for (int c = 0; c < k; c++) centre[c] = floats(dimensions);
  TIME(15, cluster[0] = assign(n, k, dimensions, point, centre, cluster), cluster, n);
}
