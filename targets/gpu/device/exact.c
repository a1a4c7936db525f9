// The exact functions of math.h that are not one instruction on every GPU, with glibc's results.
//
// This file is compiled to bitcode for WIDTH 32 and 64, and inlined into kernels. It may use only
// what every target does exactly: integers, + - * /, comparisons, and maths.c's native functions.
#include <stdbool.h>
#include <stdint.h>

#if WIDTH == 32
typedef float real;
typedef float _Complex pair;
typedef uint32_t word;
enum { FRACTION_BITS = 23, BIAS = 127 };
#define EXPORT(name) __stencil_exact_##name##f
#define BUILTIN(name) __builtin_##name##f
#define COMPLEX_PRODUCT __mulsc3
#else
typedef double real;
typedef double _Complex pair;
typedef uint64_t word;
enum { FRACTION_BITS = 52, BIAS = 1023 };
#define EXPORT(name) __stencil_exact_##name
#define BUILTIN(name) __builtin_##name
#define COMPLEX_PRODUCT __muldc3
#endif

#define SIGN ((word)1 << (8 * sizeof(word) - 1))
#define HIDDEN_BIT ((word)1 << FRACTION_BITS)
#define INFINITE (SIGN - HIDDEN_BIT)

// What the host gives where C leaves the result open. They come from `struct arch`.
extern const int64_t __stencil_long_below, __stencil_long_above, __stencil_long_of_nan,
    __stencil_ilogb_of_zero, __stencil_ilogb_of_nan;

union number {
  real value;
  word bits;
};

static word bits_of(real x) {
  return (union number){.value = x}.bits;
}

static real from_bits(word bits) {
  return (union number){.bits = bits}.value;
}

static word magnitude_of(real x) {
  return bits_of(x) & ~SIGN;
}

static real with_sign_of(real x, word magnitude) {
  return from_bits(magnitude | (bits_of(x) & SIGN));
}

static bool is_nan(real x) {
  return magnitude_of(x) > INFINITE;
}

static bool is_finite(real x) {
  return magnitude_of(x) < INFINITE;
}

// For an exponent of a normal number.
static real power_of_two(int exponent) {
  return from_bits((word)(exponent + BIAS) << FRACTION_BITS);
}

// A finite magnitude that is not zero, as significand * 2^(exponent - FRACTION_BITS), where the
// significand's highest bit is HIDDEN_BIT.
static word split(real x, int *exponent) {
  word bits = magnitude_of(x);
  if (bits >= HIDDEN_BIT) {
    *exponent = (int)(bits >> FRACTION_BITS) - BIAS;
    return (bits & (HIDDEN_BIT - 1)) | HIDDEN_BIT;
  }
  int shift = __builtin_clzg(bits) - __builtin_clzg(HIDDEN_BIT);
  *exponent = 1 - BIAS - shift;
  return bits << shift;
}

static real unit_or_zero(real x) {
  return BUILTIN(copysign)(magnitude_of(x) == INFINITE ? 1 : 0, x);
}

static bool is_infinite(real x, real y) {
  return magnitude_of(x) == INFINITE || magnitude_of(y) == INFINITE;
}

// One part of a factor, as Annex G of the C standard scales it to recover an infinity.
static real recovered(real part, real other) {
  return is_infinite(part, other) || is_nan(part) ? unit_or_zero(part) : part;
}

// (a + bi)(c + di). Clang multiplies in line, and calls this only where both parts come out as NaN.
pair COMPLEX_PRODUCT(real a, real b, real c, real d) {
  real ac = a * c, bd = b * d, ad = a * d, bc = b * c, x = ac - bd, y = ad + bc;
  if (!is_nan(x) || !is_nan(y) ||
      !(is_infinite(a, b) || is_infinite(c, d) || is_infinite(ac, bd) || is_infinite(ad, bc)))
    return __builtin_complex(x, y);
  real p = recovered(a, b), q = recovered(b, a), r = recovered(c, d), s = recovered(d, c);
  real infinity = from_bits(INFINITE);
  return __builtin_complex(infinity * (p * r - q * s), infinity * (p * s + q * r));
}

real EXPORT(round)(real x) {
  real whole = BUILTIN(trunc)(x);
  return BUILTIN(fabs)(x - whole) >= (real)0.5 ? whole + BUILTIN(copysign)(1, x) : whole;
}

