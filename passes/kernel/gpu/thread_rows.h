// Builds the points of a GPU group. Each thread takes a run of neighbouring rows, which share what
// they read of a window, and whose other loads are all in flight together.
#ifndef STENCIL_PASSES_KERNEL_GPU_THREAD_ROWS_H
#define STENCIL_PASSES_KERNEL_GPU_THREAD_ROWS_H

#include "passes/kernel/gpu/group.h"

// Makes a point of the run with this number the current one, where runs have this length.
void thread_rows_place(struct group *group, LLVMValueRef number, int length, int in_run);

// All the points of the tile.
void thread_rows_build(struct group *group, int length);

#endif
