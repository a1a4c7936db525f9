#include "passes/kernel/intervals.h"

#include <string.h>

static LLVMValueRef constant_like(LLVMValueRef value, int64_t number) {
  return LLVMConstInt(LLVMTypeOf(value), (uint64_t)number, true);
}

static LLVMValueRef build_max(LLVMBuilderRef ir, LLVMValueRef a, LLVMValueRef b) {
  return build_intrinsic(ir, "llvm.smax", VALUES(a, b));
}

static LLVMValueRef is_natural(LLVMBuilderRef ir, LLVMValueRef value) {
  return build_compare(ir, LLVMIntSGE, value, constant_like(value, 0));
}

struct interval interval_of_type(LLVMTypeRef type) {
  uint64_t sign = (uint64_t)1 << (LLVMGetIntTypeWidth(type) - 1);
  return (struct interval){LLVMConstInt(type, sign, false), LLVMConstInt(type, sign - 1, false)};
}

struct interval interval_choose(LLVMBuilderRef ir, LLVMValueRef test, struct interval yes,
                                struct interval no) {
  LLVMValueRef low = LLVMBuildSelect(ir, test, yes.low, no.low, "");
  return (struct interval){low, LLVMBuildSelect(ir, test, yes.high, no.high, "")};
}

struct interval interval_join(LLVMBuilderRef ir, struct interval a, struct interval b) {
  LLVMValueRef low = build_min(ir, a.low, b.low);
  return (struct interval){low, build_max(ir, a.high, b.high)};
}

static struct interval or_anything(LLVMBuilderRef ir, LLVMValueRef valid, struct interval a) {
  return interval_choose(ir, valid, a, interval_of_type(LLVMTypeOf(a.low)));
}

static struct interval cast(LLVMBuilderRef ir, struct interval a, LLVMTypeRef type,
                            bool is_signed) {
  LLVMValueRef low = LLVMBuildIntCast2(ir, a.low, type, is_signed, "");
  return (struct interval){low, LLVMBuildIntCast2(ir, a.high, type, is_signed, "")};
}

static LLVMValueRef has_one_sign(LLVMBuilderRef ir, struct interval a) {
  return is_natural(ir, build_op(ir, LLVMXor, a.low, a.high));
}

// The same values, between ends that are taken as unsigned.
static struct interval as_unsigned(LLVMBuilderRef ir, struct interval a) {
  struct interval all = {constant_like(a.low, 0), LLVMConstAllOnes(LLVMTypeOf(a.low))};
  return interval_choose(ir, has_one_sign(ir, a), a, all);
}

static struct interval as_signed(LLVMBuilderRef ir, struct interval a) {
  return or_anything(ir, has_one_sign(ir, a), a);
}

// Wide enough for any product.
static struct interval widen(LLVMBuilderRef ir, struct interval a, bool is_signed) {
  return cast(ir, is_signed ? a : as_unsigned(ir, a),
              LLVMIntTypeInContext(build_context(ir), bits_of(a.low) < 32 + is_signed ? 64 : 128),
              is_signed);
}

static LLVMValueRef is_within(LLVMBuilderRef ir, struct interval a, struct interval limits) {
  LLVMValueRef above = build_compare(ir, LLVMIntSGE, a.low, limits.low);
  return build_op(ir, LLVMAnd, above, build_compare(ir, LLVMIntSLE, a.high, limits.high));
}

struct interval interval_meet(LLVMBuilderRef ir, struct interval a, struct interval b) {
  LLVMValueRef low = build_max(ir, a.low, b.low);
  return (struct interval){low, build_min(ir, a.high, b.high)};
}

static struct interval narrow(LLVMBuilderRef ir, struct interval wide, LLVMTypeRef type,
                              bool may_wrap) {
  struct interval limits = cast(ir, interval_of_type(type), LLVMTypeOf(wide.low), true);
  if (!may_wrap)
    wide = interval_meet(ir, wide, limits);
  LLVMValueRef fits = is_within(ir, wide, limits);
  return or_anything(ir, fits, cast(ir, wide, type, true));
}

// For an operation that is monotone in each operand.
static struct interval corners(LLVMBuilderRef ir, LLVMOpcode opcode, struct interval a,
                               struct interval b) {
  struct interval all = {0};
  for (int corner = 0; corner < 4; corner++) {
    if ((corner & 1 && a.low == a.high) || (corner & 2 && b.low == b.high))
      continue;
    LLVMValueRef value =
        build_op(ir, opcode, corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low);
    struct interval point = {value, value};
    all = all.low ? interval_join(ir, all, point) : point;
  }
  return all;
}

