/* American puts on binomial trees: each option rolls a local array back to its root. */
#include "../speed.h"
enum { MOST_STEPS = 512 };
KERNEL void price(int options, int steps, const double *spot, const double *strike, double up, double p, double *result) {
  PARALLEL
  for (int o = 0; o < options; o++) {
    double value[MOST_STEPS + 1], asset[MOST_STEPS + 1];
    asset[0] = spot[o] * pow(up, -steps);
    for (int j = 1; j <= steps; j++) asset[j] = asset[j - 1] * up * up;
    for (int j = 0; j <= steps; j++) value[j] = strike[o] > asset[j] ? strike[o] - asset[j] : 0;
    for (int i = steps - 1; i >= 0; i--)
      for (int j = 0; j <= i; j++) {
        asset[j] *= up;
        double hold = 0.9999 * (p * value[j + 1] + (1 - p) * value[j]), exercise = strike[o] - asset[j];
        value[j] = hold > exercise ? hold : exercise;
      }
    result[o] = value[0];
  }
}
int main(void) {
  int options = scaled(1500, 1);
  double *spot = doubles(options), *strike = doubles(options + 1) + 1, *result = doubles(options);
  TIME(1, price(options, opaque(400), spot, strike, 1.01, 0.5, result), result, options);
}
