/* Smith and Waterman's table for two sequences, with a matrix of scores. */
#include "../speed.h"
#define MAX(a, b) ((a) > (b) ? (a) : (b))
static int score[24][24];
KERNEL void align(int n, int m, int gap, const uint8_t *a, const uint8_t *b, int **h) {
#pragma stencil
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      int match = h[i - 1][j - 1] + score[a[i - 1]][b[j - 1]];
      int skip = MAX(h[i - 1][j], h[i][j - 1]) - gap;
      h[i][j] = MAX(0, MAX(match, skip));
    }
}
int main(void) {
  int n = scaled(1500, 2), m = scaled(1800, 2), **h = malloc((n + 1) * sizeof *h);
  uint8_t *a = bytes(n), *b = bytes(m);
  for (int i = 0; i <= n; i++) h[i] = memset(ints(m + 1), 0, (m + 1) * sizeof **h);
  for (int i = 0; i < n; i++) a[i] = draw(24);
  for (int j = 0; j < m; j++) b[j] = draw(24);
  for (int i = 0; i < 24 * 24; i++) score[i / 24][i % 24] = i % 25 ? draw(5) - 3 : 8;
  TIME(10, align(n, m, opaque(2), a, b, h), h[n], m + 1);
}
