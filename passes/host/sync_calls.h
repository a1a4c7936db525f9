// Builds the calls that keep the host's view of memory current. Each stands under a test of
// __stencil_runtime_pending, so that it costs a load and a branch while nothing waits.
#ifndef STENCIL_PASSES_HOST_SYNC_CALLS_H
#define STENCIL_PASSES_HOST_SYNC_CALLS_H

#include "passes/support/builder.h"
#include "rt/abi/nest.h"

// Whether this thread has queued launches or data on a GPU.
LLVMValueRef sync_is_pending(LLVMBuilderRef ir);

// Opens code that runs only then, where the builder stands: before an instruction, or at the end
// of a block. Returns the block to pass to sync_close, which goes on there.
LLVMBasicBlockRef sync_open(LLVMBuilderRef ir);
// The same, for code that runs in the place of the instructions from `first` to `last`, none of
// which may have a user outside them.
LLVMBasicBlockRef sync_open_instead(LLVMBuilderRef ir, LLVMValueRef first, LLVMValueRef last);
void sync_close(LLVMBuilderRef ir, LLVMBasicBlockRef after);

// On a function without locations: the whole cause of all its calls.
#define CAUSE_MARK "stencil.cause"
// Says why the next call may run the queue, with the builder's location.
void sync_give_cause(LLVMBuilderRef ir, const char *what);

// For after a call that synchronises. LLVM takes a call for unable to change what a `restrict`
// pointer alone has seen, but not a fence; and this kind costs no instruction.
void sync_fence(LLVMBuilderRef ir);

// These open and close by themselves.
void sync_touch(LLVMBuilderRef ir, LLVMValueRef pointer, LLVMValueRef size, enum stencil_touch how);
void sync_touch_value(LLVMBuilderRef ir, LLVMValueRef pointer, LLVMTypeRef type,
                      enum stencil_touch how);
void sync_release(LLVMBuilderRef ir, enum stencil_release what, const char *cause);
void sync_release_unless(LLVMBuilderRef ir, LLVMValueRef condition, const char *cause);

// Releases everything, before this instruction or the first after it that can have code before it.
void sync_release_before(LLVMBuilderRef ir, LLVMValueRef instruction);

#endif
