/* A bilateral filter of a picture with any number of channels, through get and set functions. */
#include "../speed.h"
typedef struct { int w, h, c; uint8_t *data; } Picture;
static int get(Picture p, int x, int y, int c) {
  if (x < 0) x = 0;
  if (x >= p.w) x = p.w - 1;
  if (y < 0) y = 0;
  if (y >= p.h) y = p.h - 1;
  return p.data[(y * p.w + x) * p.c + c];
}
static void set(Picture p, int x, int y, int c, int value) {
  if (x < 0 || y < 0 || c < 0 || x >= p.w || y >= p.h || c >= p.c) return;
  p.data[(y * p.w + x) * p.c + c] = value;
}
KERNEL void filter(Picture out, Picture in, int radius, const float *near, const float *alike) {
  PARALLEL
  for (int y = 0; y < in.h; y++)
    for (int x = 0; x < in.w; x++)
      for (int c = 0; c < in.c; c++) {
        float sum = 0, total = 0;
        int centre = get(in, x, y, c);
        for (int v = -radius; v <= radius; v++)
          for (int u = -radius; u <= radius; u++) {
            int value = get(in, x + u, y + v, c);
            float weight = near[abs(u)] * near[abs(v)] * alike[abs(value - centre)];
            sum += weight * value, total += weight;
          }
        set(out, x, y, c, (int)(sum / total + 0.5f));
      }
}
int main(void) {
  int w = scaled(640, 2), h = scaled(480, 2), c = opaque(3);
  Picture in = {w, h, c, bytes(w * h * c)}, out = {w, h, c, bytes(w * h * c)};
  float *near = floats(8), *alike = floats(256);
  TIME(1, filter(out, in, opaque(2), near, alike), out.data, w * h * c);
}
