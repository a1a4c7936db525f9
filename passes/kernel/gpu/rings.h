// A ring is local memory in slots, of which each turn of a march fills the oldest.
#ifndef STENCIL_PASSES_KERNEL_GPU_RINGS_H
#define STENCIL_PASSES_KERNEL_GPU_RINGS_H

#include "passes/kernel/gpu/group.h"

// Returns variables that say where each slot starts, from the newest on.
LLVMValueRef *ring_start(const struct group *group, int slots, int64_t slot_bytes);
void ring_turn(const struct group *group, const LLVMValueRef *starts, int slots);

// The element at `number` plus a constant, in the slot whose variable is `start`.
LLVMValueRef ring_element(const struct group *group, LLVMValueRef ring, LLVMValueRef start,
                          LLVMValueRef number, int64_t constant);

#endif