// Of wide intervals.
static struct interval calculate(LLVMBuilderRef ir, LLVMOpcode opcode, struct interval a,
                                 struct interval b) {
  if (opcode != LLVMAdd && opcode != LLVMSub)
    return corners(ir, opcode, a, b);
  LLVMValueRef low = build_op(ir, opcode, a.low, opcode == LLVMAdd ? b.low : b.high);
  return (struct interval){low, build_op(ir, opcode, a.high, opcode == LLVMAdd ? b.high : b.low)};
}

static struct interval arithmetic(LLVMBuilderRef ir, LLVMOpcode opcode, struct interval a,
                                  struct interval b, bool may_wrap) {
  struct interval first = widen(ir, a, true);
  return narrow(ir, calculate(ir, opcode, first, widen(ir, b, true)), LLVMTypeOf(a.low), may_wrap);
}

// Replaces an operand that may lie outside its limits, for which the operation is not defined.
static LLVMValueRef make_safe(LLVMBuilderRef ir, struct interval *b, struct interval limits) {
  LLVMValueRef ordered = build_compare(ir, LLVMIntSLE, b->low, b->high);
  LLVMValueRef safe = build_op(ir, LLVMAnd, ordered, is_within(ir, *b, limits));
  *b = interval_choose(ir, safe, *b, (struct interval){limits.low, limits.low});
  return safe;
}

static struct interval shift(LLVMBuilderRef ir, LLVMOpcode opcode, struct interval a,
                             struct interval b) {
  LLVMValueRef safe = make_safe(
      ir, &b, (struct interval){constant_like(a.low, 0), constant_like(a.low, bits_of(a.low) - 1)});
  if (opcode == LLVMShl)
    return or_anything(ir, safe, arithmetic(ir, opcode, a, b, true));
  if (opcode == LLVMAShr)
    return or_anything(ir, safe, corners(ir, opcode, a, b));
  a = as_unsigned(ir, a);
  LLVMValueRef low = build_op(ir, opcode, a.low, b.high);
  return or_anything(ir, safe,
                     as_signed(ir, (struct interval){low, build_op(ir, opcode, a.high, b.low)}));
}

// By a positive divisor.
static struct interval divide(LLVMBuilderRef ir, LLVMOpcode opcode, struct interval a,
                              struct interval b) {
  LLVMValueRef zero = constant_like(a.low, 0);
  LLVMValueRef safe = make_safe(
      ir, &b, (struct interval){constant_like(a.low, 1), interval_of_type(LLVMTypeOf(zero)).high});
  LLVMValueRef natural = is_natural(ir, a.low);
  if (opcode == LLVMSDiv || opcode == LLVMUDiv) {
    safe = opcode == LLVMUDiv ? build_op(ir, LLVMAnd, safe, natural) : safe;
    return or_anything(ir, safe, corners(ir, LLVMSDiv, a, b));
  }
  LLVMValueRef most = build_op_constant(ir, LLVMSub, b.high, 1);
  struct interval rest = {zero, most};
  if (opcode == LLVMSRem) {
    rest.low = LLVMBuildNeg(ir, most, "");
    rest = interval_meet(ir, rest, interval_join(ir, a, (struct interval){zero, zero}));
  }
  LLVMValueRef is_less = build_compare(ir, LLVMIntSLT, a.high, b.low);
  return or_anything(ir, safe,
                     interval_choose(ir, build_op(ir, LLVMAnd, natural, is_less), a, rest));
}

static struct interval invert(LLVMBuilderRef ir, struct interval a) {
  LLVMValueRef low = LLVMBuildNot(ir, a.high, "");
  return (struct interval){low, LLVMBuildNot(ir, a.low, "")};
}

static struct interval bitwise(LLVMBuilderRef ir, LLVMOpcode opcode, struct interval a,
                               struct interval b) {
  if (opcode == LLVMXor && b.low == b.high && b.low == LLVMConstAllOnes(LLVMTypeOf(b.low)))
    return invert(ir, a);
  if (bits_of(a.low) == 1 && opcode != LLVMXor) {
    LLVMValueRef low = build_op(ir, opcode, a.low, b.low);
    return (struct interval){low, build_op(ir, opcode, a.high, b.high)};
  }
  LLVMValueRef x = as_unsigned(ir, a).high, y = as_unsigned(ir, b).high;
  LLVMValueRef most =
      build_intrinsic(ir, opcode == LLVMAnd ? "llvm.umin" : "llvm.uadd.sat", VALUES(x, y));
  LLVMValueRef least = opcode == LLVMOr ? as_unsigned(ir, a).low : constant_like(most, 0);
  return as_signed(ir, (struct interval){least, most});
}

