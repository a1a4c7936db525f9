// Finds a function's regions, from the markers that the plugin left.
#ifndef STENCIL_PASSES_REGION_H
#define STENCIL_PASSES_REGION_H

#include "passes/flow.h"
#include "passes/lists.h"

// Those of a region and of the regions around it. The values are the host function's.
struct clauses {
  LLVMValueRef condition, device; // or null
  bool approx, independent;
  LIST(int64_t) tile;
  value_list reductions; // for each: operator, address, bytes
};

struct region {
  LLVMValueRef begin;
  struct region *parent;
  struct clauses clauses;
};

struct region_map {
  LIST(struct region *) regions;
  struct map innermost; // for each instruction within a region
};

bool region_is_in(LLVMValueRef function);
struct region_map region_find_all(struct arena *arena, const struct flow *flow);

void region_remove_markers(struct arena *arena, LLVMValueRef function);

// Whether the pragma behind this call has a clause of its own.
bool region_has_clauses(LLVMValueRef begin);

#endif
