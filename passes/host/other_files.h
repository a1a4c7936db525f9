// Lets a region go on through a direct call into another file, with ordinary separate compilation.
//
// A file with a region gives its functions *doors*: hidden records, each with the function's
// address and a copy of it that is host code throughout. A caller has a weak reference to the door.
#ifndef STENCIL_PASSES_HOST_OTHER_FILES_H
#define STENCIL_PASSES_HOST_OTHER_FILES_H

#include "passes/support/builder.h"
#include "passes/support/flow.h"
#include "passes/support/lists.h"

// On the declaration of a function that is taken to launch nests.
#define SWEEPS_MARK "stencil.sweeps"

// On a function that is to have no door.
#define NO_DOOR_MARK "stencil.no_door"

// Whether this calls a function that may have a door.
bool other_files_is_call(LLVMValueRef instruction);

// Whether a value follows from a counter of `loop`, which may be in memory, or from a pointer that
// it steps.
bool other_files_advances(struct flow_loop *loop, LLVMValueRef value);
// Whether a call gets a pointer that advances with `loop`, which may be null.
bool other_files_passes_part(struct flow_loop *loop, LLVMValueRef call);

// A guess: whether such a call, directly within `loop`, works on whole arrays rather than on one
// point. `loop` may be null.
bool other_files_may_sweep(const struct flow *flow, struct flow_loop *loop, bool is_outermost,
                           LLVMValueRef call);

// The sites must be in place, and the host code not yet instrumented.
void other_files_add_doors(struct arena *arena, LLVMModuleRef module);

// Makes the call, before which the builder stands, use the door if there is one, or else release.
void other_files_redirect(struct arena *arena, LLVMBuilderRef ir, LLVMValueRef call,
                          const char *cause);

#endif
