// Finds where the rows and columns of a bordered window lie, at the edges of the grid too.
#ifndef STENCIL_PASSES_KERNEL_GPU_STAGING_EDGES_H
#define STENCIL_PASSES_KERNEL_GPU_STAGING_EDGES_H

#include "passes/kernel/gpu/group.h"

// Returns tables in local memory, by depth. They may be used after a barrier.
LLVMValueRef *staging_edges_build_tables(struct group *group, const struct window *window,
                                         int number);

enum edges_flag {
  EDGES_MISFIT = 1,     // the accesses disagree about a row or a column
  EDGES_BROKEN_ROWS = 2 // those of a window that was guessed to be dense are not
};

// Raises such flags in an i32 of local memory.
void staging_edges_check(const struct group *group, const struct window *window,
                         const LLVMValueRef *tables, LLVMValueRef flags);

// Of the element at these coordinates of the window.
LLVMValueRef staging_edges_address(const struct group *group, const LLVMValueRef *tables,
                                   const LLVMValueRef *coordinates);

#endif
