/* A cascade of second-order filters on each channel of interleaved audio. */
#include "../speed.h"
typedef struct { float b0, b1, b2, a1, a2, z1, z2; } Biquad;
static inline float filter(Biquad *f, float x) {
  float y = f->b0 * x + f->z1;
  f->z1 = f->b1 * x - f->a1 * y + f->z2;
  f->z2 = f->b2 * x - f->a2 * y;
  return y;
}
KERNEL void process(int frames, int channels, Biquad (*bands)[3], const float *in, float *out) {
  PARALLEL
  for (int c = 0; c < channels; c++)
    for (int t = 0; t < frames; t++) {
      float x = in[t * channels + c];
      for (int b = 0; b < 3; b++) x = filter(&bands[c][b], x);
      out[t * channels + c] = x;
    }
}
int main(void) {
  int frames = scaled(2048, 1), channels = opaque(64);
  Biquad (*bands)[3] = malloc(channels * sizeof *bands);
  for (int i = 0; i < 3 * channels; i++) bands[i / 3][i % 3] = (Biquad){0.3f, 0.2f, 0.1f, -0.4f * noise(i), 0.2f};
  float *in = floats(frames * channels), *out = floats(frames * channels);
  TIME(100, process(frames, channels, bands, in, out), out, frames * channels);
}
