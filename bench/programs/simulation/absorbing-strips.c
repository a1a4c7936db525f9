/* A staggered wave update on tables of rows, with damping memory in strips along the four edges. */
#include "../speed.h"
int width = 12, open_sides = 1, keep_rate = 1;
static float **table(int n, int m, float scale) {
  float **r = malloc(n * sizeof *r), *p = malloc((size_t)n * m * 4);
  for (size_t i = 0; i < (size_t)n * m; i++) p[i] = scale * noise(i);
  for (int i = 0; i < n; i++) r[i] = p + (size_t)i * m;
  return r;
}
__attribute__((noinline)) void push(int n, int m, float **v, float **rate, float **s, float **q, float **light,
                                    float **side, float **cap, const float *fade, const float *gain) {
#pragma stencil
#pragma omp parallel for
  for (int y = 2; y < n - 2; y++)
    for (int x = 2; x < m - 2; x++) {
      float dx = 1.125f * (s[y][x + 1] - s[y][x]) - 0.04f * (s[y][x + 2] - s[y][x - 1]);
      float dy = 1.125f * (q[y][x] - q[y - 1][x]) - 0.04f * (q[y + 1][x] - q[y - 2][x]);
      if (open_sides && x < width) dx = dx / gain[x] + (side[y][x] = fade[x] * side[y][x] + dx);
      if (open_sides && x >= m - width) {
        int k = x - m + 2 * width;
        dx = dx / gain[k] + (side[y][k] = fade[k] * side[y][k] + dx);
      }
      if (y < width) dy = dy / gain[y] + (cap[y][x] = fade[y] * cap[y][x] + dy);
      if (y >= n - width) {
        int k = y - n + 2 * width;
        dy = dy / gain[k] + (cap[k][x] = fade[k] * cap[k][x] + dy);
      }
      if (keep_rate) rate[y][x] = light[y][x] * (dx + dy);
      v[y][x] += 0.001f * light[y][x] * (dx + dy);
    }
}
int main(void) {
  int n = scaled(500, 2), m = scaled(1200, 2);
  float **v = table(n, m, 1), **rate = table(n, m, 0), **s = table(n, m, 2), **q = table(n, m, 3), **light = table(n, m, 1);
  float **side = table(n, 2 * width, 0), **cap = table(2 * width, m, 0), *fade = *table(1, 24, 0.5f), *gain = *table(1, 24, 2);
  double t = now();
  for (int k = opaque(260); k > 0; k--) push(n, m, v, rate, s, q, light, side, cap, fade, gain);
  finish(*v, (size_t)n * m * 4, now() - t);
}
