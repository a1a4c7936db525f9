// Where pragmas would best stand, to judge by what a scout has found.
#ifndef STENCIL_PASSES_PLACEMENT_H
#define STENCIL_PASSES_PLACEMENT_H

#include "passes/describe/worth.h"
#include "passes/scout.h"

// A loop that should have a pragma before it.
struct place {
  LLVMMetadataRef location;
  int rank;                // as in enclose.h
  const struct nest *nest; // null for a time loop
  bool is_flat;            // its nests are single loops
  int depth;               // of the loops around it, and one more if it only reads
  LLVMValueRef step;       // what a time loop calls, if it is not known to repeat a nest; or null
};
typedef LIST(struct place) place_list;

// On an outermost loop that has no pragma.
struct verdict {
  LLVMMetadataRef location;
  int64_t hotness;         // as in hotness.h
  place_list places;       // itself, or loops within it
  LLVMMetadataRef doubted; // a loop within it that would be one, but seems short; or null
  bool has_inner_loop;     // and is no nest
  enum worth worth;        // if it is a nest
  struct refusal refusal;  // if it is not; a barred function's has no name
};

// For a function of the scout's module.
struct placement {
  LLVMValueRef function;
  LIST(struct verdict) verdicts;
  bool is_whole; // one pragma before the function serves better than those of its places
};

struct placements {
  LIST(struct placement) functions;
  value_list no_steps; // the functions that a time loop of another file should not go through
};

// The scout must not be one by name. All is in its arena.
struct placements placement_find(struct scout *scout);

#endif
