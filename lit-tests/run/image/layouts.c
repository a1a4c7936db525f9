// Bordered windows over pitched and bottom-up rows, regions of interest, and interleaved pixels.
// RUN: %{compare} %s
// RUN: %{marked} %s | %{opt} -disable-output -passes=stencil-plan | FileCheck %s
#include "../Inputs/case.h"

struct image { int w, h; long pitch; uint8_t *pixels; };
struct rgb { uint8_t r, g, b; };
static int clamp(int i, int low, int high) { return i < low ? low : i > high ? high : i; }
static uint8_t *row(const struct image *p, int y) { return p->pixels + y * p->pitch; }

// CHECK-LABEL: nest in pitched
// CHECK: window 3 x 5, 15 accesses, bordered
KERNEL void pitched(struct image *out, const struct image *in) {
#pragma stencil
  for (int y = 0; y < in->h; y++) /* parallel */
    for (int x = 0; x < in->w; x++) {
      unsigned sum = 0;
      for (int v = -1; v <= 1; v++)
        for (int u = -2; u <= 2; u++) sum = 3 * sum + row(in, clamp(y + v, 0, in->h - 1))[clamp(x + u, 0, in->w - 1)];
      row(out, y)[x] = sum % 251;
    }
}

// The window sees the image around the region, and the second nest only the region.
// CHECK-LABEL: nest in region_of_interest
// CHECK: window 3 x 4, 3 accesses, bordered
// CHECK-LABEL: nest in region_of_interest
// CHECK: window 3 x 2, 3 accesses, bordered
KERNEL void region_of_interest(int h, int w, int y0, int y1, int x0, int x1, float out[h][w], float in[h][w]) {
#pragma stencil
  for (int y = y0; y < y1; y++) /* parallel */
    for (int x = x0; x < x1; x++)
      out[y][x] = in[clamp(y - 2, 0, h - 1)][x] - in[y][clamp(x + 3, 0, w - 1)] * in[y][x];
#pragma stencil
  for (int y = y1 - 1; y >= y0; y--) /* parallel */
    for (int x = x0; x < x1; x++)
      out[y][x] += in[clamp(y + 1, y0, y1 - 1)][x] / in[clamp(y - 1, y0, y1 - 1)][clamp(x - 1, x0, x1 - 1)] - in[y][x];
}

// CHECK-LABEL: nest in interleaved
// CHECK-COUNT-3: window 3 x 3, 3 accesses, bordered
KERNEL void interleaved(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++)
      for (int c = 0; c < 3; c++) {
        int sum = 0;
        for (int k = -1; k <= 1; k++) sum += (k + 2) * in[3 * (clamp(y + k, 0, h - 1) * w + clamp(x - k, 0, w - 1)) + c];
        out[3 * (y * w + x) + c] = clamp(sum / 4, 0, 255);
      }
}

// CHECK-LABEL: nest in structs
// CHECK: window 1 x 3, 2 accesses, bordered
// CHECK: window 3 x 1, 2 accesses, bordered
KERNEL void structs(int h, int w, struct rgb *out, const struct rgb *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      out[y * w + x].r = in[y * w + (x + 1) % w].r - in[y * w + (x + w - 1) % w].r;
      out[y * w + x].b = in[(y + 1) % h * w + x].g - in[(y + h - 1) % h * w + x].g;
    }
}

// Every second pixel, so that the even and the odd ones have a tile each.
// CHECK-LABEL: nest in halve
// CHECK: window 1 x 3, 3 accesses, bordered
// CHECK: window 1 x 2, 2 accesses, bordered
KERNEL void halve(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < (w + 1) / 2; x++) {
      int sum = 0;
      for (int u = -2; u <= 2; u++) sum = 2 * sum + in[y * w + clamp(2 * x + u, 0, w - 1)];
      out[y * w + x] = sum / 31;
    }
}

// CHECK-LABEL: nest in volume
// CHECK: window 3 x 3 x 3, 4 accesses, bordered
KERNEL void volume(int d, int h, int w, double out[d][h][w], double in[d][h][w]) {
#pragma stencil
  for (int z = 0; z < d; z++) /* parallel */
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++)
        out[z][y][x] = in[(z + 1) % d][y][x] - in[z][clamp(y - 1, 0, h - 1)][(x + 1) % w] +
                       in[(z + d - 1) % d][y][clamp(x - 1, 0, w - 1)] * in[z][(y + 1) % h][x];
}

static struct image new_image(int h, int w, int padding, int is_bottom_up) {
  long pitch = w + padding;
  uint8_t *pixels = bytes((h - 1) * pitch + w);
  return (struct image){w, h, is_bottom_up ? -pitch : pitch, is_bottom_up ? pixels + (h - 1) * pitch : pixels};
}

int main(void) {
  static const int sizes[][2] = {{1, 1}, {2, 2}, {3, 35}, {21, 70}};
  for (int k = 0; k < 4; k++) {
    int h = sizes[k][0], w = sizes[k][1], n = h * w;
    for (int flips = 0; flips < 4; flips++) {
      struct image in = new_image(h, w, 5, flips & 1), out = new_image(h, w, 3, flips >> 1);
      AFTER(pitched(&out, &in), row(&out, flips >> 1 ? h - 1 : 0), (h - 1) * (w + 3) + w);
    }
    float *f = floats(n);
    AFTER(region_of_interest(h, w, 0, h, 0, w, (void *)f, (void *)floats(n)), f, n);
    AFTER(region_of_interest(h, w, h / 3, h - h / 8, w / 2, w - w / 30, (void *)f, (void *)floats(n)), f, n);
    uint8_t *b = bytes(3 * n);
    AFTER(interleaved(h, w, b, bytes(3 * n)), b, 3 * n);
    AFTER(structs(h, w, (void *)b, (void *)bytes(3 * n)), b, 3 * n);
    AFTER(halve(h, w, b, bytes(n)), b, n);
    double *v = doubles((k + 1) * n);
    AFTER(volume(k + 1, h, w, (void *)v, (void *)doubles((k + 1) * n)), v, (k + 1) * n);
  }
}
