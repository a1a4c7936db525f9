// One nest for each form of GPU kernel, on grids that end inside a tile on every side. With the
// shapes of each target, Oclgrind finds no fault, and it and a second OpenCL give the plain bits.
//
// RUN: %{compare} %s --targets spirv,nvptx
// RUN: clang -O2 -w %s -o %t && %t > %t.want
// RUN: for shapes in spirv spirv:nvidia spirv:amd; do \
// RUN:   %{stencil} -O2 -fplugin-arg-stencil-targets=$shapes -Rpass=stencil %s -o %t 2> %t.log && \
// RUN:   FileCheck %s --check-prefix=FORM < %t.log && \
// RUN:   %if oclgrind %{ %{oclgrind} %t 2> %t.log | diff - %t.want && \
// RUN:     FileCheck %s --check-prefixes=RAN$(test $shapes = spirv || echo ,DEEP) < %t.log && %} \
// RUN:   %if second-opencl %{ %{on-second-opencl} STENCIL_DEVICE=opencl STENCIL_REPORT=1 %t \
// RUN:     2> %t.log | diff - %t.want && FileCheck %s --check-prefix=SECOND < %t.log && %} \
// RUN:   true || { cat %t.log; exit 1; }; \
// RUN: done
//
// FORM: remark: {{.*}} 0 bytes of local memory, {{.*}} runs of
// FORM: remark: {{.*}} window 4 x 4; tile
// FORM: remark: {{.*}} border split from the interior; tile {{[0-9 x]+}}, {{[1-9][0-9]*}} bytes
// FORM: remark: {{.*}} planes streamed
// DEEP: stencil_planes_{{[0-9]+}}_fused:
// RAN: stencil_steps_{{[0-9]+}}_fused:
// RAN: stencil_reduce_{{[0-9]+}}: {{.*}} 2 launches
// RAN: stencil_bins_{{[0-9]+}}: {{.*}} local atomics
// SECOND-COUNT-7: opencl:0
// SECOND-NOT: {{ (cpu|serial) }}
#include "../run/Inputs/case.h"

static int clamp(int index, int count) {
  return index < 0 ? 0 : index >= count ? count - 1 : index;
}

KERNEL void map(int n, const float *in, float *out) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    out[i] = 3 * in[i] + out[i];
}

KERNEL void window(int h, int w, const double *in, double *out) {
#pragma stencil
  for (int y = 2; y < h - 1; y++) /* parallel */
    for (int x = 1; x < w - 2; x++) {
      const double *at = &in[y * w + x];
      out[y * w + x] = at[-2 * w] + 2 * at[-w - 1] + 3 * at[0] + 5 * at[2] + 7 * at[w + 1];
    }
}

KERNEL void bordered(int h, int w, const uint8_t *in, uint8_t *out) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      int sum = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          sum += (dy + 3 * dx + 5) * in[clamp(y + dy, h) * w + (x + dx + w) % w];
      out[y * w + x] = (uint8_t)sum;
    }
}

KERNEL void planes(int count, int d, int h, int w, float *u, float *next) {
#pragma stencil
  for (int step = 0; step < count; step++) {
    for (int z = 1; z < d - 2; z++) /* parallel */
      for (int y = 1; y < h - 1; y++)
        for (int x = 1; x < w - 1; x++) {
          int at = (z * h + y) * w + x;
          next[at] = u[at - h * w] + 2 * u[at + 2 * h * w] + 3 * u[at - w] + 5 * u[at + w] +
                     7 * u[at - 1] + 11 * u[at + 1] + 13 * u[at];
        }
    float *swap = u;
    u = next;
    next = swap;
  }
}

KERNEL void steps(int count, int h, int w, double *u, double *next) {
#pragma stencil
  for (int step = 0; step < count; step++) {
    for (int y = 1; y < h - 1; y++) /* fused */
      for (int x = 1; x < w - 1; x++) {
        const double *at = &u[y * w + x];
        next[y * w + x] = 0.1 * at[-w] + 0.2 * at[w] + 0.3 * at[-1] + 0.4 * at[1];
      }
    double *swap = u;
    u = next;
    next = swap;
  }
}

// The values are small integers, so that every order gives the same sum.
KERNEL double reduce(int h, int w, const uint8_t *in) {
  double sum = 0;
  int most = 0, where = 0;
#pragma stencil reduction(+ : sum)
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      sum += in[y * w + x];
      if (in[y * w + x] > most) {
        most = in[y * w + x];
        where = y * w + x;
      }
    }
  return sum + 1e7 * where;
}

KERNEL void bins(int n, const uint8_t *in, int histogram[256]) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    histogram[in[i]]++;
}

int main(void) {
  int h = opaque(71), w = opaque(141), n = h * w;
  float *a = floats(n), *b = floats(n);
  double *u = doubles(n), *v = doubles(n);
  uint8_t *in = bytes(n), *out = bytes(n);
  int *histogram = ints(256);
  AFTER(map(n - 3, a + 1, b + 2), b, n);
  AFTER(window(h, w, u, v), v, n);
  AFTER(bordered(h, w, in, out), out, n);
  AFTER(planes(1, 6, 37, 41, a, b), b, n);
  AFTER(planes(1, 75, 4, 7, a, b), b, n);
  AFTER(planes(6, 7, 9, 31, a, b), b, n);
  DIGEST(a, n);
  AFTER(steps(11, 19, 263, u, v), u, n);
  DIGEST(v, n);
  SHOW(reduce(h, w, in));
  AFTER(bins(n, in, histogram), histogram, 256);
}
