// RUN: %{compare} %s --targets none
// With so many siblings, each loop is counted without the tests that come before it.
#include <stdio.h>

enum { N = 300, M = 40 };
static float a[N], b[N * M + 20];

#define THREE(k)                                                                                   \
  for (int j = 0; j < m; j++)                                                                      \
    sum += b[i * M + j + k];                                                                       \
  if (m > k)                                                                                       \
    for (unsigned j = k; j != (unsigned)m; j++)                                                    \
      sum -= 0.5f * b[i * M + j];                                                                  \
  last = m;                                                                                        \
  do                                                                                               \
    sum *= 0.99f;                                                                                  \
  while (--last > k);

static void sweep(int n, int m) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    float sum = 0;
    int last;
    THREE(0) THREE(1) THREE(2) THREE(3) THREE(4)
    a[i] = sum + last;
  }
}

int main(void) {
  for (int i = 0; i < N * M + 20; i++)
    b[i] = i * i % 23 / 7.0f;
  for (volatile int m = 0; m <= M; m = 2 * m + 1) {
    sweep(N, m);
    printf("%a %a\n", a[1], a[N - 1]);
  }
}
