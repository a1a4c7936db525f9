#include "passes/describe/made_up.h"

enum { MAX_RECURSION = 300 };

struct entry {
  uint64_t point;
  int64_t value;
};

static uint64_t hash_text(uint64_t hash, const char *text) {
  while (*text)
    hash = hash_mix(hash, (unsigned char)*text++);
  return hash;
}

static int64_t made_up(const struct sample *sample, LLVMValueRef value, uint64_t hash) {
  hash = hash_mix(hash, sample->seed);
  if (sample->seed == 0)
    return 0;
  return (int64_t)(is_pointer(value) ? hash & 0x7ffffffff000 : (1 << 15) + hash % (1 << 22));
}

static uint64_t as_unsigned(int64_t value, unsigned bits) {
  return bits < 64 ? (uint64_t)value & ~(UINT64_MAX << bits) : (uint64_t)value;
}

static bool compare(LLVMIntPredicate predicate, int64_t a, int64_t b) {
  // Sign extension keeps the unsigned order too.
  bool less = predicate >= LLVMIntSGT ? a < b : (uint64_t)a < (uint64_t)b;
  switch (predicate) {
  case LLVMIntEQ:
    return a == b;
  case LLVMIntNE:
    return a != b;
  case LLVMIntULT:
  case LLVMIntSLT:
    return less;
  case LLVMIntULE:
  case LLVMIntSLE:
    return less || a == b;
  case LLVMIntUGT:
  case LLVMIntSGT:
    return !less && a != b;
  default:
    return !less;
  }
}

static bool compute_intrinsic(LLVMValueRef call, int64_t a, int64_t b, uint64_t *result) {
  static const struct {
    const char *name;
    LLVMIntPredicate picks_first;
  } choices[] = {{"llvm.smin", LLVMIntSLT},
                 {"llvm.smax", LLVMIntSGT},
                 {"llvm.umin", LLVMIntULT},
                 {"llvm.umax", LLVMIntUGT}};
  for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
    if (ir_calls(call, choices[i].name)) {
      *result = (uint64_t)(compare(choices[i].picks_first, a, b) ? a : b);
      return true;
    }
  *result = a < 0 ? -(uint64_t)a : (uint64_t)a;
  return ir_calls(call, "llvm.abs");
}

bool made_up_compute(LLVMValueRef value, const int64_t *in, uint64_t *result) {
  unsigned bits = is_integer(operand(value, 0)) ? bits_of(operand(value, 0)) : 64;
  uint64_t a = as_unsigned(in[0], bits), b = as_unsigned(in[1], bits);
  bool divides = in[1] != 0 && in[1] != -1;
  switch (opcode_of(value)) {
    // clang-format off
  case LLVMAdd: *result = a + b; break;
  case LLVMSub: *result = a - b; break;
  case LLVMMul: *result = a * b; break;
  case LLVMAnd: *result = a & b; break;
  case LLVMOr: *result = a | b; break;
  case LLVMXor: *result = a ^ b; break;
  case LLVMShl: *result = a << b % 64; break;
  case LLVMLShr: *result = a >> b % 64; break;
  case LLVMAShr: *result = (uint64_t)(in[0] >> b % 64); break;
  case LLVMUDiv: *result = b ? a / b : 0; break;
  case LLVMURem: *result = b ? a % b : 0; break;
  case LLVMSDiv: *result = divides ? (uint64_t)(in[0] / in[1]) : 0; break;
  case LLVMSRem: *result = divides ? (uint64_t)(in[0] % in[1]) : 0; break;
  case LLVMICmp: *result = compare(LLVMGetICmpPredicate(value), in[0], in[1]); break;
  case LLVMSelect: *result = (uint64_t)in[in[0] ? 1 : 2]; break;
  case LLVMZExt: *result = a; break;
  // clang-format on
  case LLVMSExt:
  case LLVMTrunc:
  case LLVMFreeze:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
    *result = (uint64_t)in[0];
    break;
  default:
    return compute_intrinsic(value, in[0], in[1], result);
  }
  return true;
}

static int64_t evaluate(struct sample *sample, LLVMValueRef value, int depth);

