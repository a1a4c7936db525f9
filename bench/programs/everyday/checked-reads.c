/* An accessor that reports a bad subscript and exits. It never does. */
#include "../speed.h"
struct image { int h, w; float *data; };
static float get(const struct image *m, int y, int x) {
  if (y < 0 || y >= m->h || x < 0 || x >= m->w) {
    fprintf(stderr, "pixel %d,%d is outside\n", y, x);
    exit(1);
  }
  return m->data[y * m->w + x];
}
KERNEL void blur(struct image *out, const struct image *in) {
  PARALLEL
  for (int y = 1; y < in->h - 1; y++)
    for (int x = 1; x < in->w - 1; x++)
      out->data[y * in->w + x] = 0.2f * (get(in, y, x) + get(in, y - 1, x) + get(in, y + 1, x) + get(in, y, x - 1) + get(in, y, x + 1));
}
int main(void) {
  int h = scaled(900, 2), w = scaled(1300, 2);
  struct image a = {h, w, floats(h * w)}, b = {h, w, floats(h * w)};
  TIME(100, (blur(&b, &a), blur(&a, &b)), a.data, h * w);
}