static LLVMIntPredicate swapped(LLVMIntPredicate predicate) {
  static const LLVMIntPredicate table[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntULT, LLVMIntULE,
                                           LLVMIntUGT, LLVMIntUGE, LLVMIntSLT, LLVMIntSLE,
                                           LLVMIntSGT, LLVMIntSGE};
  return table[predicate - LLVMIntEQ];
}

static LLVMIntPredicate negated(LLVMIntPredicate predicate) {
  static const LLVMIntPredicate table[] = {LLVMIntNE,  LLVMIntEQ,  LLVMIntULE, LLVMIntULT,
                                           LLVMIntUGE, LLVMIntUGT, LLVMIntSLE, LLVMIntSLT,
                                           LLVMIntSGE, LLVMIntSGT};
  return table[predicate - LLVMIntEQ];
}

static bool is_greater(LLVMIntPredicate predicate) {
  return predicate == LLVMIntUGT || predicate == LLVMIntUGE || predicate == LLVMIntSGT ||
         predicate == LLVMIntSGE;
}

static struct interval compare(LLVMBuilderRef ir, LLVMIntPredicate predicate, struct interval a,
                               struct interval b) {
  if (predicate == LLVMIntNE)
    return invert(ir, compare(ir, LLVMIntEQ, a, b));
  if (predicate == LLVMIntEQ) {
    struct interval at_most = compare(ir, LLVMIntSLE, a, b);
    return bitwise(ir, LLVMAnd, at_most, compare(ir, LLVMIntSLE, b, a));
  }
  if (is_greater(predicate))
    return compare(ir, swapped(predicate), b, a);
  if (predicate < LLVMIntSGT) {
    a = as_unsigned(ir, a);
    b = as_unsigned(ir, b);
  }
  LLVMValueRef may = build_compare(ir, predicate, a.low, b.high);
  return (struct interval){may, build_compare(ir, predicate, a.high, b.low)};
}

struct interval interval_restrict(LLVMBuilderRef ir, LLVMValueRef comparison, bool holds,
                                  bool is_first, struct interval a, struct interval b) {
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  predicate = holds ? predicate : negated(predicate);
  predicate = is_first ? predicate : swapped(predicate);
  LLVMValueRef one = constant_like(a.low, 1);
  if (predicate == LLVMIntEQ)
    return interval_meet(ir, a, b);
  if (predicate == LLVMIntNE) { // only a single value can be cut off an end
    LLVMValueRef low = compare(ir, LLVMIntEQ, (struct interval){a.low, a.low}, b).high;
    LLVMValueRef high = compare(ir, LLVMIntEQ, (struct interval){a.high, a.high}, b).high;
    low = LLVMBuildSelect(ir, low, build_op(ir, LLVMAdd, a.low, one), a.low, "");
    return (struct interval){
        low, LLVMBuildSelect(ir, high, build_op(ir, LLVMSub, a.high, one), a.high, "")};
  }
  struct interval allowed = interval_of_type(LLVMTypeOf(a.low));
  if (is_greater(predicate))
    allowed.low = predicate == LLVMIntSGT || predicate == LLVMIntUGT
                      ? build_op(ir, LLVMAdd, b.low, one)
                      : b.low;
  else
    allowed.high = predicate == LLVMIntSLT || predicate == LLVMIntULT
                       ? build_op(ir, LLVMSub, b.high, one)
                       : b.high;
  if (predicate >= LLVMIntSGT)
    return interval_meet(ir, a, allowed);
  // The two orders agree where the greater side is not negative.
  if (!is_greater(predicate))
    allowed.low = constant_like(a.low, 0);
  LLVMValueRef agree = is_natural(ir, is_greater(predicate) ? a.low : b.low);
  return interval_meet(ir, a, or_anything(ir, agree, allowed));
}

