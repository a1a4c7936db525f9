// Draws the sample picture: a hazy scene with edges, corners, grain and specks. From one frame to
// the next, the sun sinks and the ball rolls to the right.
//
//   usage: sample [out.png [width height [frame]]]
#include "picture.h"

#include <math.h>

static float distance(float x, float y, float to_x, float to_y) {
  return sqrtf((x - to_x) * (x - to_x) + (y - to_y) * (y - to_y));
}

// The colour, as 0xRRGGBB, at a point of a scene that is 240 wide and 180 high.
static int scene(float x, float y, int frame) {
  float ball = distance(x, y, 170 + frame, 138), sun = distance(x, y, 195, 36 + frame);
  if (ball < 24)
    return (int)(ball / 6) % 2 ? 0xd8d0c0 : 0xb84838;
  if (sun < 20)
    return 0xf0e890 - 0x000204 * (int)sun;
  if (x > 30 && x < 114 && y > 66 && y < 126) {
    int window = (int)(x - 18) / 12 % 2 == 0 && (int)(y - 54) / 12 % 2 == 0;
    return window ? 0x384058 : 0xd0b890;
  }
  if (y <= 66 && y - 30 > 0.7f * fabsf(x - 72))
    return 0x884840;
  if (y > 112)
    return 0x588850;
  if (y > 80 + 0.5f * fabsf(fmodf(x + 84, 96) - 48))
    return 0x687890;
  return 0x6890c8 + 0x020100 * (int)(y / 3);
}

static void draw(int w, int h, uint8_t out[h][w][4], int frame) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int colour = scene((x + 0.5f) * 240 / w, (y + 0.5f) * 180 / h, frame);
      int grain = 4 * y > 3 * h ? noise(x, y) / 64 * 8 - 12 : 0, speck = noise(y, x) == 0;
      for (int c = RED; c <= BLUE; c++)
        out[y][x][c] = saturate((colour >> (16 - 8 * c) & 255) + grain + 60 * speck);
      out[y][x][ALPHA] = 255;
    }
}

int main(int argc, char **argv) {
  const char *name = file_argument(argc, argv, 1, "sample.png");
  int w = argument(argc, argv, 2, 1, 240), h = argument(argc, argv, 3, 1, 180);
  Picture out = new_picture(name, w, h);
  draw(w, h, out.pixels, argument(argc, argv, 4, 0, 0));
  write_picture(name, out);
  free(out.pixels);
  return 0;
}
