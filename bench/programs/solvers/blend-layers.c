/* Blends and tints packed pixels of a run-time depth, with pointers that walk along the rows. */
#include "../speed.h"
typedef struct { uint8_t *pixels; int width, height, pitch, depth; } Surface;
KERNEL void blend(Surface *to, const Surface *from, const uint8_t *tint, int opacity) {
  PARALLEL
  for (int y = 0; y < to->height; y++) {
    uint8_t *d = to->pixels + y * to->pitch;
    const uint8_t *s = from->pixels + y * from->pitch;
    for (int x = 0; x < to->width; x++) {
      int alpha = from->depth == 4 ? s[3] * opacity / 255 : opacity;
      for (int c = 0; c < 3; c++) d[c] = (s[c] * tint[c] / 255 * alpha + d[c] * (255 - alpha) + 127) / 255;
      d += to->depth, s += from->depth;
    }
  }
}
KERNEL void brighten(Surface *image, float gain) {
  PARALLEL
  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < image->width; x++)
      for (int c = 0; c < image->depth; c++) {
        uint8_t *p = &image->pixels[y * image->pitch + x * image->depth + c];
        float value = (*p - 128) * gain + 128;
        *p = value < 0 ? 0 : value > 255 ? 255 : (uint8_t)value;
      }
}
int main(void) {
  int w = scaled(1280, 2), h = scaled(720, 2), pitch = (3 * w + 7) & ~3;
  Surface to = {bytes(pitch * h), w, h, pitch, 3}, from = {bytes(4 * w * h), w, h, 4 * w, 4};
  uint8_t *tint = bytes(3);
  TIME(6, (blend(&to, &from, tint, opaque(200)), brighten(&to, 1.1f)), to.pixels, pitch * h);
}
