// Bins of each width and operator, in local memory and outside it.
// RUN: %{compare} %s
// RUN: %{marked} %s | %{opt} -disable-output -passes=stencil-plan | FileCheck %s
#include "../Inputs/case.h"

// CHECK-LABEL: nest in each_width
// CHECK: GPU: tile 4096, {{.*}} 256 threads
// CHECK-COUNT-4: local bins: array {{[0-9]}}, 256 from
KERNEL void each_width(int n, uint8_t *h8, uint16_t *h16, unsigned *h32, uint64_t *h64, const uint8_t *a) {
#pragma stencil
  for (int i = 0; i < n; i++) h8[a[i]] += i, h16[a[i]] -= 7 * i, h32[a[i]]++, h64[a[i]] += (uint64_t)i << 30; /* parallel */
}
// CHECK-LABEL: nest in each_operator
// CHECK-COUNT-4: local bins
KERNEL void each_operator(int n, uint8_t *all, uint16_t *any, uint8_t *odd, unsigned *wide, const uint8_t *a) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    all[a[i]] &= ~(i % 61 == 0) << i % 3;
    any[a[i]] |= (i % 7 == 0) << i % 16;
    odd[a[i]] ^= i;
    wide[a[i]] &= ~(1u << i % 32);
  }
}
// The range is unknown, so the first bins are local and the rest, on both sides, are not.
// CHECK-LABEL: nest in from_the_middle
// CHECK-COUNT-2: local bins: array {{[0-9]}}, 1024 from in{{[0-9]$}}
KERNEL void from_the_middle(int n, int *h, uint8_t *narrow, const int *k) {
#pragma stencil
  for (int i = 0; i < n; i++) h[k[i] - 500] += i, narrow[k[i] - 500] += i; /* parallel */
}
// CHECK-LABEL: nest in too_many
// CHECK: GPU: tile 1024, 0 bytes
KERNEL void too_many(int n, uint16_t *h, const uint16_t *a) {
#pragma stencil
  for (int i = 0; i < n; i++) h[a[i]] += 40000; /* parallel */
}
// CHECK-LABEL: nest in gradients
// CHECK: staged: {{.*}} bordered
// CHECK: local bins: array 1, 511 from {{.*}} - 1020
KERNEL void gradients(int h, int w, int *centre, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) centre[(int16_t)(in[y * w + (x + 1) % w] - in[y * w + x])]++;
}
// CHECK-LABEL: nest in with_a_sum
// CHECK: local bins: array 1, 16 from
KERNEL long with_a_sum(int n, int *h, const uint8_t *a) {
  long sum = 0;
#pragma stencil
  for (int i = 0; i < n; i++) h[a[i] >> 4]++, sum += a[i]; /* parallel */
  return sum;
}
KERNEL void only_some(int n, uint8_t *h, const uint8_t *a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    if (a[i] < 101) h[a[i]]++;
}

int main(void) {
  static const int sizes[][2] = {{1, 1}, {3, 50}, {67, 141}};
  for (int k = 0; k < 3; k++) {
    int h = sizes[k][0], w = sizes[k][1], n = h * w, *p = ints(2001);
    uint8_t *a = bytes(n), *b = bytes(2001), *c = bytes(257) + 1;
    uint16_t *s = (uint16_t *)shorts(65537) + 1;
    uint64_t *l = (uint64_t *)bytes(8 * 256);
    AFTER(each_width(n, c, s, (unsigned *)p, l, a), c - 1, 257), DIGEST(s - 1, 258), DIGEST(p, 256), DIGEST(l, 256);
    AFTER(each_operator(n, c, s, b, (unsigned *)p, a), c - 1, 257), DIGEST(s - 1, 258), DIGEST(b, 257), DIGEST(p, 256);
    AFTER(from_the_middle(n, p + 500, b + 500, indices(n, 2001)), p, 2001), DIGEST(b, 2001);
    AFTER(too_many(n, s, (uint16_t *)shorts(n)), s, 65536);
    AFTER(gradients(h, w, p + 255, a), p, 512);
    SHOW(with_a_sum(n, p, a)), DIGEST(p, 17);

    // The bins that nothing updates are on a page that cannot be written.
    uint8_t *pages = bytes(2 * 4096);
    mprotect(pages + 4096, 4096, PROT_READ);
    a[0] = 100;
    AFTER(only_some(n, pages + 4096 - 101, a), pages, 2 * 4096);
  }
}
