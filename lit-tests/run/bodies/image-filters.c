// Filters as image libraries write them.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

typedef struct { unsigned red : 5, green : 6, blue : 5; } __attribute__((packed)) rgb565;
typedef union { uint32_t word; uint8_t channel[4]; } rgba;
#define SORT(a, b) { if ((a) > (b)) { uint8_t t = (a); (a) = (b); (b) = t; } }

KERNEL void median_network(int h, int w, uint8_t *out, const uint8_t *in) {
  uint8_t p[5];
#pragma stencil
  for (int y = 1; y < h - 1; y++) /* parallel */
    for (int x = 1; x < w - 1; x++) {
      const uint8_t *c = &in[y * w + x];
      p[0] = c[-w], p[1] = c[-1], p[2] = *c, p[3] = c[1], p[4] = c[w];
      SORT(p[0], p[1]) SORT(p[3], p[4]) SORT(p[0], p[3]) SORT(p[1], p[4]) SORT(p[1], p[2]) SORT(p[2], p[3]) SORT(p[1], p[2])
      out[y * w + x] = p[2];
    }
}
KERNEL void most_frequent(int h, int w, int r, uint8_t *out, const uint8_t *in) {
  int count[16];
#pragma stencil
  for (int y = r; y < h - r; y++) /* threads */
    for (int x = r; x < w - r; x++) {
      int best = 0;
      memset(count, 0, sizeof count);
      for (int v = y - r; v <= y + r; v++)
        for (int u = x - r; u <= x + r; u++) count[in[v * w + u] >> 4]++;
      for (int k = 1; k < 16; k++)
        if (count[k] > count[best]) best = k;
      out[y * w + x] = best;
    }
}
KERNEL void bumped_taps(int h, int w, int size, uint8_t *out, const uint8_t *in, const int *taps) {
#pragma stencil
  for (int y = 0; y <= h - size; y++) /* parallel */
    for (int x = 0; x <= w - size; x++) {
      const int *k = taps;
      const uint8_t *p = in + y * w + x;
      int sum = 0;
      for (int v = 0; v < size; v++, p += w - size)
        for (int u = 0; u < size; u++) sum += *k++ * *p++;
      sum >>= 12;
      *out++ = sum > 255 ? 255 : sum;
    }
}
KERNEL void erode_by_disc(int h, int w, int r, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      uint8_t low = 255;
      for (int v = -r; v <= r && low; v++)
        for (int u = -r; u <= r; u++) {
          if (u * u + v * v > r * r || (unsigned)(y + v) >= (unsigned)h || (unsigned)(x + u) >= (unsigned)w) continue;
          if (in[(y + v) * w + x + u] < low) low = in[(y + v) * w + x + u];
        }
      out[y * w + x] = low;
    }
}
KERNEL void bit_fields(int n, rgb565 *p, const rgba *in) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    rgba c = in[i];
    p[i].red = c.channel[0] >> 3, p[i].green += c.channel[i % 3] >> 2, p[i].blue = c.word >> 27;
  }
}
KERNEL void pack_bits(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++)
      if (in[y * w + x] > 127) out[y * ((w + 7) / 8) + (x >> 3)] |= 0x80 >> (x & 7);
}
KERNEL void fixed_point_zoom(int h, int w, int step, uint8_t *out, const uint8_t *in) {
  int x, y, fx, fy = 0;
#pragma stencil
  for (y = 0; y < h; y++, fy += step) /* parallel */
    for (x = fx = 0; x < w; x++, fx += step) out[y * w + x] = in[(fy >> 16) * w + (fx >> 16)];
}
KERNEL void rotate(int h, int w, double angle, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* threads */
    for (int x = 0; x < w; x++) {
      int u = floor(x * cos(angle) - y * sin(angle) + 0.5), v = floor(x * sin(angle) + y * cos(angle) + 0.5);
      out[y * w + x] = u < 0 || v < 0 || u >= w || v >= h ? 0 : in[v * w + u];
    }
}
KERNEL void subsampled_chroma(int h, int w, uint8_t *planes, const uint8_t *in) {
  uint8_t *luma = planes, *chroma = planes + h * w;
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      luma[y * w + x] = in[y * w + x] / 2;
      if (y % 2 == 0 && x % 2 == 0) chroma[y / 2 * ((w + 1) / 2) + x / 2] = ~in[y * w + x];
    }
}
KERNEL void flip_in_place(int h, int w, uint8_t *image) {
#pragma stencil
  for (int y = 0; y < h / 2; y++) { /* parallel */
    uint8_t *top = image + y * w, *bottom = image + (h - 1 - y) * w;
    for (int x = 0; x < w; x++) {
      uint8_t t = top[x];
      top[x] = bottom[x], bottom[x] = t;
    }
  }
}
KERNEL void unaligned_words(int n, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    uint32_t word;
    memcpy(&word, in + 3 * i, 4);
    word ^= word >> 7;
    memcpy(out + 3 * i, &word, 3);
  }
}
KERNEL void lifting(int h, int w, short *c) {
#pragma stencil
  for (int y = 0; y < h; y++) { /* parallel */
    short *row = c + y * w;
    for (int x = 1; x < w - 1; x += 2) row[x] -= (row[x - 1] + row[x + 1]) >> 1;
    for (int x = 2; x < w - 1; x += 2) row[x] += (row[x - 1] + row[x + 1] + 2) >> 2;
  }
}
int main(void) {
  for (int k = 0; k < 2; k++) {
    int h = opaque(k ? 5 : 42), w = opaque(k ? 6 : 67), size = h * w;
    uint8_t *in = bytes(size), *out = bytes(2 * size);
    short *c = shorts(size);
    AFTER(median_network(h, w, out, in), out, size);
    AFTER(most_frequent(h, w, 2, out, in), out, size);
    AFTER(bumped_taps(h, w, 3 + k, out, in, ints(16)), out, size);
    AFTER(erode_by_disc(h, w, 3, out, in), out, size);
    AFTER(bit_fields(size, (rgb565 *)c, (rgba *)ints(size)), c, size);
    AFTER(pack_bits(h, w, out, in), out, size);
    AFTER(fixed_point_zoom(h, w, 40000, out, in), out, size);
    AFTER(rotate(h, w, 0.3, out, in), out, size);
    AFTER(subsampled_chroma(h, w, out, in), out, 2 * size);
    AFTER(flip_in_place(h, w, out), out, size);
    AFTER(unaligned_words((size - 1) / 3, out, in), out, size);
    AFTER(lifting(h, w, c), c, size);
  }
}
