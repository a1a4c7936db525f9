// Finds a function's regions, from the markers that the plugin left.
#ifndef STENCIL_PASSES_NEST_REGION_H
#define STENCIL_PASSES_NEST_REGION_H

#include "passes/support/flow.h"
#include "passes/support/lists.h"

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

// The clauses for code at a DILocation within a region. They do not reach into a function that it
// calls, even once that is inlined. Either argument may be null.
const struct clauses *region_clauses_at(const struct region *region, LLVMMetadataRef location);

// Whether the statement at a DILocation is the one after the pragma. `region` may be null.
bool region_starts_with(const struct region *region, LLVMMetadataRef location);

// Removes the markers of one region.
void region_remove(struct arena *arena, LLVMValueRef begin);
// Those of the regions, and what is left of those that normalising has declared.
void region_remove_markers(struct arena *arena, LLVMModuleRef module);

// Whether the pragma behind this call has a clause of its own.
bool region_has_clauses(LLVMValueRef begin);

#endif
