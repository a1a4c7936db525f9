// Each spelling of a floating minimum or maximum keeps its own answer for NaNs, zeros and ties.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

static void print(const char *name, double v) { isnan(v) ? printf("%s nan\n", name) : printf("%s %a\n", name, v); }
KERNEL void strict_tests(int n, const float *a, float start) {
  float high = start, low = start;
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    if (a[i] > high) high = a[i];
    low = MIN(a[i], low);
  }
  print("strict", high), print("strict", low);
}
KERNEL void loose_tests(int n, const float *a, float start) {
  float high = start, low = start;
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    if (a[i] >= high) high = a[i];
    if (low >= a[i]) low = a[i];
  }
  print("loose", high), print("loose", low);
}
KERNEL void accumulator_first(int n, const float *a, float start) {
  float high = start, low = start;
#pragma stencil
  for (int i = 0; i < n; i++) high = MAX(high, a[i]), low = MIN(low, a[i]); /* parallel */
  print("first", high), print("first", low);
}
KERNEL void negated_test(int n, const float *a, float start) {
  float high = start;
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    if (!(a[i] <= high)) high = a[i];
  print("negated", high);
}
KERNEL void library(int n, const float *a, float start) {
  float high = start, low = start;
#pragma stencil
  for (int i = 0; i < n; i++) high = fmaxf(high, a[i]), low = fminf(a[i], low); /* parallel */
  print("library", high + 0.0f), print("library", low + 0.0f);
}
KERNEL void through_double(int n, const float *a, float start) {
  float high = start;
#pragma stencil
  for (int i = 0; i < n; i++) high = fmax(high, fabs(a[i])); /* parallel */
  print("double", high + 0.0f);
}
KERNEL void double_into_float(int n, const float *a, float start) {
  float high = start;
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    if (fabs(a[i]) > high) high = fabs(a[i]);
  print("fabs", high);
}
KERNEL void two_candidates(int n, const float *a, float start) {
  float high = start;
#pragma stencil
  for (int i = 1; i < n; i++) { /* parallel */
    if (a[i] > high) high = a[i];
    if (-a[i - 1] > high) high = -a[i - 1];
  }
  print("two", high);
}
KERNEL void columns_outermost(int n, const float *a, float start) {
  float high = start;
  int rows = n / 50;
#pragma stencil
  for (int x = 0; x < 50; x++) /* parallel */
    for (int y = 0; y < rows; y++) high = MAX(high, a[y * 50 + x]);
  print("columns", high);
}
KERNEL void position(int n, const float *a, float start) {
  float high = start, low = start;
  int first = -1, last = -1;
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    if (a[i] > high) high = a[i], first = i;
    if (a[i] <= low) low = a[i], last = i;
  }
  print("position", high), print("position", low), printf("%d %d\n", first, last);
}
KERNEL void position_in_a_grid(int n, const float *a, float start) {
  float peak = start;
  int px = -1, py = -1, rows = n / 50;
#pragma stencil
  for (int y = 0; y < rows; y++) /* parallel */
    for (int x = 0; x < 50; x++)
      if (a[y * 50 + x] > peak) {
        peak = a[y * 50 + x];
        px = x, py = y;
      }
  print("grid", peak), printf("%d %d\n", px, py);
}
KERNEL void last_match(int n, const float *a, float start) {
  int where = -1;
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    if (a[i] == start) where = i;
  printf("last %d\n", where);
}
int main(void) {
  static const float starts[] = {-0.0f, NAN, -INFINITY, 1, INFINITY};
  for (int k = 0; k < 30; k++) {
    int n = k == 7 ? 1 : 2500 + 50 * k, kind = k / 5;
    float *a = floats(n), start = starts[k % 5];
    for (int i = 0; i < n; i++) {
      double r = noise();
      if (kind == 1) a[i] = floorf(8 * a[i]) - 8;
      if (kind == 2 || kind == 3) a[i] = r < 0.9 ? 0.0f : r < 1.3 ? -0.0f : kind == 2 ? a[i] : -a[i];
      if (kind >= 4 && r < 0.503) a[i] = NAN;
    }
    if (kind == 5) a[k % 2 ? 0 : n - 1] = NAN;
    strict_tests(n, a, start);
    loose_tests(n, a, start);
    accumulator_first(n, a, start);
    negated_test(n, a, start);
    library(n, a, start);
    through_double(n, a, start);
    double_into_float(n, a, start);
    two_candidates(n, a, start);
    columns_outermost(n, a, start);
    position(n, a, start);
    position_in_a_grid(n, a, start);
    last_match(n, a, start);
  }
}
