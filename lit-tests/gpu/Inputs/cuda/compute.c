// Arithmetic as the PTX manual has it, also where C or x86 would give something else: shifts and
// conversions saturate, division by zero does not trap, and a float's NaN loses its payload.
#include "ptx.h"

#include <math.h>
#include <string.h>

#define GIVE(value)                                                                                \
  do {                                                                                             \
    EACH_LANE result[lane] = (value);                                                              \
    return;                                                                                        \
  } while (0)
#define A a[lane]
#define B b[lane]
#define C c[lane]

static _Noreturn void unknown(const struct instruction *at) {
  fault("line %d of the PTX: cannot execute this form of the instruction", at->line);
}

static uint64_t low_bits(uint64_t count) {
  return count >= 64 ? ~0ull : (1ull << count) - 1;
}

static uint64_t at_most(uint64_t value, uint64_t most) {
  return value < most ? value : most;
}

static bool is_less(uint64_t a, uint64_t b, bool is_signed) {
  return is_signed ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t high_product(uint64_t a, uint64_t b, struct type type) {
  return type.kind == 's' ? (uint64_t)((__int128)(int64_t)a * (int64_t)b >> type.bits)
                          : (uint64_t)((unsigned __int128)a * b >> type.bits);
}

static uint64_t quotient(uint64_t a, uint64_t b, bool is_signed) {
  if (!b || !is_signed)
    return b ? a / b : ~0ull;
  return b == ~0ull ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t extract_field(uint64_t value, uint64_t first, uint64_t length, struct type type) {
  uint64_t bits = (uint64_t)type.bits, kept = first < bits ? at_most(length, bits - first) : 0;
  bool sign = type.kind == 's' && length && value >> at_most(first + length - 1, bits - 1) & 1;
  return (value >> (first & 63) & low_bits(kept)) | (sign ? ~low_bits(kept) : 0);
}

static uint64_t insert_field(uint64_t field, uint64_t into, uint64_t first, uint64_t length) {
  uint64_t mask = first < 64 ? low_bits(length) << first : 0;
  return (into & ~mask) | (field << (first & 63) & mask);
}

static uint64_t permute_bytes(uint64_t bytes, uint64_t selector) {
  uint64_t result = 0;
  for (int i = 0; i < 4; i++, selector >>= 4) {
    uint64_t byte = bytes >> 8 * (selector & 7) & 255;
    result |= (selector & 8 ? byte >> 7 ? 255 : 0 : byte) << 8 * i;
  }
  return result;
}

static uint64_t funnel(const struct instruction *at, uint64_t pair, uint64_t count) {
  count = has(at, MOD_clamp) ? at_most(count, 32) : count & 31;
  return has(at, MOD_l) ? pair << count >> 32 : pair >> count;
}

static void add_with_carry(const struct instruction *at, const lanes a, const lanes b, lanes carry,
                           uint32_t mask, lanes result) {
  bool adds = at->opcode == OP_add || at->opcode == OP_addc;
  uint64_t all = low_bits((uint64_t)at->type.bits);
  EACH_LANE {
    __int128 in = at->opcode == OP_addc || at->opcode == OP_subc ? carry[lane] & 1 : 0;
    __int128 sum = adds ? (A & all) + in + (B & all) : (A & all) - in - (B & all);
    result[lane] = (uint64_t)sum;
    if (has(at, MOD_cc) && mask >> lane & 1)
      carry[lane] = (uint64_t)(sum >> at->type.bits) & 1;
  }
}

static void compute_integers(const struct instruction *at, lanes *registers, uint32_t mask,
                             uint64_t *restrict result) {
  struct type type = at->type;
  bool is_signed = type.kind == 's';
  uint64_t bits = (uint64_t)type.bits;
  const uint64_t *a = registers[at->operands[1]], *b = registers[at->operands[2]];
  const uint64_t *c = registers[at->operands[3]], *d = registers[at->operands[4]], *count = b;
  if (has(at, MOD_cc) || at->opcode == OP_addc || at->opcode == OP_subc) {
    if (at->opcode == OP_mad)
      unknown(at);
    add_with_carry(at, a, b, registers[CARRY], mask, result);
    return;
  }
  switch (at->opcode) { // the upper bits do not matter to these
  case OP_add:
    GIVE(A + B);
  case OP_sub:
    GIVE(A - B);
  case OP_neg:
    GIVE(-A);
  case OP_and:
    GIVE(A & B);
  case OP_or:
    GIVE(A | B);
  case OP_xor:
    GIVE(A ^ B);
  case OP_not:
    GIVE(~A);
  case OP_shl:
    GIVE((uint32_t)B < bits ? A << (B & 63) : 0);
  default:
    break;
  }
  lanes first, second;
  EACH_LANE {
    first[lane] = extend(A, type);
    second[lane] = extend(B, type);
  }
  a = first;
  b = second;
  switch (at->opcode) {
  case OP_mul:
  case OP_mad: // a product's absent third operand is ZERO
    if (has(at, MOD_hi))
      GIVE(high_product(A, B, type) + C);
    GIVE(A * B + C);
  case OP_div:
    GIVE(quotient(A, B, is_signed));
  case OP_rem:
    GIVE(B ? A - B * quotient(A, B, is_signed) : ~0ull);
  case OP_abs:
    GIVE((int64_t)A < 0 ? -A : A);
  case OP_min:
    GIVE(is_less(A, B, is_signed) ? A : B);
  case OP_max:
    GIVE(is_less(A, B, is_signed) ? B : A);
  case OP_shr:
    if (is_signed)
      GIVE((uint64_t)((int64_t)A >> at_most((uint32_t)count[lane], 63)));
    GIVE((uint32_t)count[lane] < bits ? A >> (count[lane] & 63) : 0);
  case OP_setp:
    GIVE(!!((A == B ? EQUAL : is_less(A, B, is_signed) ? LESS : GREATER) & at->outcomes));
  case OP_popc:
    GIVE((uint64_t)__builtin_popcountll(A));
  case OP_clz:
    GIVE(A ? (uint64_t)__builtin_clzll(A) + bits - 64 : bits);
  case OP_brev:
    GIVE(__builtin_bitreverse64(A) >> (64 - bits));
  case OP_bfe:
    GIVE(extract_field(A, B & 255, C & 255, type));
  case OP_bfi:
    GIVE(insert_field(A, B, C & 255, d[lane] & 255));
  case OP_prmt:
    GIVE(permute_bytes(B << 32 | A, C));
  case OP_shf:
    GIVE(funnel(at, B << 32 | A, (uint32_t)C));
  default:
    unknown(at);
  }
}

static float to_float(uint64_t word) {
  float value;
  memcpy(&value, &(uint32_t){(uint32_t)word}, sizeof value);
  return value;
}

static double to_double(uint64_t word) {
  double value;
  memcpy(&value, &word, sizeof value);
  return value;
}

static uint64_t from_float(float value) {
  uint32_t word;
  memcpy(&word, &value, sizeof word);
  return isnan(value) ? INT32_MAX : word;
}

static uint64_t from_double(double value) {
  uint64_t word;
  memcpy(&word, &value, sizeof word);
  return word;
}

// Of two zeros, the negative one is the less.
#define PICK(a, b, takes_less)                                                                     \
  (isnan(a) ? (b) : isnan(b) || ((a) == (b) ? !!signbit(a) : (a) < (b)) == (takes_less) ? (a) : (b))

// What is only approximate on a card is rounded correctly here.
#define DEFINE_REALS(real, suffix)                                                                 \
  static void compute_##real##s(const struct instruction *at, lanes *registers,                    \
                                uint64_t *restrict result) {                                       \
    const uint64_t *first = registers[at->operands[1]], *second = registers[at->operands[2]];      \
    const uint64_t *third = registers[at->operands[3]], sign = 1ull << (at->type.bits - 1);        \
    real a[WARP], b[WARP];                                                                         \
    EACH_LANE {                                                                                    \
      A = to_##real(first[lane]);                                                                  \
      B = to_##real(second[lane]);                                                                 \
    }                                                                                              \
    switch (at->opcode) {                                                                          \
    case OP_add:                                                                                   \
      GIVE(from_##real(A + B));                                                                    \
    case OP_sub:                                                                                   \
      GIVE(from_##real(A - B));                                                                    \
    case OP_mul:                                                                                   \
      GIVE(from_##real((A) * (B)));                                                                \
    case OP_div:                                                                                   \
      GIVE(from_##real(A / B));                                                                    \
    case OP_fma:                                                                                   \
      GIVE(from_##real(fma##suffix(A, B, to_##real(third[lane]))));                                \
    case OP_rcp:                                                                                   \
      GIVE(from_##real(1 / A));                                                                    \
    case OP_sqrt:                                                                                  \
      GIVE(from_##real(sqrt##suffix(A)));                                                          \
    case OP_rsqrt:                                                                                 \
      GIVE(from_##real((real)(1 / sqrt(A))));                                                      \
    case OP_sin:                                                                                   \
      GIVE(from_##real(sin##suffix(A)));                                                           \
    case OP_cos:                                                                                   \
      GIVE(from_##real(cos##suffix(A)));                                                           \
    case OP_ex2:                                                                                   \
      GIVE(from_##real(exp2##suffix(A)));                                                          \
    case OP_lg2:                                                                                   \
      GIVE(from_##real(log2##suffix(A)));                                                          \
    case OP_min:                                                                                   \
    case OP_max:                                                                                   \
      GIVE(from_##real(PICK(A, B, at->opcode == OP_min)));                                         \
    case OP_abs:                                                                                   \
      GIVE(first[lane] & ~sign);                                                                   \
    case OP_neg:                                                                                   \
      GIVE(first[lane] ^ sign);                                                                    \
    case OP_copysign:                                                                              \
      GIVE((first[lane] & sign) | (second[lane] & ~sign));                                         \
    case OP_setp:                                                                                  \
      GIVE(!!((A < B ? LESS : A == B ? EQUAL : A > B ? GREATER : UNORDERED) & at->outcomes));      \
    default:                                                                                       \
      unknown(at);                                                                                 \
    }                                                                                              \
  }
DEFINE_REALS(float, f)
DEFINE_REALS(double, )

static uint64_t saturate(const struct instruction *at, double value) {
  int bits = at->type.bits, is_signed = at->type.kind == 's';
  uint64_t most = low_bits((uint64_t)(bits - is_signed)), least = is_signed ? ~most : 0;
  if (isnan(value))
    return bits == 64 || at->source.bits == 64 ? extend(1ull << (bits - 1), at->type) : 0;
  if (value >= (double)most || value <= (double)(int64_t)least)
    return value > 0 ? most : least;
  return is_signed ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static uint64_t convert_real(const struct instruction *at, uint64_t word) {
  double value = at->source.bits == 32 ? to_float(word) : to_double(word);
  value = has(at, MOD_rni)   ? rint(value)
          : has(at, MOD_rzi) ? trunc(value)
          : has(at, MOD_rmi) ? floor(value)
          : has(at, MOD_rpi) ? ceil(value)
                             : value;
  return at->type.kind != 'f'  ? saturate(at, value)
         : at->type.bits == 32 ? from_float((float)value)
                               : from_double(value);
}

static void convert(const struct instruction *at, const lanes a, uint64_t *restrict result) {
  struct type from = at->source, to = at->type;
  if ((from.kind == 'f' && from.bits < 32) || (to.kind == 'f' && to.bits < 32))
    unknown(at);
  if (from.kind == 'f')
    GIVE(convert_real(at, A));
  if (to.kind != 'f')
    GIVE(extend(extend(A, from), to));
  if (to.bits == 32)
    GIVE(from_float(from.kind == 's' ? (float)(int64_t)extend(A, from) : (float)extend(A, from)));
  GIVE(from_double(from.kind == 's' ? (double)(int64_t)extend(A, from) : (double)extend(A, from)));
}

static void pack(const struct instruction *at, lanes *registers, uint64_t *restrict result) {
  struct type part = {'b', at->type.bits / at->list_length};
  EACH_LANE result[lane] = 0;
  for (int i = 0; i < at->list_length; i++)
    EACH_LANE result[lane] |= extend(registers[at->operands[1 + i]][lane], part) << i * part.bits;
}

static void evaluate(const struct instruction *at, lanes *registers, uint32_t mask,
                     uint64_t *restrict result) {
  const uint64_t *a = registers[at->operands[1]], *b = registers[at->operands[2]];
  const uint64_t *c = registers[at->operands[3]];
  if (at->opcode == OP_mov && !at->list_length)
    GIVE(A);
  if (at->opcode == OP_selp)
    GIVE(C & 1 ? A : B);
  if (at->opcode == OP_cvta) {
    uint64_t shift = has(at, MOD_to) ? -memory_window(at->space) : memory_window(at->space);
    GIVE(A + shift);
  }
  if (at->opcode == OP_mov)
    pack(at, registers, result);
  else if (at->opcode == OP_cvt)
    convert(at, a, result);
  else if (at->type.kind != 'f')
    compute_integers(at, registers, mask, result);
  else if (at->type.bits == 32)
    compute_floats(at, registers, result);
  else if (at->type.bits == 64)
    compute_doubles(at, registers, result);
  else
    unknown(at);
}

static void assign(uint64_t *restrict to, const lanes from, int shift, uint32_t mask) {
  if (mask == UINT32_MAX)
    EACH_LANE to[lane] = from[lane] >> shift;
  else
    EACH_LANE to[lane] = mask >> lane & 1 ? from[lane] >> shift : to[lane];
}

void compute(const struct instruction *at, lanes *registers, uint32_t mask) {
  lanes result;
  if (at->opcode == OP_mov && at->list_length && at->list == 0) {
    memcpy(result, registers[at->operands[at->list_length]], sizeof result);
    for (int i = 0; i < at->list_length; i++)
      assign(registers[at->operands[i]], result, i * at->type.bits / at->list_length, mask);
    return;
  }
  evaluate(at, registers, mask, result);
  assign(registers[at->operands[0]], result, 0, mask);
}

uint64_t compute_update(const struct instruction *at, uint64_t old, uint64_t value) {
  bool keeps = is_less(extend(old, at->type), extend(value, at->type), at->type.kind == 's');
  switch (at->type.kind == 'f' ? OP_COUNT : at->update) {
  case OP_add:
    return old + value;
  case OP_and:
    return old & value;
  case OP_or:
    return old | value;
  case OP_xor:
    return old ^ value;
  case OP_min:
    return keeps ? old : value;
  case OP_max:
    return keeps ? value : old;
  default:
    unknown(at);
  }
}
