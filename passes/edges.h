// Finds where the rows and columns of a bordered tile lie, at the edges of the grid too.
#ifndef STENCIL_PASSES_EDGES_H
#define STENCIL_PASSES_EDGES_H

#include "passes/group.h"

// Returns tables in local memory, by depth. They may be used after a barrier.
LLVMValueRef *edges_build_tables(struct group *group, const struct tile *tile, int number);

// Of an element of the tile. Makes the i1 `misfit` true if the accesses disagree about it.
LLVMValueRef edges_address(const struct group *group, const LLVMValueRef *tables,
                           const LLVMValueRef *coordinates, LLVMValueRef *misfit);

#endif
