// A 9-point sweep, called again and again with its two grids swapped. With -DCOPY it only copies,
// which moves the same bytes.
//
//   usage: sweep [points per side] [sweeps]
#include "examples/example.h"

__attribute__((noinline)) static void sweep(int n, double in[n][n], double out[n][n]) {
#pragma stencil
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
#ifdef COPY
      out[i][j] = in[i][j];
#else
      out[i][j] =
          0.2 * in[i][j] + 0.15 * (in[i - 1][j] + in[i + 1][j] + in[i][j - 1] + in[i][j + 1]) +
          0.05 * (in[i - 1][j - 1] + in[i - 1][j + 1] + in[i + 1][j - 1] + in[i + 1][j + 1]);
#endif
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 3, 1000), sweeps = argument(argc, argv, 2, 0, 10);
  double (*in)[n] = allocate(n, sizeof *in), (*out)[n] = allocate(n, sizeof *out);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      in[i][j] = out[i][j] = 1 + ((i * 7 + j * 13) & 63);

  double start = seconds_now();
  for (int step = 0; step < sweeps; step++) {
    sweep(n, in, out);
    double (*swap)[n] = in;
    in = out;
    out = swap;
  }
  print_seconds_since(start);

  double diagonal = 0;
  for (int i = 0; i < n; i++)
    diagonal += in[i][i] * in[i][i];
  printf("squares on the diagonal %.17g\n", diagonal);
  print_checksum("the grid", in, n * sizeof *in);
  free(in);
  free(out);
  return 0;
}