static struct interval extreme(LLVMBuilderRef ir, LLVMValueRef call, struct interval a,
                               struct interval b) {
  bool is_signed = ir_calls(call, "llvm.smin") || ir_calls(call, "llvm.smax");
  const char *name = is_least(call) ? (is_signed ? "llvm.smin" : "llvm.umin")
                                    : (is_signed ? "llvm.smax" : "llvm.umax");
  if (!is_signed) {
    a = as_unsigned(ir, a);
    b = as_unsigned(ir, b);
  }
  LLVMValueRef low = build_intrinsic(ir, name, VALUES(a.low, b.low));
  struct interval result = {low, build_intrinsic(ir, name, VALUES(a.high, b.high))};
  return is_signed ? result : as_signed(ir, result);
}

static struct interval absolute(LLVMBuilderRef ir, struct interval a) {
  LLVMValueRef zero = constant_like(a.low, 0);
  struct interval negative = arithmetic(ir, LLVMSub, (struct interval){zero, zero}, a, true);
  LLVMValueRef low = build_max(ir, build_max(ir, a.low, negative.low), zero);
  struct interval result = {low, build_max(ir, a.high, negative.high)};
  return or_anything(
      ir, build_compare(ir, LLVMIntNE, a.low, interval_of_type(LLVMTypeOf(zero)).low), result);
}

// The name is llvm.sadd.with.overflow or the like.
static struct interval overflows(LLVMBuilderRef ir, const char *name, struct interval a,
                                 struct interval b) {
  bool is_signed = name[strlen("llvm.")] == 's';
  LLVMOpcode opcode = strstr(name, "add.") ? LLVMAdd : strstr(name, "sub.") ? LLVMSub : LLVMMul;
  struct interval first = widen(ir, a, is_signed);
  struct interval exact = calculate(ir, opcode, first, widen(ir, b, is_signed));
  struct interval limits = widen(ir, interval_of_type(LLVMTypeOf(a.low)), is_signed);
  return (struct interval){LLVMBuildNot(ir, is_within(ir, exact, limits), ""),
                           build_truth(ir, false)};
}

static bool is_small_integer(LLVMValueRef value) {
  return is_integer(value) && bits_of(value) <= 64;
}

int interval_operands(LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  if (opcode == LLVMExtractValue) {
    LLVMValueRef call = operand(instruction, 0);
    bool is_flag = LLVMGetIndices(instruction)[0] == 1 && LLVMIsAIntrinsicInst(call) &&
                   strstr(ir_callee_name(call), ".with.overflow.");
    return is_flag && is_small_integer(operand(call, 0)) ? 2 : 0;
  }
  if (!is_small_integer(instruction) || !is_small_integer(operand(instruction, 0)))
    return 0;
  switch (opcode) {
  case LLVMSExt:
  case LLVMZExt:
  case LLVMTrunc:
    return 1;
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
    return 2;
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr:
  case LLVMICmp:
    return bits_of(operand(instruction, 0)) > 1 ? 2 : 0;
  default:
    if (bits_of(instruction) == 1)
      return 0;
    return is_division(instruction) || is_extreme(instruction) ? 2
                                                               : ir_calls(instruction, "llvm.abs");
  }
}

struct interval interval_apply(LLVMBuilderRef ir, LLVMValueRef instruction, struct interval a,
                               struct interval b, bool trusts_nsw) {
  LLVMOpcode opcode = opcode_of(instruction);
  LLVMTypeRef type = LLVMTypeOf(instruction);
  switch (opcode) {
  case LLVMSExt:
    return cast(ir, a, type, true);
  case LLVMZExt:
    return cast(ir, as_unsigned(ir, a), type, false);
  case LLVMTrunc:
    return narrow(ir, a, type, true);
  case LLVMAdd:
  case LLVMSub:
    return arithmetic(ir, opcode, a, b, !(trusts_nsw && LLVMGetNSW(instruction)));
  case LLVMMul:
    return arithmetic(ir, opcode, a, b, true);
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr:
    return shift(ir, opcode, a, b);
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
    return bitwise(ir, opcode, a, b);
  case LLVMICmp:
    return compare(ir, LLVMGetICmpPredicate(instruction), a, b);
  case LLVMExtractValue:
    return overflows(ir, ir_callee_name(operand(instruction, 0)), a, b);
  default:
    return is_division(instruction)  ? divide(ir, opcode, a, b)
           : is_extreme(instruction) ? extreme(ir, instruction, a, b)
                                     : absolute(ir, a);
  }
}
