#include "targets/cpu/strides.h"

#include "targets/ir/ir.h"

enum { DEEPEST = 8 };

// The value of each lane of a constant is `first` and so many times `slope`.
static bool is_ramp(LLVMValueRef vector, uint64_t *first, uint64_t *slope) {
  for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++) {
    LLVMValueRef lane = LLVMIsAConstant(vector) ? LLVMGetAggregateElement(vector, i) : NULL;
    if (!lane || !is_small_constant(lane))
      return false;
    uint64_t value = (uint64_t)constant_of(lane);
    if (i < 2)
      *(i ? slope : first) = value - (i ? *first : 0);
    if (i && value != *first + i * *slope)
      return false;
  }
  return true;
}

static bool is_splat(LLVMValueRef value) {
  if (kind_of(value) != LLVMVectorTypeKind)
    return kind_of(value) != LLVMScalableVectorTypeKind;
  bool is_first = opcode_of(value) == LLVMShuffleVector;
  for (unsigned i = 0; is_first && i < LLVMGetNumMaskElements(value); i++)
    is_first = LLVMGetMaskValue(value, i) == 0;
  return is_first;
}

static bool find_slope(LLVMValueRef value, int depth, uint64_t *slope);

// A counter keeps its first slope if all its lanes take the same steps.
static bool find_counters_slope(LLVMValueRef phi, int depth, uint64_t *slope) {
  for (unsigned i = 0; LLVMCountIncoming(phi) == 2 && i < 2; i++) {
    LLVMValueRef next = LLVMGetIncomingValue(phi, i);
    if (opcode_of(next) == LLVMAdd && operand(next, 0) == phi)
      return find_slope(operand(next, 1), depth, slope) && !*slope &&
             find_slope(LLVMGetIncomingValue(phi, !i), depth, slope);
  }
  return false;
}

// By how much each word exceeds that in the lane before, if that is one number.
static bool find_slope(LLVMValueRef value, int depth, uint64_t *slope) {
  uint64_t left = 0, right = 0, factor = 0;
  *slope = 0;
  if (is_splat(value))
    return true;
  if (depth++ == DEEPEST)
    return false;
  LLVMOpcode opcode = opcode_of(value);
  if (!opcode)
    return is_ramp(value, &left, slope);
  if (opcode == LLVMPHI)
    return find_counters_slope(value, depth, slope);
  if (!LLVMIsABinaryOperator(value) || !find_slope(operand(value, 0), depth, &left) ||
      !find_slope(operand(value, 1), depth, &right))
    return false;
  switch (opcode) {
  case LLVMOr:
  case LLVMAdd:
    *slope = left + right;
    return opcode == LLVMAdd || LLVMGetIsDisjoint(value);
  case LLVMSub:
    *slope = left - right;
    return true;
  case LLVMMul:
  case LLVMShl:
    if (right || !is_ramp(operand(value, 1), &factor, &right))
      return false;
    *slope = opcode == LLVMMul ? left * factor : left << factor % 64;
    return true;
  default:
    return false;
  }
}

static bool is_later_word(LLVMValueRef value) {
  return opcode_of(value) == LLVMExtractElement && is_integer(value) && bits_of(value) == 64 &&
         is_small_constant(operand(value, 1)) && constant_of(operand(value, 1)) > 0;
}

// In a loop that is one block, no lane is idle, and so the first has not overflowed.
static bool has_no_branch(LLVMBasicBlockRef block) {
  LLVMValueRef branch = terminator_of(block);
  return is_conditional_branch(branch) &&
         (LLVMGetSuccessor(branch, 0) == block || LLVMGetSuccessor(branch, 1) == block);
}

// One that is taken before `lane` in its block, or else a new one.
static LLVMValueRef find_first_lane(LLVMBuilderRef builder, LLVMValueRef vector,
                                    LLVMValueRef lane) {
  enum { FARTHEST = 128 };
  LLVMValueRef at = lane;
  for (int i = 0; i < FARTHEST && (at = LLVMGetPreviousInstruction(at)); i++)
    if (opcode_of(at) == LLVMExtractElement && operand(at, 0) == vector &&
        LLVMIsNull(operand(at, 1)))
      return at;
  return LLVMBuildExtractElement(builder, vector, LLVMConstNull(LLVMTypeOf(lane)), "");
}

bool strides_simplify_lanes(LLVMBuilderRef builder, LLVMValueRef kernel) {
  bool has_any = false;
  EACH_BLOCK (block, kernel)
    EACH_INSTRUCTION (lane, block) {
      uint64_t slope;
      if (!is_later_word(lane) || LLVMIsAConstant(operand(lane, 0)) || !has_no_branch(block) ||
          !find_slope(operand(lane, 0), 0, &slope))
        continue;
      LLVMTypeRef word = LLVMTypeOf(lane);
      LLVMPositionBuilderBefore(builder, lane);
      LLVMValueRef first = find_first_lane(builder, operand(lane, 0), lane);
      uint64_t rise = slope * (uint64_t)constant_of(operand(lane, 1));
      ir_replace(lane, LLVMBuildAdd(builder, first, LLVMConstInt(word, rise, false), ""));
      has_any = true;
    }
  return has_any;
}
