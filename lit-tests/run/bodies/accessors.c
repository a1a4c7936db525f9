// Helpers that take a struct by value and assert, with exact library calls.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
#include <assert.h>
typedef struct { int w, h; float *data; } image;
static float get(image m, int x, int y) {
  assert(x >= 0 && x < m.w && y >= 0 && y < m.h);
  return m.data[y * m.w + x];
}
void set(image m, int x, int y, float v) { m.data[y * m.w + x] = v; }
KERNEL void gradient(image out, image in) {
#pragma stencil
  for (int y = 1; y < in.h - 1; y++) /* parallel */
    for (int x = 1; x < in.w - 1; x++) {
      float dx = get(in, x + 1, y) - get(in, x - 1, y), dy = get(in, x, y + 1) - get(in, x, y - 1);
      set(out, x, y, fmaxf(sqrtf(dx * dx + dy * dy), fabsf(dx)) + floorf(8 * dy) + abs(x - y));
    }
}
int main(void) {
  image in = {opaque(70), opaque(51), floats(70 * 51)}, out = {70, 51, floats(70 * 51)};
  gradient(out, in);
  DIGEST(out.data, 70 * 51);
}
