#include "passes/describe/growth.h"

#include "passes/describe/result_web.h"

enum { DEEPEST = 8 };

static bool is_not_negative(LLVMValueRef value, int depth);

static bool is_square_or_not_negative(LLVMValueRef product, int depth) {
  return operand(product, 0) == operand(product, 1) ||
         (is_not_negative(operand(product, 0), depth) &&
          is_not_negative(operand(product, 1), depth));
}

// It may be NaN.
static bool is_not_negative(LLVMValueRef value, int depth) {
  LLVMOpcode opcode = opcode_of(value);
  LLVMBool is_rounded;
  if (LLVMIsAConstantFP(value))
    return LLVMConstRealGetDouble(value, &is_rounded) >= 0;
  if (ir_calls(value, "llvm.fabs") || ir_calls(value, "llvm.sqrt") || opcode == LLVMUIToFP)
    return true;
  if (depth-- == 0)
    return false;
  if (opcode == LLVMFMul || ir_calls(value, "llvm.fma"))
    return is_square_or_not_negative(value, depth) &&
           (opcode == LLVMFMul || is_not_negative(operand(value, 2), depth));
  if (opcode != LLVMFAdd && opcode != LLVMFPExt && opcode != LLVMFPTrunc && opcode != LLVMSelect)
    return false;
  for (int i = opcode == LLVMSelect; i < LLVMGetNumOperands(value); i++)
    if (!is_not_negative(operand(value, i), depth))
      return false;
  return true;
}

static bool only_adds(const struct result *result) {
  EACH (update, result->updates)
    if (opcode_of(update) == LLVMFAdd
            ? !is_not_negative(operand(update, in_web(result, operand(update, 0))), DEEPEST)
            : !ir_calls(update, "llvm.fma") || !is_square_or_not_negative(update, DEEPEST))
      return false;
  return true;
}

enum stencil_growth growth_of(const struct result *result) {
  LLVMTypeKind kind = LLVMGetTypeKind(result->type);
  if (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)
    return STENCIL_ANY_WAY;
  if (result->kind == RESULT_COMPARE)
    return !(result->predicate & GREATER)  ? STENCIL_ANY_WAY
           : result->predicate & UNORDERED ? STENCIL_FICKLE_MAXIMUM
                                           : STENCIL_MAXIMUM;
  if (result->intrinsic)
    return strcmp(result->intrinsic, "llvm.maxnum") == 0 ? STENCIL_MAXIMUM : STENCIL_ANY_WAY;
  if (result->opcode != LLVMFAdd || !only_adds(result))
    return STENCIL_ANY_WAY;
  if (result->kind == RESULT_SERIAL)
    return STENCIL_SERIAL_SUM;
  return kind == LLVMDoubleTypeKind ? STENCIL_REORDERED_SUM : STENCIL_ANY_WAY;
}

bool growth_may_be_negative(const struct nest *nest, const struct result *result) {
  return !growth_of(result) || growth_of(result) == STENCIL_FICKLE_MAXIMUM ||
         !is_not_negative(ir_incoming(result->phi, nest_root(nest)->preheader), DEEPEST);
}
