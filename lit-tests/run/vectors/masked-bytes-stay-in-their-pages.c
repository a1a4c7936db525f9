// Only the bytes of one page exist, and only the points that read those pass the test.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
#include <sys/mman.h>

enum { PAGE = 4096, N = 3 * PAGE };

KERNEL void pick(int n, int *out, const int *keep, const uint8_t *in) {
#pragma stencil
  for (int i = 0; i < n; i++) /* vectors */
    if (keep[i]) {
      int sum = 0;
      for (int k = 0; k < keep[i]; k++) sum += in[i] * k + out[i] / 3;
      out[i] = sum;
    }
}

int main(void) {
  uint8_t *pages = mmap(NULL, N, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE);
  memcpy(pages + PAGE, bytes(PAGE), PAGE);
  int *out = ints(N), *keep = ints(N);
  for (int shift = 0; shift < 9; shift++) {
    for (int i = 0; i < N; i++) keep[i] = (i + shift) / PAGE == 1 ? 1 + i % 3 : 0;
    AFTER(pick(opaque(N - 9), out, keep, pages + shift), out, N);
  }
}
