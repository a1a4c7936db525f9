// Tries the pragma on functions that lack it, in a copy of the module, and builds no kernels.
#ifndef STENCIL_PASSES_SCOUT_H
#define STENCIL_PASSES_SCOUT_H

#include "passes/search.h"

struct scout {
  struct search search; // in the copy, with a region around each of `functions`
  value_list functions;
  value_list barred; // those that were wanted, but can have no region
};

// Takes the functions outside system headers that match one of the `functions` flag's names, and
// follows their calls as a pragma would. Without `by_name` it takes all that have a loop, and looks
// at each by itself.
void scout_start(struct scout *scout, LLVMModuleRef module, const struct pipeline_options *options,
                 bool by_name);
void scout_finish(struct scout *scout);

#endif
