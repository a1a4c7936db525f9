// What host.c shares with the files that handle its loops and its stack frames.
#ifndef STENCIL_PASSES_HOST_HOST_PARTS_H
#define STENCIL_PASSES_HOST_HOST_PARTS_H

#include "passes/host/effects.h"

struct host {
  LLVMValueRef function;
  bool whole;          // or only its regions
  value_list code;     // as it was before any change
  value_list exits;    // the end markers of its outermost regions
  value_list escapees; // what follows the calls in original loops that may themselves launch
  value_list polls;    // the branches back of loops that might never call the runtime
  struct map is_code;
};

struct instrumenter {
  struct arena *arena;
  LLVMBuilderRef ir;
  struct effects effects;
  LIST(struct host *) hosts;
  struct map copies; // by the user's function
  int copied;
  int depth; // of the accessors that are being copied
};

// May take instructions out of the host's code.
void host_loops_add_twins(struct instrumenter *instrumenter, struct host *host);

// A test in the entry block splits that, so this moves its variables to the front. Returns the
// instruction after them.
LLVMValueRef host_frames_gather(LLVMValueRef function);
// Returns the stack pointer on entry if the function moves it, or else null.
LLVMValueRef host_frames_prepare(struct instrumenter *instrumenter, const struct host *host);

// These synchronise what ends where the builder stands: the stack below `top`, one variable, or the
// whole frame.
void host_frames_end_stack(LLVMBuilderRef ir, LLVMValueRef top);
void host_frames_end_variable(struct instrumenter *instrumenter, LLVMValueRef variable);
void host_frames_end(struct instrumenter *instrumenter, const struct host *host,
                     LLVMValueRef stack_on_entry);

#endif
