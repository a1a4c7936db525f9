/* Layer normalisation of each token, and then a softmax over it. */
#include "../speed.h"
KERNEL void normalise(int tokens, int width, const float *gain, const float *bias, const float *in, float *out) {
  PARALLEL
  for (int t = 0; t < tokens; t++) {
    const float *x = in + t * width;
    float *y = out + t * width, mean = 0, variance = 0, top = -1e30f, total = 0;
    for (int i = 0; i < width; i++) mean += x[i];
    mean /= width;
    for (int i = 0; i < width; i++) variance += (x[i] - mean) * (x[i] - mean);
    float scale = 1 / sqrtf(variance / width + 1e-5f);
    for (int i = 0; i < width; i++) y[i] = (x[i] - mean) * scale * gain[i] + bias[i];
    for (int i = 0; i < width; i++)
      if (y[i] > top) top = y[i];
    for (int i = 0; i < width; i++) y[i] = expf(y[i] - top), total += y[i];
    for (int i = 0; i < width; i++) y[i] /= total;
  }
}
int main(void) {
  int tokens = scaled(512, 1), width = opaque(768);
  float *gain = floats(width), *bias = floats(width), *in = floats(tokens * width), *out = floats(tokens * width);
  TIME(25, normalise(tokens, width, gain, bias, in, out), out, tokens * width);
}
