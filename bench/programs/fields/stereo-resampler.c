/* Resamples 16-bit stereo by a polyphase filter in fixed point, and saturates. */
#include "../speed.h"
enum { PHASES = 32 };
KERNEL void resample(int frames, int taps, uint32_t step, const int16_t *bank, const int16_t *in, int16_t *out) {
  PARALLEL
  for (int i = 0; i < frames; i++) {
    uint64_t position = (uint64_t)i * step;
    const int16_t *x = in + 2 * (position >> 16), *h = bank + (position >> 11 & (PHASES - 1)) * taps;
    int left = 1 << 14, right = 1 << 14;
    for (int k = 0; k < taps; k++) left += h[k] * x[2 * k], right += h[k] * x[2 * k + 1];
    left >>= 15, right >>= 15;
    out[2 * i] = left > 32767 ? 32767 : left < -32768 ? -32768 : left;
    out[2 * i + 1] = right > 32767 ? 32767 : right < -32768 ? -32768 : right;
  }
}
int main(void) {
  int frames = scaled(200000, 1), taps = opaque(32);
  int16_t *bank = malloc(PHASES * taps * 2), *in = malloc((frames + taps) * 4), *out = malloc(frames * 4);
  for (int i = 0; i < PHASES * taps; i++) bank[i] = draw(3000) - 1000;
  for (int i = 0; i < 2 * (frames + taps); i++) in[i] = draw(60000) - 30000;
  TIME(30, resample(frames, taps, opaque(60211), bank, in, out), out, 2 * frames);
}