static int64_t to_long(real whole) {
  if (BUILTIN(fabs)(whole) < (real)0x1p63)
    return (int64_t)whole;
  return is_nan(whole) ? __stencil_long_of_nan
         : whole < 0   ? __stencil_long_below
                       : __stencil_long_above;
}

int64_t EXPORT(lrint)(real x) {
  return to_long(BUILTIN(rint)(x));
}

int64_t EXPORT(lround)(real x) {
  return to_long(EXPORT(round)(x));
}

real EXPORT(fmin)(real x, real y) {
  return x != x || y < x ? y : x;
}

real EXPORT(fmax)(real x, real y) {
  return x != x || y > x ? y : x;
}

// These order -0 below +0. Equal numbers have equal bits otherwise.
real EXPORT(fminimum_num)(real x, real y) {
  return x == y ? from_bits(bits_of(x) | bits_of(y)) : EXPORT(fmin)(x, y);
}

real EXPORT(fmaximum_num)(real x, real y) {
  return x == y ? from_bits(bits_of(x) & bits_of(y)) : EXPORT(fmax)(x, y);
}

real EXPORT(fminimum)(real x, real y) {
  return is_nan(x) || is_nan(y) ? x + y : EXPORT(fminimum_num)(x, y);
}

real EXPORT(fmaximum)(real x, real y) {
  return is_nan(x) || is_nan(y) ? x + y : EXPORT(fmaximum_num)(x, y);
}

real EXPORT(fdim)(real x, real y) {
  return x <= y ? 0 : x - y;
}

// Only the last multiplication may round, so a step downwards stops a whole significand short of
// the subnormals. Three steps span the range.
real EXPORT(ldexp)(real x, int exponent) {
  enum { LEAST = 1 - BIAS, DOWN = LEAST + FRACTION_BITS + 1 };
  for (int i = 0; i < 2; i++) {
    int step = exponent > BIAS ? BIAS : exponent < LEAST ? DOWN : 0;
    x *= power_of_two(step);
    exponent -= step;
  }
  return x * power_of_two(exponent > BIAS ? BIAS : exponent < LEAST ? LEAST : exponent);
}

real EXPORT(scalbln)(real x, int64_t exponent) {
  enum { FAR = 4 * BIAS };
  return EXPORT(ldexp)(x, exponent > FAR ? FAR : exponent < -FAR ? -FAR : (int)exponent);
}

real EXPORT(frexp)(real x, int *exponent) {
  *exponent = 0;
  if (x == 0 || !is_finite(x))
    return x;
  word fraction = split(x, exponent) - HIDDEN_BIT;
  ++*exponent;
  return with_sign_of(x, bits_of((real)0.5) | fraction);
}

int EXPORT(ilogb)(real x) {
  if (x == 0 || is_nan(x))
    return (int)(x == 0 ? __stencil_ilogb_of_zero : __stencil_ilogb_of_nan);
  if (!is_finite(x))
    return INT32_MAX;
  int exponent;
  split(x, &exponent);
  return exponent;
}

real EXPORT(logb)(real x) {
  if (x == 0)
    return from_bits(SIGN | INFINITE);
  return is_finite(x) ? (real)EXPORT(ilogb)(x) : x * x;
}

real EXPORT(modf)(real x, real *whole) {
  real truncated = BUILTIN(trunc)(x);
  *whole = truncated;
  return with_sign_of(x, x == truncated ? 0 : magnitude_of(x - truncated));
}

real EXPORT(nextafter)(real x, real y) {
  if (is_nan(x) || is_nan(y))
    return x + y;
  if (x == y)
    return y;
  if (x == 0)
    return with_sign_of(y, 1);
  return from_bits((x < y) == (x > 0) ? bits_of(x) + 1 : bits_of(x) - 1);
}

static bool has_remainder(real x, real y) {
  return is_finite(x) && !is_nan(y) && y != 0;
}

