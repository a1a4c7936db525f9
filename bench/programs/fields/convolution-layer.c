/* A convolution layer with padding, a bias and a rectifier, whose shape is in a struct. */
#include "../speed.h"
typedef struct { int inputs, outputs, h, w, size, pad; float *weight, *bias; } Layer;
KERNEL void forward(const Layer *l, const float *in, float *out) {
  PARALLEL
  for (int o = 0; o < l->outputs; o++)
    for (int y = 0; y < l->h; y++)
      for (int x = 0; x < l->w; x++) {
        float sum = l->bias[o];
        for (int c = 0; c < l->inputs; c++)
          for (int v = 0; v < l->size; v++)
            for (int u = 0; u < l->size; u++) {
              int row = y + v - l->pad, column = x + u - l->pad;
              if (row >= 0 && row < l->h && column >= 0 && column < l->w)
                sum += l->weight[((o * l->inputs + c) * l->size + v) * l->size + u] * in[(c * l->h + row) * l->w + column];
            }
        out[(o * l->h + y) * l->w + x] = sum > 0 ? sum : 0;
      }
}
int main(void) {
  int n = scaled(56, 2);
  Layer l = {16, 32, n, n, 3, 1, floats(16 * 32 * 9), floats(32)};
  float *in = floats(16 * n * n), *out = floats(32 * n * n);
  TIME(4, forward(&l, in, out), out, 32 * n * n);
}
