#include "passes/host/sync_calls.h"

#include "passes/host/effects.h"
#include "passes/nest/refusal.h"
#include "passes/support/bridge.h"

static LLVMValueRef thread_variable(LLVMBuilderRef ir, const char *name) {
  LLVMValueRef variable = LLVMGetNamedGlobal(build_module(ir), name);
  if (!variable) {
    variable = LLVMAddGlobal(build_module(ir), build_word_type(ir), name);
    LLVMSetThreadLocal(variable, true);
    LLVMSetAlignment(variable, sizeof(int64_t));
  }
  return build_intrinsic(ir, "llvm.threadlocal.address", VALUES(variable));
}

void sync_give_cause(LLVMBuilderRef ir, const char *what) {
  struct arena arena = {0};
  LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(ir);
  while (location_call(location))
    location = location_call(location);
  const char *text = ir_string_attribute(build_function(ir), CAUSE_MARK);
  if (!*text && location_line(location))
    text = arena_print(&arena, "%s:%u: %s", location_file(&arena, location),
                       location_line(location), what);
  if (*text)
    LLVMBuildStore(ir, ir_add_string(build_module(ir), text),
                   thread_variable(ir, STENCIL_PREFIX "cause"));
  arena_free(&arena);
}

LLVMValueRef sync_is_pending(LLVMBuilderRef ir) {
  LLVMValueRef address = thread_variable(ir, STENCIL_PREFIX "pending");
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

void sync_touch(LLVMBuilderRef ir, LLVMValueRef pointer, LLVMValueRef size,
                enum stencil_touch how) {
  static const char *const causes[] = {"host code reads what a launch writes",
                                       "host code writes what a launch uses",
                                       "a variable that a launch uses comes to its end"};
  LLVMBasicBlockRef after = sync_open(ir);
  sync_give_cause(ir, causes[how]);
  build_call(ir, STENCIL_PREFIX "touch", NULL,
             VALUES(pointer, LLVMBuildZExtOrBitCast(ir, size, build_word_type(ir), ""),
                    build_word(ir, how)));
  sync_close(ir, after);
}

void sync_touch_value(LLVMBuilderRef ir, LLVMValueRef pointer, LLVMTypeRef type,
                      enum stencil_touch how) {
  sync_touch(ir, pointer, build_word(ir, ir_size_of(build_module(ir), type)), how);
}

void sync_release(LLVMBuilderRef ir, enum stencil_release what, const char *cause) {
  LLVMBasicBlockRef after = sync_open(ir);
  sync_give_cause(ir, cause);
  build_call(ir, STENCIL_PREFIX "release", NULL, VALUES(build_word(ir, what)));
  sync_close(ir, after);
}

void sync_release_unless(LLVMBuilderRef ir, LLVMValueRef condition, const char *cause) {
  LLVMBasicBlockRef after = sync_open(ir), release = build_block(ir, "release");
  LLVMBuildCondBr(ir, condition, after, release);
  LLVMPositionBuilderAtEnd(ir, release);
  sync_give_cause(ir, cause);
  build_call(ir, STENCIL_PREFIX "release", NULL, VALUES(build_word(ir, STENCIL_UNPROMISED)));
  sync_close(ir, after);
}

void sync_release_before(LLVMBuilderRef ir, LLVMValueRef instruction) {
  while (LLVMIsAPHINode(instruction) || LLVMIsALandingPadInst(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  build_before(ir, instruction);
  sync_release(ir, STENCIL_EVERYTHING, "host code is too long to follow");
}
