// Harris's measure of corners, for harris.c and for the benchmark of the same name.
#ifndef HARRIS_H
#define HARRIS_H

#include "pixels.h"

// `out` is large where the picture changes in two directions, and negative along an edge.
static void harris(int w, int h, const float in[h][w], float out[h][w], float gx[h][w],
                   float gy[h][w]) {
#pragma stencil scratch(gx[0 : h][0 : w], gy[0 : h][0 : w])
  {
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) {
        int u = clamp(y - 1, h), d = clamp(y + 1, h), l = clamp(x - 1, w), r = clamp(x + 1, w);
        float falling = in[d][r] - in[u][l], rising = in[u][r] - in[d][l];
        gx[y][x] = (falling + rising + 2 * (in[y][r] - in[y][l])) * (1.0f / 12);
        gy[y][x] = (falling - rising + 2 * (in[d][x] - in[u][x])) * (1.0f / 12);
      }
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) {
        float xx = 0, yy = 0, xy = 0;
        for (int dy = -1; dy <= 1; dy++)
          for (int dx = -1; dx <= 1; dx++) {
            int v = clamp(y + dy, h), u = clamp(x + dx, w);
            xx += gx[v][u] * gx[v][u];
            yy += gy[v][u] * gy[v][u];
            xy += gx[v][u] * gy[v][u];
          }
        out[y][x] = xx * yy - xy * xy - 0.04f * (xx + yy) * (xx + yy);
      }
  }
}

#endif
