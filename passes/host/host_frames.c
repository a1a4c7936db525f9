// A variable on the stack may not end while a launch that uses it waits, or a GPU holds a copy.
#include "passes/host/host_parts.h"
#include "passes/host/sync_calls.h"
#include "passes/support/bridge.h"

void host_frames_end_stack(LLVMBuilderRef ir, LLVMValueRef top) {
  LLVMValueRef now = build_stack_pointer(ir);
  sync_touch(ir, now, build_op(ir, LLVMSub, build_to_word(ir, top), build_to_word(ir, now)),
             STENCIL_ENDS);
}

void host_frames_end_variable(struct instrumenter *instrumenter, LLVMValueRef variable) {
  LLVMBuilderRef ir = instrumenter->ir;
  if (LLVMIsAAllocaInst(variable) && is_small_constant(operand(variable, 0)) &&
      effects_is_shared(&instrumenter->effects, variable))
    sync_touch(ir, variable,
               build_word(ir, constant_of(operand(variable, 0)) *
                                  ir_size_of(build_module(ir), LLVMGetAllocatedType(variable))),
               STENCIL_ENDS);
}

static bool has_lifetime_markers(LLVMValueRef variable) {
  EACH_USER (user, variable)
    if (ir_calls(user, "llvm.lifetime.end"))
      return true;
  return false;
}

void host_frames_end(struct instrumenter *instrumenter, const struct host *host,
                     LLVMValueRef stack_on_entry) {
  EACH (variable, host->code)
    if (LLVMIsAAllocaInst(variable) && bridge_is_static_variable(variable) &&
        !has_lifetime_markers(variable))
      host_frames_end_variable(instrumenter, variable);
  for (unsigned i = 0; i < LLVMCountParams(host->function); i++)
    if (ir_copied_type(host->function, i))
      sync_touch_value(instrumenter->ir, LLVMGetParam(host->function, i),
                       ir_copied_type(host->function, i), STENCIL_ENDS);
  if (stack_on_entry)
    host_frames_end_stack(instrumenter->ir, stack_on_entry);
}

// If LLVM learnt the size of a VLA, it would move that into the fixed frame.
static void hide_size(LLVMBuilderRef ir, LLVMValueRef variable) {
  build_before(ir, variable);
  LLVMTypeRef word = build_word_type(ir), type = LLVMFunctionType(word, &word, 1, false);
  LLVMValueRef size = LLVMBuildZExtOrBitCast(ir, operand(variable, 0), word, "");
  LLVMValueRef nothing = LLVMGetInlineAsm(type, "", 0, "=r,0", strlen("=r,0"), false, false,
                                          LLVMInlineAsmDialectATT, false);
  LLVMSetOperand(variable, 0, LLVMBuildCall2(ir, type, nothing, &size, 1, ""));
}

LLVMValueRef host_frames_gather(LLVMValueRef function) {
  LLVMValueRef start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  while (LLVMIsAAllocaInst(start) && bridge_is_static_variable(start))
    start = LLVMGetNextInstruction(start);
  for (LLVMValueRef at = start, next; at; at = next) {
    next = LLVMGetNextInstruction(at);
    if (LLVMIsAAllocaInst(at) && bridge_is_static_variable(at))
      bridge_move_before(at, start);
  }
  return start;
}

LLVMValueRef host_frames_prepare(struct instrumenter *instrumenter, const struct host *host) {
  bool moves = false;
  EACH (variable, host->code)
    if (LLVMIsAAllocaInst(variable) && !bridge_is_static_variable(variable)) {
      hide_size(instrumenter->ir, variable);
      moves = true;
    }
  build_before(instrumenter->ir, host_frames_gather(host->function));
  return moves && host->whole ? build_stack_pointer(instrumenter->ir) : NULL;
}
