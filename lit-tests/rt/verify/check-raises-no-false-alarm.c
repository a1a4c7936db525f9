// Values that are free to differ, and guesses that overrun their arrays.
//
// RUN: %{for-opencl} %s -lm -o %t
// DEFINE: %{checked} = env STENCIL_CHECK=1 STENCIL_THREADS=3 STENCIL_REPORT=1
// RUN: %{checked} %t 2>&1 | FileCheck %s -DDEVICE=cpu --implicit-check-not serial
// RUN: %if pocl %{ %{checked} STENCIL_DEVICE=opencl %t 2>&1 | FileCheck %s -DDEVICE=opencl:0 %}
// CHECK-COUNT-6: main [[DEVICE]] 1

#include <math.h>
#include <stdlib.h>

enum { N = 5000, ROWS = 40 };

struct padded {
  char tag;
  double value;
} items[N];
float wave[N], out[N];

int main(int argc, char **argv) {
  (void)argv;
#pragma stencil approx
  for (int i = 0; i < N; i++)
    wave[i] = 1e6f * sinf((float)i * 6.2831853f / N);

  float sum = 0; // which cancels
#pragma stencil reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += wave[i];

  float zero = (float)argc - 1;
#pragma stencil
  for (int i = 0; i < N; i++)
    out[i] = i % 2 ? fmaxf(zero, wave[i] * zero) : -(zero / (2 * zero)) * wave[i];

#pragma stencil
  for (int i = 0; i < N; i++) {
    struct padded item;
    item.tag = (char)i;
    item.value = wave[i];
    items[i] = item;
  }

  int *rows[ROWS], lengths[ROWS];
  for (int i = 0; i < ROWS; i++)
    rows[i] = calloc((size_t)(lengths[i] = i == 3 ? N : 1 + i % 5), sizeof(int));
#pragma stencil
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < lengths[i]; j++)
      rows[i][j] += i + j;

  int few[8] = {0}, *start = few;
#pragma stencil
  for (int i = 0; i < N; i++)
    if (items[i].value > 0 && items[i].value < 6000 && items[i].tag > 0 && items[i].tag < 8)
      start[i] += 2;

  int wrong = few[2] != 2 || fabsf(sum) > 1e6f;
  for (int i = 0; i < ROWS; i++) {
    wrong |= rows[i][0] != i;
    free(rows[i]);
  }
  return wrong;
}
