/* A curve chosen by an argument. The one in use is cheap; others call the maths library. */
#include "../speed.h"
enum curve { SIGMOID, LEAKY, TANH, LINEAR };
static float apply(enum curve curve, float x) {
  switch (curve) {
  case SIGMOID: return 1 / (1 + expf(-x));
  case LEAKY: return x > 1 ? x : 0.1f * x;
  case TANH: return tanhf(x);
  default: return x;
  }
}
KERNEL void activate(int n, enum curve curve, float *out, const float *in) {
  PARALLEL
  for (int i = 0; i < n; i++) out[i] = apply(curve, in[i]);
}
int main(void) {
  int n = scaled(700000, 1);
  float *in = floats(n), *out = floats(n);
  TIME(400, activate(n, (enum curve)opaque(LEAKY), out, in), out, n);
}
