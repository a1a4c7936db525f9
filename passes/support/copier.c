#include "passes/support/copier.h"

#include "passes/support/bridge.h"
#include "targets/ir/lines.h"

LLVMValueRef copier_keep(struct copier *copier, LLVMValueRef value) {
  (void)copier;
  return value;
}

void copier_set(struct copier *copier, LLVMValueRef value, LLVMValueRef copy) {
  map_put(copier->arena, &copier->copies, value, copy);
}

LLVMValueRef copier_value(struct copier *copier, LLVMValueRef value) {
  LLVMValueRef copy = map_get(&copier->copies, value);
  if (copy || is_plain_constant(value) || kind_of(value) == LLVMMetadataTypeKind)
    return copy ? copy : value;
  copy = copier->find(copier, value);
  copier_set(copier, value, copy);
  return copy;
}

LLVMValueRef copier_callback(void *copier, LLVMValueRef value) {
  return copier_value(copier, value);
}

LLVMBasicBlockRef copier_block(const struct copier *copier, LLVMBasicBlockRef block) {
  LLVMValueRef copy = map_get(&copier->copies, LLVMBasicBlockAsValue(block));
  return copy ? LLVMValueAsBasicBlock(copy) : NULL;
}

LLVMBasicBlockRef copier_add_block(struct copier *copier, LLVMBasicBlockRef block) {
  LLVMBasicBlockRef copy = build_block(copier->builder, ir_name(LLVMBasicBlockAsValue(block)));
  copier_set(copier, LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(copy));
  return copy;
}

static LLVMValueRef declare_here(struct copier *copier, LLVMValueRef function) {
  LLVMModuleRef module = LLVMGetGlobalParent(build_function(copier->builder));
  LLVMValueRef found = LLVMGetNamedFunction(module, ir_name(function));
  return found ? found
               : LLVMAddFunction(module, ir_name(function), LLVMGlobalGetValueType(function));
}

LLVMValueRef copier_copy(struct copier *copier, LLVMValueRef instruction) {
  LLVMValueRef copy;
  if (opcode_of(instruction) == LLVMPHI) {
    copy = LLVMBuildPhi(copier->builder, LLVMTypeOf(instruction), ir_name(instruction));
  } else {
    copy = bridge_clone(instruction);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++) {
      LLVMValueRef value = operand(copy, i);
      bool is_callee = i == LLVMGetNumOperands(copy) - 1 && value == ir_callee(copy);
      LLVMSetOperand(copy, i,
                     is_callee ? declare_here(copier, value) : copier_value(copier, value));
    }
    LLVMInsertIntoBuilderWithName(copier->builder, copy, ir_name(instruction));
  }
  if (copier->keeps_metadata)
    LLVMInstructionSetDebugLoc(copy, LLVMInstructionGetDebugLoc(instruction));
  else
    bridge_drop_metadata(copy);
  lines_note(copy, LLVMInstructionGetDebugLoc(instruction));
  copier_set(copier, instruction, copy);
  return copy;
}
