// The paths of a loop that print, exit, throw, return or jump out. Each is cut off and becomes a
// hazard, as in traps.h: if any point would take one, the original loop runs instead of the kernel.
#ifndef STENCIL_PASSES_NORMALISE_COLD_PATHS_H
#define STENCIL_PASSES_NORMALISE_COLD_PATHS_H

#include "passes/nest/nest.h"

// On the marker of a path: its enum cold_kind.
#define COLD_TAG "stencil.cold"

enum cold_kind {
  COLD_CALLS,  // a function that may do any amount of work, and goes on
  COLD_LISTS,  // it prints to stdout, and does nothing else
  COLD_PRINTS, // and goes on
  COLD_JUMPS,  // out of the nest
  COLD_ENDS    // in a call that does not return
};

// The block whose test ends a loop in the ordinary way, or null. The loop may be the host's.
LLVMBasicBlockRef cold_paths_find_test(struct flow_loop *loop);

// Builds what stands in a body for a block of the host at which the loop is left early.
void cold_paths_build_exit(struct nest *nest, LLVMBasicBlockRef exit);

// Cuts the paths that make a call which no nest may hold, or end in one of those blocks. A call
// that every iteration makes stays.
void cold_paths_cut_calls(struct nest *nest);
// Cuts the breaks of the outermost loop. Returns whether there were any.
bool cold_paths_cut_breaks(struct nest *nest);

bool cold_paths_is_marker(LLVMValueRef instruction);
bool cold_paths_are_in(const struct nest *nest);

// The function that a marker's path calls: empty if it has no name, and null if there is no call.
const char *cold_paths_callee(const struct nest *nest, LLVMValueRef marker);

// Refuses the nest for the path that a marker stands for.
bool cold_paths_refuse(struct nest *nest, LLVMValueRef marker);

#endif
