#include <stdio.h>

enum { N = 1000 };

void blur(int n, const double *u, double *next);

int main(void) {
  static double u[2][N];
  for (int i = 0; i < N; i++)
    u[0][i] = i * i % 97 / 7.0;
  for (int step = 0; step < 20; step++)
    blur(N, u[step % 2], u[1 - step % 2]);
  for (int i = 0; i < N; i++)
    printf("%a\n", u[0][i]);
}
