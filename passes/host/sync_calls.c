#include "passes/host/sync_calls.h"

#include "passes/host/effects.h"
#include "passes/support/bridge.h"

LLVMValueRef sync_is_pending(LLVMBuilderRef ir) {
  LLVMValueRef flag = LLVMGetNamedGlobal(build_module(ir), STENCIL_PREFIX "pending");
  if (!flag) {
    flag = LLVMAddGlobal(build_module(ir), build_word_type(ir), STENCIL_PREFIX "pending");
    LLVMSetThreadLocal(flag, true);
    LLVMSetAlignment(flag, sizeof(int64_t));
  }
  LLVMValueRef address = build_intrinsic(ir, "llvm.threadlocal.address", VALUES(flag));
  return LLVMBuildIsNotNull(ir, LLVMBuildLoad2(ir, build_word_type(ir), address, ""), "pending");
}

// Ends the builder's block with the test, and goes on in a new one.
static void branch(LLVMBuilderRef ir, LLVMBasicBlockRef otherwise) {
  LLVMBasicBlockRef then = build_block(ir, "synchronise");
  bridge_set_unlikely(LLVMBuildCondBr(ir, sync_is_pending(ir), then, otherwise));
  LLVMPositionBuilderAtEnd(ir, then);
}

// Leaves the builder at the open end of the first part.
static LLVMBasicBlockRef split_before(LLVMBuilderRef ir, LLVMValueRef instruction) {
  LLVMBasicBlockRef before = block_of(instruction), rest = bridge_split_block(instruction);
  LLVMInstructionEraseFromParent(terminator_of(before));
  LLVMPositionBuilderAtEnd(ir, before);
  return rest;
}

LLVMBasicBlockRef sync_open(LLVMBuilderRef ir) {
  LLVMValueRef next = bridge_insertion_point(ir);
  LLVMBasicBlockRef after = next ? split_before(ir, next) : build_block(ir, "current");
  branch(ir, after);
  return after;
}

LLVMBasicBlockRef sync_open_instead(LLVMBuilderRef ir, LLVMValueRef first, LLVMValueRef last) {
  build_before(ir, last);
  LLVMBasicBlockRef after = bridge_split_block(LLVMGetNextInstruction(last));
  branch(ir, split_before(ir, first));
  return after;
}

void sync_fence(LLVMBuilderRef ir) {
  ir_set_tag(LLVMBuildFence(ir, LLVMAtomicOrderingSequentiallyConsistent, true, ""), OWN_MARK, 1);
}

void sync_close(LLVMBuilderRef ir, LLVMBasicBlockRef after) {
  sync_fence(ir);
  LLVMBuildBr(ir, after);
  LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(ir);
  LLVMPositionBuilder(ir, after, LLVMGetFirstInstruction(after));
  LLVMSetCurrentDebugLocation2(ir, location);
}

void sync_touch(LLVMBuilderRef ir, LLVMValueRef pointer, LLVMValueRef size, bool writes) {
  LLVMBasicBlockRef after = sync_open(ir);
  build_call(ir, STENCIL_PREFIX "touch", NULL,
             VALUES(pointer, LLVMBuildZExtOrBitCast(ir, size, build_word_type(ir), ""),
                    build_word(ir, writes)));
  sync_close(ir, after);
}

void sync_touch_value(LLVMBuilderRef ir, LLVMValueRef pointer, LLVMTypeRef type, bool writes) {
  sync_touch(ir, pointer, build_word(ir, ir_size_of(build_module(ir), type)), writes);
}

void sync_release(LLVMBuilderRef ir, enum stencil_release what) {
  LLVMBasicBlockRef after = sync_open(ir);
  build_call(ir, STENCIL_PREFIX "release", NULL, VALUES(build_word(ir, what)));
  sync_close(ir, after);
}

void sync_release_before(LLVMBuilderRef ir, LLVMValueRef instruction) {
  while (LLVMIsAPHINode(instruction) || LLVMIsALandingPadInst(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  build_before(ir, instruction);
  sync_release(ir, STENCIL_EVERYTHING);
}
