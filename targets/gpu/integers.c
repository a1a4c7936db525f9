// Integer intrinsics as plain arithmetic, for any width up to 64.
#include "targets/gpu/job_builder.h"
#include "targets/gpu/lowering.h"

enum operation {
  ABS,
  PICK,
  ORDER,
  POPULATION,
  LEADING_ZEROS,
  TRAILING_ZEROS,
  SWAP_BYTES,
  REVERSE_BITS,
  FUNNEL_LEFT,
  FUNNEL_RIGHT,
  CHECKED,
  SATURATING
};

struct intrinsic {
  const char *name;
  enum operation operation;
  bool is_signed;
  int detail; // the predicate of PICK, or the opcode of CHECKED and SATURATING
};

static const struct intrinsic intrinsics[] = {
    {"llvm.abs", ABS, true, 0},
    {"llvm.smin", PICK, true, LLVMIntSLT},
    {"llvm.smax", PICK, true, LLVMIntSGT},
    {"llvm.umin", PICK, false, LLVMIntULT},
    {"llvm.umax", PICK, false, LLVMIntUGT},
    {"llvm.scmp", ORDER, true, 0},
    {"llvm.ucmp", ORDER, false, 0},
    {"llvm.ctpop", POPULATION, false, 0},
    {"llvm.ctlz", LEADING_ZEROS, false, 0},
    {"llvm.cttz", TRAILING_ZEROS, false, 0},
    {"llvm.bswap", SWAP_BYTES, false, 0},
    {"llvm.bitreverse", REVERSE_BITS, false, 0},
    {"llvm.fshl", FUNNEL_LEFT, false, 0},
    {"llvm.fshr", FUNNEL_RIGHT, false, 0},
    {"llvm.sadd.with.overflow", CHECKED, true, LLVMAdd},
    {"llvm.uadd.with.overflow", CHECKED, false, LLVMAdd},
    {"llvm.ssub.with.overflow", CHECKED, true, LLVMSub},
    {"llvm.usub.with.overflow", CHECKED, false, LLVMSub},
    {"llvm.smul.with.overflow", CHECKED, true, LLVMMul},
    {"llvm.umul.with.overflow", CHECKED, false, LLVMMul},
    {"llvm.sadd.sat", SATURATING, true, LLVMAdd},
    {"llvm.uadd.sat", SATURATING, false, LLVMAdd},
    {"llvm.ssub.sat", SATURATING, true, LLVMSub},
    {"llvm.usub.sat", SATURATING, false, LLVMSub},
};

static const struct intrinsic *find_intrinsic(LLVMValueRef call) {
  for (size_t i = 0; i < sizeof intrinsics / sizeof *intrinsics; i++)
    if (calls_intrinsic(call, intrinsics[i].name))
      return &intrinsics[i];
  return NULL;
}

bool is_integer_intrinsic(LLVMValueRef call) {
  return find_intrinsic(call);
}

static LLVMValueRef is_negative(struct job *job, LLVMValueRef a) {
  return emit_compare(job, LLVMIntSLT, a, constant_like(a, 0));
}

static LLVMValueRef magnitude(struct job *job, LLVMValueRef a) {
  return emit_select(job, is_negative(job, a), LLVMBuildNeg(job->builder, a, ""), a);
}

// The least signed value if `negative`, and otherwise the greatest.
static LLVMValueRef signed_limit(struct job *job, LLVMValueRef like, LLVMValueRef negative) {
  uint64_t least = UINT64_C(1) << (bits_of(like) - 1);
  return emit_select(job, negative, constant_like(like, least), constant_like(like, least - 1));
}

static LLVMValueRef order(struct job *job, bool is_signed, LLVMValueRef a, LLVMValueRef b,
                          LLVMTypeRef type) {
  LLVMValueRef above = emit_compare(job, is_signed ? LLVMIntSGT : LLVMIntUGT, a, b);
  LLVMValueRef below = emit_compare(job, is_signed ? LLVMIntSLT : LLVMIntULT, a, b);
  above = emit_resize(job, above, type);
  return emit_op(job, LLVMSub, above, emit_resize(job, below, type));
}

static LLVMValueRef to_word(struct job *job, LLVMValueRef a) {
  return emit_resize(job, a, bits_of(a) <= 32 ? job->i32 : job->i64);
}

static LLVMValueRef population(struct job *job, LLVMValueRef a) {
  LLVMValueRef word = to_word(job, a);
  return emit_resize(job, emit_intrinsic(job, "llvm.ctpop", &word, 1), LLVMTypeOf(a));
}

static LLVMValueRef leading_zeros(struct job *job, LLVMValueRef a) {
  LLVMValueRef arguments[] = {to_word(job, a), LLVMConstNull(job->i1)};
  LLVMValueRef count = emit_intrinsic(job, "llvm.ctlz", arguments, 2);
  count = emit_op_constant(job, LLVMSub, count, bits_of(count) - bits_of(a));
  return emit_resize(job, count, LLVMTypeOf(a));
}

static LLVMValueRef trailing_zeros(struct job *job, LLVMValueRef a) {
  LLVMValueRef below = emit_op_constant(job, LLVMSub, a, 1);
  return population(job, emit_op(job, LLVMAnd, below, LLVMBuildNot(job->builder, a, "")));
}