// |x| modulo |y| by long division, one bit at a time. `quotient` gets the quotient's low bits.
static real divide(real x, real y, unsigned *quotient) {
  *quotient = 0;
  if (magnitude_of(x) < magnitude_of(y))
    return BUILTIN(fabs)(x);
  int x_exponent, y_exponent;
  word rest = split(x, &x_exponent), divisor = split(y, &y_exponent);
  for (;; x_exponent--, rest *= 2) {
    bool fits = rest >= divisor;
    rest -= fits ? divisor : 0;
    *quotient = 2 * *quotient + fits;
    if (x_exponent == y_exponent)
      return EXPORT(ldexp)((real)rest, y_exponent - FRACTION_BITS);
  }
}

real EXPORT(fmod)(real x, real y) {
  unsigned quotient;
  return has_remainder(x, y) ? with_sign_of(x, bits_of(divide(x, y, &quotient))) : BUILTIN(nan)("");
}

// glibc takes three bits of the quotient and then rounds it, so it can give 8.
real EXPORT(remquo)(real x, real y, int *low_bits) {
  if (!has_remainder(x, y))
    return BUILTIN(nan)("");
  unsigned quotient;
  real rest = divide(x, y, &quotient), short_by = BUILTIN(fabs)(y) - rest;
  int rounded = (int)(quotient % 8);
  if (rest > short_by || (rest == short_by && rounded % 2 != 0)) {
    rest = -short_by;
    rounded++;
  }
  *low_bits = (bits_of(x) ^ bits_of(y)) & SIGN ? -rounded : rounded;
  return from_bits(bits_of(rest) ^ (bits_of(x) & SIGN));
}

real EXPORT(remainder)(real x, real y) {
  int low_bits;
  return EXPORT(remquo)(x, y, &low_bits);
}

// `classes` is the mask of llvm.is.fpclass. From bit 0: signalling and quiet NaN; negative
// infinite, normal, subnormal and zero; positive zero, subnormal, normal and infinite.
static bool in_classes(bool negative, word magnitude, word least_normal, word infinite,
                       int classes) {
  int rank = (magnitude > 0) + (magnitude >= least_normal) + (magnitude == infinite);
  int bit = negative ? 5 - rank : 6 + rank;
  if (magnitude > infinite)
    bit = (magnitude & least_normal / 2) != 0;
  return classes >> bit & 1;
}

bool EXPORT(has_class)(real x, int classes) {
  return in_classes(bits_of(x) & SIGN, magnitude_of(x), HIDDEN_BIT, INFINITE, classes);
}

// Halves are passed as their bits.
enum { HALF_FRACTION_BITS = 10, HALF_BIAS = 15 };
enum { HALF_SIGN = 0x8000, HALF_NAN = 0x7e00, HALF_INFINITE = 0x7c00, HALF_LEAST_NORMAL = 0x400 };
enum { EXTRA_BITS = FRACTION_BITS - HALF_FRACTION_BITS };
#define REBIAS ((word)(BIAS - HALF_BIAS) << FRACTION_BITS)

bool EXPORT(half_has_class)(unsigned half, int classes) {
  return in_classes(half & HALF_SIGN, half % HALF_SIGN, HALF_LEAST_NORMAL, HALF_INFINITE, classes);
}

real EXPORT(from_half)(unsigned half) {
  unsigned magnitude = half % HALF_SIGN;
  word bits = (word)magnitude << EXTRA_BITS;
  if (magnitude < HALF_LEAST_NORMAL)
    bits = bits_of((real)magnitude * (real)0x1p-24);
  else
    bits = magnitude < HALF_INFINITE ? bits + REBIAS : bits | INFINITE;
  return from_bits(half & HALF_SIGN ? bits | SIGN : bits);
}

unsigned EXPORT(to_half)(real x) {
  unsigned sign = bits_of(x) & SIGN ? HALF_SIGN : 0;
  real magnitude = BUILTIN(fabs)(x);
  if (!(magnitude < 0x10000))
    return sign | (is_nan(x) ? HALF_NAN : HALF_INFINITE);
  if (magnitude < (real)0x1p-14)
    return sign | (unsigned)BUILTIN(rint)(magnitude * (real)0x1p24);
  // Round to even. A carry out of the fraction raises the exponent, up to infinity.
  word bits = bits_of(magnitude) - REBIAS;
  bits += ((word)1 << (EXTRA_BITS - 1)) - 1 + (bits >> EXTRA_BITS & 1);
  return sign | (unsigned)(bits >> EXTRA_BITS);
}
