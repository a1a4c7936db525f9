// Functions that only share their names with the library's. -DOWN_round defines round and roundf.
// clang takes most for free of side effects, so only j0 has one.
#include "harness.h"

#define BOTH(name, result)                                                                         \
  double name(double x) {                                                                          \
    return result;                                                                                 \
  }                                                                                                \
  float name##f(float x) {                                                                         \
    return result;                                                                                 \
  }

#ifdef OWN_round
BOTH(round, x / 2 + 1)
#endif
#ifdef OWN_floor
BOTH(floor, x - 1)
#endif
#ifdef OWN_exp
BOTH(exp, 1 + x / 4)
#endif
#ifdef OWN_cbrt
BOTH(cbrt, x / 3)
#endif
#ifdef OWN_j0
BOTH(j0, (remember(x > 0), 1 - x))
#endif
#ifdef OWN_abs
int abs(int x) {
  return x < 0 ? 7 : x;
}
#endif
