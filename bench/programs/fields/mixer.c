/* Mixes interleaved channels down through a matrix of gains, and meters the peak. */
#include "../speed.h"
KERNEL float mix(int frames, int inputs, int outputs, const float *gain, const float *in, float *out) {
  float peak = 0;
#pragma stencil
#pragma omp parallel for reduction(max : peak)
  for (int t = 0; t < frames; t++)
    for (int o = 0; o < outputs; o++) {
      float sum = 0;
      for (int i = 0; i < inputs; i++) sum += gain[o * inputs + i] * in[t * inputs + i];
      out[t * outputs + o] = sum;
      if (fabsf(sum) > peak) peak = fabsf(sum);
    }
  return peak;
}
int main(void) {
  int frames = scaled(96000, 1);
  float *gain = floats(12), *in = floats(6 * frames), *out = floats(2 * frames);
  TIME(80, out[0] = mix(frames, opaque(6), opaque(2), gain, in, out), out, 2 * frames);
}
