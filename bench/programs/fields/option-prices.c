/* Black and Scholes's formula over an array of structs. */
#include "../speed.h"
typedef struct { float spot, strike, rate, volatility, years; char kind; float price; } Option;
static float cumulative(float x) {
  int negative = x < 0;
  if (negative) x = -x;
  float k = 1 / (1 + 0.2316419f * x);
  float series = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  float value = 1 - 0.39894228f * expf(-0.5f * x * x) * series;
  return negative ? 1 - value : value;
}
KERNEL void price(int n, Option *options) {
  PARALLEL
  for (int i = 0; i < n; i++) {
    Option *o = &options[i];
    float spread = o->volatility * sqrtf(o->years);
    float d1 = (logf(o->spot / o->strike) + (o->rate + 0.5f * o->volatility * o->volatility) * o->years) / spread, d2 = d1 - spread;
    float discounted = o->strike * expf(-o->rate * o->years);
    if (o->kind == 'C') o->price = o->spot * cumulative(d1) - discounted * cumulative(d2);
    else o->price = discounted * cumulative(-d2) - o->spot * cumulative(-d1);
  }
}
int main(void) {
  int n = scaled(60000, 1);
  Option *options = calloc(n, sizeof *options);
  for (int i = 0; i < n; i++) {
    Option *o = &options[i];
    o->spot = 50 + draw(50), o->strike = 50 + draw(50), o->rate = 0.03f, o->volatility = 0.2 * noise(i), o->years = noise(i + 9), o->kind = "CP"[draw(2)];
  }
  TIME(25, price(n, options), options, n);
}
