// The twin around a tiny site hands its values over when a launch is large, at each kind of place.
// RUN: %{compare} %s
// RUN: %{compare} %s -g -Os
#include "../Inputs/case.h"
struct pair { double low, high, spare[4]; };
KERNEL int collect(int rows, const int *lengths, int *found, const int *in) {
  int count = 0, running = 1;
#pragma stencil
  for (int row = 0; row < rows; row++) {
    int sum = running * 3;
    for (int k = 0; k < lengths[row]; k++) sum += in[k] ^ row; /* parallel */
    running = sum & 1023;
    if (sum % 7 == 0) continue;
    for (int k = 0; k < lengths[rows - 1 - row]; k++) found[rows + k] += running; /* parallel */
    if (sum % 5 == 0) printf("%d\n", sum);
    if (count == 150) break;
    found[count++] = sum;
  }
  return count + running;
}
struct pair scale(int n, struct pair by, signed char bias, double *x) {
#pragma stencil
  for (int i = 0; i < n; i++) x[i] = x[i] * by.low + by.high + bias; /* parallel */
  by.spare[1] = x[0];
  return by;
}
int counted(int n, int *calls, int *x) {
  int i;
  ++*calls;
#pragma stencil
  for (i = 0; i < n; i++) x[i] += *calls; /* parallel */
  return i;
}
static void halve(int n, int *x) {
  for (int i = 0; i < n; i++) x[i] = x[i] / 2 + 9; /* parallel */
}
KERNEL void through_a_call(int rows, const int *lengths, int *x) {
#pragma stencil
  for (int row = 0; row < rows; row++) {
    halve(lengths[row], x);
    x[row] += x[row + 1];
  }
}
int main(void) {
  int rows = opaque(200), most = 40000, calls = 0, *lengths = ints(rows), *found = ints(rows + most), *in = ints(most);
  double *x = doubles(most);
  for (int row = 0; row < rows; row++) lengths[row] = row % 41 == 17 ? most : row % 6;
  SHOW(collect(rows, lengths, found, in));
  DIGEST(found, rows + most);
  struct pair by = {0.5, 2, {0}};
  for (int row = 0; row < rows; row++) by.high = scale(lengths[row], by, -3, x).spare[1];
  DIGEST(x, most);
  for (int row = 0; row < rows; row++) calls += counted(lengths[row], &calls, in) % 3;
  DIGEST(in, most);
  AFTER(through_a_call(rows, lengths, in), in, most);
}
