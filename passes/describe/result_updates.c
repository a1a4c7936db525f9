#include "passes/describe/result_updates.h"

#include "passes/describe/result_web.h"

#include <math.h>

static LLVMValueRef integer_limit(LLVMTypeRef type, bool is_signed, bool largest) {
  unsigned bits = LLVMGetIntTypeWidth(type);
  if (!is_signed)
    return largest ? LLVMConstAllOnes(type) : LLVMConstNull(type);
  return LLVMConstInt(type, (UINT64_C(1) << (bits - 1)) - largest, false);
}

bool result_updates_read_binary(struct result *result, LLVMValueRef update) {
  static const char *const intrinsics[] = {"llvm.smin", "llvm.smax",   "llvm.umin",
                                           "llvm.umax", "llvm.minnum", "llvm.maxnum"};
  LLVMTypeRef type = result->type;
  LLVMOpcode opcode = opcode_of(update);
  int which = 0;
  if (count_members(result, update, 0, &which) != 1)
    return false;
  for (int i = 0; i < 6; i++)
    if (ir_calls(update, intrinsics[i])) {
      if (i < 4 && (LLVMTypeOf(update) != type || !is_integer(update) || bits_of(update) > 64))
        return false;
      result->intrinsic = intrinsics[i];
      result->identity = i < 4 ? integer_limit(type, i < 2, i % 2 == 0) : LLVMConstReal(type, NAN);
      return true;
    }
  if (ir_calls(update, "llvm.fma") ? which == 2 : opcode == LLVMFSub && which == 0)
    opcode = LLVMFAdd;
  result->opcode = opcode = opcode == LLVMSub && which == 0 ? LLVMAdd : opcode;
  result->intrinsic = NULL;
  if (opcode == LLVMFAdd || opcode == LLVMFMul)
    result->identity = LLVMConstReal(type, opcode == LLVMFAdd ? -0.0 : 1.0);
  else if (opcode == LLVMMul)
    result->identity = LLVMConstInt(type, 1, false);
  else if (opcode == LLVMAnd)
    result->identity = LLVMConstAllOnes(type);
  else if (opcode == LLVMAdd || opcode == LLVMOr || opcode == LLVMXor)
    result->identity = LLVMConstNull(type);
  else
    return false;
  return true;
}

bool result_updates_read_logical(struct result *result, LLVMValueRef update) {
  LLVMOpcode opcode = opcode_of(update);
  int which = 0, members = count_members(result, update, 0, &which);
  if (opcode == LLVMSelect && is_boolean(update) && members == 1) {
    bool any = operand(update, 1) == LLVMConstAllOnes(LLVMTypeOf(update));
    if (!any && operand(update, 2) != LLVMConstNull(LLVMTypeOf(update)))
      return false;
    result->opcode = any ? LLVMOr : LLVMAnd;
  } else if (opcode == LLVMPHI && is_boolean(update) && members == 0) {
    for (unsigned i = 0; i < LLVMCountIncoming(update); i++) {
      LLVMValueRef branch = terminator_of(LLVMGetIncomingBlock(update, i));
      if (is_conditional_branch(branch) && in_web(result, LLVMGetCondition(branch)))
        result->opcode = constant_of(operand(update, i)) ? LLVMOr : LLVMAnd;
    }
  } else if ((opcode == LLVMOr || opcode == LLVMAnd) && members == 1) {
    LLVMValueRef old = operand(update, which), test = ir_only_user(update);
    if (!is_boolean(update) &&
        !(opcode_of(old) == LLVMZExt && is_boolean(operand(old, 0)) && test && is_truth_test(test)))
      return false;
    result->opcode = opcode;
  } else {
    return false;
  }
  result->identity = LLVMConstInt(result->type, result->opcode == LLVMAnd, false);
  return true;
}

static const int integer_relations[] = {GREATER, GREATER | EQUAL, LESS, LESS | EQUAL};

// Whether `stored`, in the scalar's type, is what `compared` is in the comparison's.
static bool stands_for(LLVMValueRef stored, LLVMValueRef compared, LLVMValueRef old, int relation) {
  if (stored == compared || (is_extension(compared) && opcode_of(compared) == opcode_of(old) &&
                             operand(compared, 0) == stored))
    return true;
  // Rounding keeps the order of magnitudes, and gives no zero of the other sign.
  return opcode_of(stored) == LLVMFPTrunc && operand(stored, 0) == compared &&
         ir_calls(compared, "llvm.fabs") && (relation & GREATER);
}

bool result_updates_read_comparison(struct result *result, LLVMValueRef update) {
  LLVMValueRef test = operand(update, 0);
  int kept = 0, old_side = 0;
  bool is_float = opcode_of(test) == LLVMFCmp;
  if (opcode_of(update) != LLVMSelect || count_members(result, update, 0, &kept) != 1 || !kept ||
      (!is_float && opcode_of(test) != LLVMICmp) || count_members(result, test, 0, &old_side) != 1)
    return false;
  int predicate = is_float ? (int)LLVMGetFCmpPredicate(test) : (int)LLVMGetICmpPredicate(test);
  if (!is_float && predicate < LLVMIntUGT)
    return false;
  int relation = is_float ? predicate : integer_relations[(predicate - LLVMIntUGT) % 4];
  if (old_side == 0)
    relation =
        (relation & (EQUAL | UNORDERED)) | (relation & GREATER) << 1 | (relation & LESS) >> 1;
  if (kept == 1)
    relation ^= EQUAL | GREATER | LESS | (is_float ? UNORDERED : 0);

  LLVMValueRef old = operand(test, old_side), keeps = operand(update, kept);
  LLVMValueRef taken = operand(update, 3 - kept), compared = operand(test, !old_side);
  // A narrow scalar may be compared, or also chosen, in a wider type.
  bool widened = LLVMTypeOf(old) != result->type;
  if (widened && keeps == old && taken == compared && is_extension(compared))
    taken = operand(compared, 0);
  else if (widened && keeps == old && taken == compared)
    taken =
        ir_only_user(update) && is_float && ir_calls(compared, "llvm.fabs") && (relation & GREATER)
            ? compared
            : NULL;
  if (!(relation & GREATER) == !(relation & LESS) || !taken ||
      (widened && (!is_extension(old) || LLVMTypeOf(operand(old, 0)) != result->type)) ||
      (keeps != old && !(widened && keeps == operand(old, 0))) ||
      !stands_for(taken, compared, old, relation) ||
      (taken != compared && LLVMTypeOf(taken) != result->type))
    return false;

  bool largest = relation & LESS;
  if (is_float) {
    result->predicate = relation;
    result->identity = LLVMConstReal(result->type, largest ? INFINITY : -INFINITY);
    return true;
  }
  bool is_signed = predicate >= LLVMIntSGT && !(widened && opcode_of(old) == LLVMZExt);
  result->predicate = (is_signed ? LLVMIntSGT : LLVMIntUGT) + 2 * largest + (relation & EQUAL);
  result->identity = bits_of(old) <= 64 ? integer_limit(result->type, is_signed, largest) : NULL;
  return result->identity != NULL;
}
