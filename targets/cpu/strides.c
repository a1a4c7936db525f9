#include "targets/cpu/strides.h"

#include "targets/cpu/cpu.h"
#include "targets/ir/ir.h"

enum { MOST_ELEMENTS = 4, DEEPEST = 16 };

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
    return true;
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

// By how much each word or address exceeds that in the lane before, if that is one number.
static bool find_slope(LLVMValueRef value, int depth, uint64_t *slope) {
  uint64_t left = 0, right = 0, factor = 0;
  *slope = 0;
  if (is_splat(value))
    return true;
  LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(value));
  if (depth++ == DEEPEST || (LLVMGetTypeKind(type) != LLVMPointerTypeKind &&
                             type != LLVMInt64TypeInContext(context_of(value))))
    return false;
  LLVMOpcode opcode = opcode_of(value);
  if (!opcode)
    return is_ramp(value, &left, slope);
  if (opcode == LLVMPHI)
    return find_counters_slope(value, depth, slope);
  if (opcode == LLVMIntToPtr)
    return find_slope(operand(value, 0), depth, slope);
  if (LLVMGetNumOperands(value) != 2 || !find_slope(operand(value, 0), depth, &left) ||
      !find_slope(operand(value, 1), depth, &right))
    return false;
  switch (opcode) {
  case LLVMGetElementPtr:
    factor = LLVMABISizeOfType(
        LLVMGetModuleDataLayout(LLVMGetGlobalParent(LLVMGetBasicBlockParent(block_of(value)))),
        LLVMGetGEPSourceElementType(value));
    *slope = left + factor * right;
    return true;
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

// The last store ends with the last lane, so that a load of the next element need not wait for it.
static void build_stores(LLVMBuilderRef builder, LLVMValueRef scatter, int elements) {
  LLVMContextRef context = context_of(scatter);
  LLVMTypeRef number = LLVMInt32TypeInContext(context), truth = LLVMInt1TypeInContext(context);
  LLVMValueRef vector = operand(scatter, 0);
  LLVMTypeRef type = LLVMTypeOf(vector);
  int width = (int)LLVMGetVectorSize(type), span = (width - 1) * elements + 1;
  LLVMValueRef pointer =
      LLVMBuildExtractElement(builder, operand(scatter, 1), LLVMConstNull(number), "");
  for (int done = 0; done < span; done += width) {
    int start = done + width < span ? done : span - width;
    LLVMValueRef lanes[width], mask[width], offset = LLVMConstInt(number, (unsigned)start, false);
    for (int i = 0; i < width; i++) {
      lanes[i] = LLVMConstInt(number, (unsigned)((start + i) / elements), false);
      mask[i] = LLVMConstInt(truth, (start + i) % elements == 0 && start + i >= done, false);
    }
    cpu_build_masked_access(
        builder, type, LLVMBuildGEP2(builder, LLVMGetElementType(type), pointer, &offset, 1, ""),
        LLVMConstVector(mask, (unsigned)width),
        LLVMBuildShuffleVector(builder, vector, vector, LLVMConstVector(lanes, (unsigned)width),
                               ""));
  }
}

bool strides_replace_scatters(LLVMBuilderRef builder, LLVMValueRef kernel) {
  bool has_any = false;
  EACH_BLOCK (block, kernel)
    EACH_INSTRUCTION (call, block) {
      uint64_t slope;
      if (!ir_calls(call, "llvm.masked.scatter") ||
          operand(call, 2) != LLVMConstAllOnes(LLVMTypeOf(operand(call, 2))) ||
          !find_slope(operand(call, 1), 0, &slope))
        continue;
      uint64_t size = (uint64_t)ir_size_of(LLVMGetGlobalParent(kernel),
                                           LLVMGetElementType(LLVMTypeOf(operand(call, 0))));
      if (!slope || slope % size || slope / size > MOST_ELEMENTS)
        continue;
      LLVMPositionBuilderBefore(builder, call);
      LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
      build_stores(builder, call, (int)(slope / size));
      LLVMSetCurrentDebugLocation2(builder, NULL);
      ir_replace(call, NULL);
      has_any = true;
    }
  return has_any;
}
