// Runs the kernel that same_bits.py makes on an OpenCL device and on the host, and compares:
//
//   run-kernel IMAGE.spv HOST.so ULPS TYPE:NAME...
//
// Each item reads three operands and writes one 8-byte slot for each NAME.
#include "device.h"

#include <dlfcn.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { ITEMS = 1 << 16, GROUP = 64, OPERANDS = 3 };

struct operand {
  uint64_t integer;
  double real64;
  float real32;
  uint16_t real16;
};

static struct operand operands[ITEMS][OPERANDS];
static uint32_t item;

// The host's build of the kernel calls these.
uint32_t group_id(void) __asm__("stencil.group_id");
uint32_t local_id(void) __asm__("stencil.local_id");

uint32_t group_id(void) {
  return item / GROUP;
}

uint32_t local_id(void) {
  return item % GROUP;
}

static uint64_t random_bits(void) {
  static uint64_t state;
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

static uint64_t random_integer(void) {
  uint64_t bits = random_bits(), shift = random_bits() % 64;
  switch (random_bits() % 5) {
  case 0:
    return (UINT64_C(1) << shift) + bits % 3 - 1;
  case 1:
    return (uint64_t)((int64_t)bits >> shift);
  case 2:
    return bits % 4400 - 2200;
  case 3:
    return bits % 9 - 4;
  default:
    return bits;
  }
}

// Special values, ties, and magnitudes from subnormal to huge. No NaN is signalling.
static double random_real(int digits, int max_exponent) {
  double greatest = ldexp(1 - ldexp(1, -digits), max_exponent);
  double least = ldexp(1, 3 - max_exponent - digits), normal = ldexp(1, 2 - max_exponent);
  double below_half = 0.5 - ldexp(1, -digits - 1), last_odd = ldexp(1, digits - 1) + 1;
  const double special[] = {0,      1,          2,        INFINITY, NAN,    greatest, least,
                            normal, below_half, last_odd, 0x1p31,   0x1p63, 65520,    0x1p-25};
  double sign = random_bits() % 2 ? -1 : 1, fraction = (double)(random_bits() >> 11) * 0x1p-53;
  uint64_t bits = random_bits();
  switch (random_bits() % 6) {
  case 0:
    return sign * special[bits % (sizeof special / sizeof *special)];
  case 1:
    return sign * (double)(bits % 80) / 4;
  case 2:
    return sign *
           ldexp(fraction, (int)(bits % (2 * max_exponent + digits)) - max_exponent - digits);
  case 3:
    return sign * fraction * 4 * normal;
  case 4: // at or beside a tie between two halves
    return sign * ldexp((double)(bits % 4096) + ldexp(round(2 * fraction) - 1, 12 - digits),
                        (int)(random_bits() % 36) - 30);
  default:
    return sign * ldexp(fraction, (int)(bits % 12) - 4);
  }
}

// The first operand takes every half in turn.
static void choose_operands(void) {
  for (int i = 0; i < ITEMS; i++)
    for (int j = 0; j < OPERANDS; j++)
      operands[i][j] = (struct operand){random_integer(), random_real(DBL_MANT_DIG, DBL_MAX_EXP),
                                        (float)random_real(FLT_MANT_DIG, FLT_MAX_EXP),
                                        j ? (uint16_t)random_bits() : (uint16_t)i};
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

// One NaN is as good as another. The bits that pad an integer to whole bytes do not count.
static bool agree(const char *type, uint64_t a, uint64_t b, uint64_t ulps) {
  if (*type == 'i')
    return (a ^ b) << (64 - strtoul(type + 1, NULL, 10)) == 0;
  int width = starts_with(type, "double") ? 64 : starts_with(type, "float") ? 32 : 16;
  uint64_t sign = UINT64_C(1) << (width - 1);
  uint64_t infinite = width == 64 ? 0x7ff0000000000000 : width == 32 ? 0x7f800000 : 0x7c00;
  if (a % sign > infinite || b % sign > infinite)
    return a % sign > infinite && b % sign > infinite;
  if (ulps && (a ^ b) & sign)
    return a % sign + b % sign <= ulps;
  return (a > b ? a - b : b - a) <= ulps;
}

static void report(const char *function, uint64_t host, uint64_t device) {
  fprintf(stderr, "%s gives %#" PRIx64 " on the host and %#" PRIx64 " on the device, for\n",
          function, host, device);
  for (const struct operand *at = operands[item]; at < operands[item] + OPERANDS; at++)
    fprintf(stderr, "  integer %#" PRIx64 ", double %a, float %a, half %#x\n", at->integer,
            at->real64, at->real32, at->real16);
}

int main(int argc, char **argv) {
  require(argc > 4, "usage: run-kernel IMAGE.spv HOST.so ULPS TYPE:NAME...");
  char **functions = argv + 4;
  size_t count = (size_t)argc - 4, size = ITEMS * count * sizeof(uint64_t);
  uint64_t ulps = strtoul(argv[3], NULL, 10), *host = calloc(size, 1), *device = calloc(size, 1);
  void *library = dlopen(argv[2], RTLD_NOW);
  require(library && host && device, "cannot load the host's kernel");
  void (*kernel)(void *out, void *in) = (void (*)(void *, void *))dlsym(library, "kernel");

  choose_operands();
  for (item = 0; item < ITEMS; item++)
    kernel(host, operands);
  struct driver_launch launch = {{ITEMS / GROUP, 1, 1}, {GROUP, 1, 1}, .buffer_count = 2};
  run_on_device(argv[1], "kernel", launch,
                (struct array[]){{device, size}, {operands, sizeof operands}});

  int failures = 0;
  for (size_t i = 0; i < count; i++) {
    for (item = 0; item < ITEMS; item++) {
      size_t slot = item * count + i;
      if (!agree(functions[i], host[slot], device[slot], ulps)) {
        report(functions[i], host[slot], device[slot]);
        failures++;
        break;
      }
    }
  }
  printf("%zu functions, %d differ\n", count, failures);
  free(host);
  free(device);
  return failures != 0;
}
