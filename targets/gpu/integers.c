// Integer intrinsics as plain arithmetic, for any width up to 64.
#include "targets/gpu/lowering.h"

bool is_integer_intrinsic(LLVMValueRef call) {
  return calls_one_of(
      call, " abs smin smax umin umax scmp ucmp ctpop ctlz cttz bswap bitreverse fshl fshr"
            " sadd.with.overflow ssub.with.overflow smul.with.overflow sadd.sat ssub.sat"
            " uadd.with.overflow usub.with.overflow umul.with.overflow uadd.sat usub.sat ");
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

static LLVMValueRef overflows(struct job *job, LLVMOpcode opcode, bool is_signed, LLVMValueRef a,
                              LLVMValueRef b, LLVMValueRef result) {
  if (opcode == LLVMMul && !is_signed)
    return product_exceeds(job, a, b, constant_like(a, UINT64_MAX));
  if (opcode == LLVMMul) {
    LLVMValueRef limit = signed_limit(job, a, is_negative(job, emit_op(job, LLVMXor, a, b)));
    a = magnitude(job, a);
    return product_exceeds(job, a, magnitude(job, b), limit);
  }
  if (!is_signed)
    return emit_compare(job, opcode == LLVMAdd ? LLVMIntULT : LLVMIntUGT, result, a);
  // The result lies on the wrong side of `a`.
  LLVMValueRef moved = emit_compare(job, opcode == LLVMAdd ? LLVMIntSLT : LLVMIntSGT, result, a);
  return emit_op(job, LLVMXor, moved, is_negative(job, b));
}

// For the intrinsics whose name starts with an "s" or a "u": "smin", "uadd.sat".
static LLVMValueRef arithmetic(struct job *job, const char *name, LLVMValueRef a, LLVMValueRef b,
                               LLVMTypeRef type) {
  bool is_signed = *name == 's';
  if (strstr(name, "min"))
    return emit_select(job, emit_compare(job, is_signed ? LLVMIntSLT : LLVMIntULT, a, b), a, b);
  if (strstr(name, "max"))
    return emit_select(job, emit_compare(job, is_signed ? LLVMIntSGT : LLVMIntUGT, a, b), a, b);
  if (strstr(name, "cmp"))
    return order(job, is_signed, a, b, type);
  LLVMOpcode opcode = strstr(name, "add") ? LLVMAdd : strstr(name, "sub") ? LLVMSub : LLVMMul;
  LLVMValueRef result = emit_op(job, opcode, a, b);
  LLVMValueRef overflow = overflows(job, opcode, is_signed, a, b, result);
  if (!strstr(name, "sat"))
    return emit_pair(job, type, result, overflow);
  LLVMValueRef limit = is_signed ? signed_limit(job, a, is_negative(job, a))
                                 : constant_like(a, opcode == LLVMAdd ? UINT64_MAX : 0);
  return emit_select(job, overflow, limit, result);
}

void lower_integers(struct job *job, LLVMValueRef instruction) {
  if (!is_integer_intrinsic(instruction))
    return;
  const char *name = called_intrinsic(instruction) + strlen("llvm.");
  // The callee is the last operand, so there are always two.
  LLVMValueRef a = operand(instruction, 0), b = operand(instruction, 1);
  LLVMValueRef value = !strcmp(name, "abs")          ? magnitude(job, a)
                       : !strcmp(name, "ctpop")      ? population(job, a)
                       : !strcmp(name, "ctlz")       ? leading_zeros(job, a)
                       : !strcmp(name, "cttz")       ? trailing_zeros(job, a)
                       : !strcmp(name, "bswap")      ? reverse(job, a, 8)
                       : !strcmp(name, "bitreverse") ? reverse(job, a, 1)
                       : !strcmp(name, "fshl") ? funnel(job, LLVMShl, a, b, operand(instruction, 2))
                       : !strcmp(name, "fshr")
                           ? funnel(job, LLVMLShr, b, a, operand(instruction, 2))
                           : arithmetic(job, name, a, b, LLVMTypeOf(instruction));
  ir_replace(instruction, value);
}