// Reverses the order of the groups of `group` bits, by exchanging ever larger neighbours.
static LLVMValueRef reverse(struct job *job, LLVMValueRef a, unsigned group) {
  LLVMValueRef word = to_word(job, a);
  for (unsigned span = group; span < bits_of(word); span *= 2) {
    uint64_t lower_of_each_pair = UINT64_MAX / ((UINT64_C(1) << span) + 1);
    LLVMValueRef up = emit_op_constant(job, LLVMAnd, word, lower_of_each_pair);
    LLVMValueRef down = emit_op_constant(job, LLVMLShr, word, span);
    up = emit_op_constant(job, LLVMShl, up, span);
    word = emit_op(job, LLVMOr, up, emit_op_constant(job, LLVMAnd, down, lower_of_each_pair));
  }
  word = emit_op_constant(job, LLVMLShr, word, bits_of(word) - bits_of(a));
  return emit_resize(job, word, LLVMTypeOf(a));
}

// Shifts `kept` one way and fills it from `other`, which takes two steps lest one be the width.
static LLVMValueRef funnel(struct job *job, LLVMOpcode way, LLVMValueRef kept, LLVMValueRef other,
                           LLVMValueRef count) {
  unsigned width = bits_of(kept);
  if (width == 1)
    return kept;
  LLVMOpcode back = way == LLVMShl ? LLVMLShr : LLVMShl;
  count = emit_op_constant(job, LLVMURem, count, width);
  LLVMValueRef rest = emit_op(job, LLVMSub, constant_like(count, width - 1), count);
  LLVMValueRef fill = emit_op(job, back, emit_op_constant(job, back, other, 1), rest);
  return emit_op(job, LLVMOr, emit_op(job, way, kept, count), fill);
}

// Whether a * b > limit, all unsigned.
static LLVMValueRef product_exceeds(struct job *job, LLVMValueRef a, LLVMValueRef b,
                                    LLVMValueRef limit) {
  LLVMValueRef nonzero = emit_compare(job, LLVMIntNE, a, constant_like(a, 0));
  LLVMValueRef divisor = emit_select(job, nonzero, a, constant_like(a, 1));
  return emit_op(job, LLVMAnd, nonzero,
                 emit_compare(job, LLVMIntUGT, b, emit_op(job, LLVMUDiv, limit, divisor)));
}

static LLVMValueRef overflows(struct job *job, const struct intrinsic *intrinsic, LLVMValueRef a,
                              LLVMValueRef b, LLVMValueRef result) {
  LLVMOpcode opcode = intrinsic->detail;
  if (opcode == LLVMMul && !intrinsic->is_signed)
    return product_exceeds(job, a, b, constant_like(a, UINT64_MAX));
  if (opcode == LLVMMul) {
    LLVMValueRef limit = signed_limit(job, a, is_negative(job, emit_op(job, LLVMXor, a, b)));
    a = magnitude(job, a);
    return product_exceeds(job, a, magnitude(job, b), limit);
  }
  if (!intrinsic->is_signed)
    return emit_compare(job, opcode == LLVMAdd ? LLVMIntULT : LLVMIntUGT, result, a);
  // The result lies on the wrong side of `a`.
  LLVMValueRef moved = emit_compare(job, opcode == LLVMAdd ? LLVMIntSLT : LLVMIntSGT, result, a);
  return emit_op(job, LLVMXor, moved, is_negative(job, b));
}

static LLVMValueRef arithmetic(struct job *job, const struct intrinsic *intrinsic, LLVMValueRef a,
                               LLVMValueRef b, LLVMTypeRef type) {
  LLVMValueRef result = emit_op(job, intrinsic->detail, a, b);
  LLVMValueRef overflow = overflows(job, intrinsic, a, b, result);
  if (intrinsic->operation == CHECKED)
    return emit_pair(job, type, result, overflow);
  LLVMValueRef limit = intrinsic->is_signed
                           ? signed_limit(job, a, is_negative(job, a))
                           : constant_like(a, intrinsic->detail == LLVMAdd ? UINT64_MAX : 0);
  return emit_select(job, overflow, limit, result);
}

static LLVMValueRef expand(struct job *job, const struct intrinsic *intrinsic, LLVMValueRef call) {
  // The callee is the last operand, so there are always two.
  LLVMValueRef a = operand(call, 0), b = operand(call, 1);
  switch (intrinsic->operation) {
  case ABS:
    return magnitude(job, a);
  case PICK:
    return emit_select(job, emit_compare(job, intrinsic->detail, a, b), a, b);
  case ORDER:
    return order(job, intrinsic->is_signed, a, b, LLVMTypeOf(call));
  case POPULATION:
    return population(job, a);
  case LEADING_ZEROS:
    return leading_zeros(job, a);
  case TRAILING_ZEROS:
    return trailing_zeros(job, a);
  case SWAP_BYTES:
    return reverse(job, a, 8);
  case REVERSE_BITS:
    return reverse(job, a, 1);
  case FUNNEL_LEFT:
    return funnel(job, LLVMShl, a, b, operand(call, 2));
  case FUNNEL_RIGHT:
    return funnel(job, LLVMLShr, b, a, operand(call, 2));
  default:
    return arithmetic(job, intrinsic, a, b, LLVMTypeOf(call));
  }
}

static void lower_call(struct job *job, LLVMValueRef instruction) {
  const struct intrinsic *intrinsic = find_intrinsic(instruction);
  if (intrinsic)
    ir_replace(instruction, expand(job, intrinsic, instruction));
}

bool lower_integers(struct job *job) {
  return job_visit(job, lower_call);
}
