// What the MPI examples must print, computed on the whole block with neither MPI nor the plugin.
//
//   usage: serial side depth steps
#include "examples/example.h"

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 3, 3), depth = argument(argc, argv, 2, 3, 3);
  int steps = argument(argc, argv, 3, 0, 0);
  double (*u)[depth][n][n] = allocate(2, sizeof *u);
  for (int z = 0; z < depth; z++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++)
        u[0][z][y][x] = u[1][z][y][x] = 20 + ((z * n + y) * n + x) * 37 % 83;
  for (int step = 0; step < steps; step++) {
    double (*old)[n][n] = u[step % 2], (*next)[n][n] = u[1 - step % 2];
    for (int z = 1; z < depth - 1; z++)
      for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
          next[z][y][x] =
              0.4 * old[z][y][x] + 0.1 * (old[z][y][x - 1] + old[z][y][x + 1] + old[z][y - 1][x] +
                                          old[z][y + 1][x] + old[z - 1][y][x] + old[z + 1][y][x]);
  }
  uint64_t sum = checksum(0, u[steps % 2][1], (size_t)(depth - 2) * sizeof **u);
  printf("final checksum: %016llx\n", (unsigned long long)sum);
  free(u);
}