// The operand that a phi outside a header takes at this point, or null.
static LLVMValueRef taken_operand(struct sample *sample, LLVMValueRef phi, int depth) {
  const struct loop *loop = nest_loop_of(sample->nest, block_of(phi));
  if (!loop || block_of(phi) == loop->header)
    return NULL;
  LLVMBasicBlockRef at = flow_dominator(sample->nest->flow, block_of(phi));
  while (nest_loop_of(sample->nest, at) == loop && opcode_of(terminator_of(at)) == LLVMBr) {
    LLVMValueRef branch = terminator_of(at);
    LLVMBasicBlockRef next = LLVMGetSuccessor(
        branch, LLVMIsConditional(branch) && !evaluate(sample, LLVMGetCondition(branch), depth));
    if (next == block_of(phi))
      return ir_incoming(phi, at);
    if (next == loop->header)
      break;
    at = next;
  }
  return NULL;
}

static int64_t evaluate_anew(struct sample *sample, LLVMValueRef value, int depth) {
  if (LLVMIsAArgument(value)) {
    uint64_t index = 0;
    for (LLVMValueRef before = value; (before = LLVMGetPreviousParam(before));)
      index++;
    return made_up(sample, value, index);
  }
  if (!LLVMIsAInstruction(value))
    return made_up(sample, value, hash_text(1, ir_name(value)));
  const struct loop *loop = nest_loop_of(sample->nest, block_of(value));
  if (form_is_counter(value))
    return sample->counters[loop->depth];

  LLVMValueRef taken =
      sample->follows_branches && opcode_of(value) == LLVMPHI && depth < MAX_RECURSION
          ? taken_operand(sample, value, depth + 1)
          : NULL;
  if (taken)
    return evaluate(sample, taken, depth + 1);

  uint64_t hash = 2, result;
  if (opcode_of(value) == LLVMPHI || opcode_of(value) == LLVMAlloca || depth == MAX_RECURSION) {
    for (; loop; loop = loop->parent)
      hash = hash_mix(hash, (uint64_t)sample->counters[loop->depth]);
    return made_up(sample, value, hash);
  }
  int64_t in[3] = {0};
  for (int i = 0; i < LLVMGetNumOperands(value) - (opcode_of(value) == LLVMCall); i++) {
    int64_t part = evaluate(sample, operand(value, i), depth + 1);
    hash = hash_mix(hash, (uint64_t)part);
    if (i < 3)
      in[i] = part;
  }
  // A size over a step is a size again, though the samples of the two are alike.
  bool is_size = (opcode_of(value) == LLVMSDiv || opcode_of(value) == LLVMUDiv) &&
                 !is_small_constant(operand(value, 1)) && nest_is_invariant(sample->nest, value);
  bool known = !is_size && LLVMGetNumOperands(value) && (is_integer(value) || is_pointer(value)) &&
               made_up_compute(value, in, &result);
  return known ? (int64_t)result : made_up(sample, value, hash);
}

static int64_t evaluate(struct sample *sample, LLVMValueRef value, int depth) {
  if (is_small_constant(value))
    return constant_of(value);
  struct entry *entry = map_get(&sample->values, value);
  if (entry && (entry->point == sample->point || nest_is_invariant(sample->nest, value)))
    return entry->value;
  if (!entry)
    map_put(sample->nest->arena, &sample->values, value,
            entry = NEW(sample->nest->arena, struct entry));
  unsigned unused = is_integer(value) && bits_of(value) < 64 ? 64 - bits_of(value) : 0;
  entry->value = (int64_t)((uint64_t)evaluate_anew(sample, value, depth) << unused) >> unused;
  entry->point = sample->point;
  return entry->value;
}

void made_up_give(struct sample *sample, LLVMValueRef value, uint64_t number) {
  struct entry *entry = NEW(sample->nest->arena, struct entry);
  *entry = (struct entry){sample->point, (int64_t)number};
  map_put(sample->nest->arena, &sample->values, value, entry);
}

int64_t made_up_value(struct sample *sample, LLVMValueRef value) {
  return evaluate(sample, value, 0);
}

int64_t made_up_form(struct sample *sample, const struct form *form) {
  uint64_t sum = 0;
  for (int i = 0; i < form->count; i++) {
    const struct monomial *monomial = &form->monomials[i];
    uint64_t product = (uint64_t)monomial->coefficient;
    for (int k = 0; k < monomial->degree; k++)
      product *= (uint64_t)made_up_value(sample, monomial->invariants[k]);
    sum += product * (monomial->variable ? (uint64_t)made_up_value(sample, monomial->variable) : 1);
  }
  return (int64_t)sum;
}
