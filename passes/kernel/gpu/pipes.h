// Builds the pipes of plan/pipe_sizes.h.
#ifndef STENCIL_PASSES_KERNEL_GPU_PIPES_H
#define STENCIL_PASSES_KERNEL_GPU_PIPES_H

#include "passes/kernel/gpu/group.h"
#include "passes/plan/pipe_sizes.h"

// A series of equal pipes, after the plan in the first.
void pipes_allocate(struct pipe *pipes, int count, const struct group *group, const char *name);

// These concern the group's current point. An age counts planes back from the newest.
void pipe_push(const struct pipe *pipe, const struct group *group, LLVMValueRef value);
LLVMValueRef pipe_column(const struct pipe *pipe, const struct group *group, int age);
// Puts the element in the ring, for the reads after the next barrier.
void pipe_publish(const struct pipe *pipe, const struct group *group);
// All the points of the run must have been pushed.
LLVMValueRef pipe_read(const struct pipe *pipe, const struct group *group,
                       const struct access *access);

// Ends a turn of a series of pipes: the oldest slot is the next to be filled.
void pipe_turn(const struct pipe *pipe, const struct group *group);

// The element with this number in the slot that was filled so many turns ago.
LLVMValueRef pipe_ring_at(const struct pipe *pipe, const struct group *group, int turns_ago,
                          LLVMValueRef number);

#endif
