// Prints every bit of floating reductions whose value depends on their order.
#include <stdio.h>

enum { N = 300007, ROWS = 211, COLUMNS = 1013, BINS = 5 };

static float values[N];

__attribute__((noinline)) static void along_a_line(int count) {
  float sum = 0.5f;
  double product = 1;
#pragma stencil reduction(+ : sum) reduction(* : product)
  for (int i = 0; i < count; i++) {
    sum += values[i];
    product *= 1 + values[i] * 0x1p-20;
  }
  printf("%a %a\n", sum, product);
}

__attribute__((noinline)) static void over_a_grid(int rows, int columns) {
  float sum = 0;
#pragma stencil reduction(+ : sum)
  for (int i = 1; i < rows; i++)
    for (int j = 1; j < columns; j++)
      sum += values[i * columns + j] * values[(i - 1) * columns + j - 1];
  printf("%a\n", sum);
}

__attribute__((noinline)) static void into_bins(int count) {
  float bins[BINS] = {0};
#pragma stencil reduction(+ : bins[0 : BINS])
  for (int i = 0; i < count; i++)
    bins[(unsigned)(values[i] * values[i]) % BINS] += values[i];
  for (int bin = 0; bin < BINS; bin++)
    printf("%a\n", bins[bin]);
}

int main(void) {
  for (unsigned i = 0, seed = 1; i < N; i++) {
    seed = seed * 1664525 + 1013904223;
    values[i] = ((float)(seed >> 8) - 0x1p23f) / (float)(1 << (12 + i % 11));
  }
  static const int counts[] = {1, 63, 65, 4097, N};
  for (unsigned i = 0; i < sizeof counts / sizeof *counts; i++)
    along_a_line(counts[i]);
  over_a_grid(ROWS, COLUMNS);
  over_a_grid(COLUMNS * 20, 7);
  over_a_grid(3, N / 3);
  into_bins(N);
}
