// More rows than a GPU grid's second dimension can hold, read from read-only memory.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
int main(void) {
  int n = opaque(5000000);
  uint8_t *a = mmap(0, 3L * n, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *b = bytes(3 * n);
  memcpy(a, bytes(3 * n), 3 * n);
  mprotect(a, 3L * n, PROT_READ);
#pragma stencil
  for (int i = 1; i < n; i++) /* parallel */
    for (int j = 0; j < 2; j++) b[3 * i + j] = a[3 * i + j + 1] ^ a[3 * (i - 1) + j];
  DIGEST(b, 3 * n);
}
