// Each of these looks like a reduction, and is none or has a twist.
// RUN: %{compare} %s --targets spirv -Wno-pass-failed
#include "../Inputs/data.h"

enum { H = 200, W = N / H };
int a[N], k[N + 1];

static void position_of_some_maxima(void) {
  int most = -1, where = -1;
#pragma stencil
  for (int i = 0; i < N; i++) {
    int greater = a[i] > most;
    most = greater ? a[i] : most;
    int candidate = greater ? i : where;
    where = k[i] % 4 == 3 ? candidate : where;
  }
  printf("%d %d\n", most, where);
}

static void truth_without_an_update(void) {
  int flag = 5;
#pragma stencil
  for (int i = 0; i < N; i++) {
    flag = flag != 0;
    if (k[i] > 99)
      flag = flag || a[i];
  }
  printf("%d\n", flag);
}

// Where the two bins are the same, it grows by one.
static void interleaved_histogram(void) {
  static int counts[16];
#pragma stencil
  for (int i = 0; i < N; i++) {
    int p = k[i], q = k[i + 1], first = counts[p], second = counts[q];
    counts[p] = first + 1;
    counts[q] = second + 1;
  }
  show(counts, sizeof counts);
}

static void rows_that_start_over(void) {
  int sum = 0, last = 0, most = 0;
#pragma stencil
  for (int i = 0; i < H; i++) { /* parallel */
    int before = sum;
    for (int j = 0; j < W; j++)
      sum = before + a[i * W + j];
  }
#pragma stencil
  for (int i = 0; i < H; i++) { /* parallel */
    int before = last;
    for (int j = 0; j < W; j++)
      last = k[i * W + j] == 3 ? a[i * W + j] : before;
  }
#pragma stencil
  for (int i = 0; i < H; i++) { /* parallel */
    int before = most;
    for (int j = 0; j < W; j++)
      most = a[i * W + j] > before ? a[i * W + j] : before;
  }
  printf("%d %d %d\n", sum, last, most);
}

static void sum_committed_at_marks(void) {
  int total = 0;
#pragma stencil
  for (int i = 0; i < H; i++) { /* parallel */
    int running = total;
    for (int j = 0; j < W; j++) {
      running += a[i * W + j] & 255;
      if (k[i * W + j] == 3)
        total = running;
    }
  }
  printf("%d\n", total);
}

int main(void) {
  fill(a, N, 200000);
  fill(k, N + 1, 16);
  position_of_some_maxima();
  truth_without_an_update();
  interleaved_histogram();
  rows_that_start_over();
  sum_committed_at_marks();
}
