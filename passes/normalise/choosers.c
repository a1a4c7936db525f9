#include "passes/normalise/choosers.h"

#include "passes/support/bridge.h"

enum { LONGEST = 30 };

static bool is_chooser(LLVMValueRef function) {
  if (LLVMIsDeclaration(function) || bridge_is_interposable(function) ||
      ir_has_attribute(function, "noinline") || ir_count_instructions(function) > LONGEST)
    return false;
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (at, block) {
      LLVMOpcode opcode = opcode_of(at);
      if (!is_access(at) && opcode != LLVMAlloca && opcode != LLVMFCmp && opcode != LLVMBr &&
          opcode != LLVMRet && opcode != LLVMPHI)
        return false;
    }
  return true;
}

static bool takes_variable(LLVMValueRef call) {
  for (int i = 0; i < (int)LLVMGetNumArgOperands(call); i++) {
    LLVMTypeKind kind = opcode_of(operand(call, i)) == LLVMAlloca
                            ? LLVMGetTypeKind(LLVMGetAllocatedType(operand(call, i)))
                            : LLVMVoidTypeKind;
    if (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind)
      return true;
  }
  return false;
}

void choosers_inline(struct arena *arena, LLVMValueRef function) {
  value_list instructions = ir_instructions(arena, function), calls = {0};
  EACH (call, instructions)
    if (ir_callee(call) && is_pointer(call) && takes_variable(call) && is_chooser(ir_callee(call)))
      PUSH(arena, calls, call);
  EACH (call, calls)
    bridge_inline(call, NULL, NULL);
}
