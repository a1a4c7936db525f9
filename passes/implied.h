// The `functions` flag: adds the regions that pragmas would, where there is something to gain.
#ifndef STENCIL_PASSES_IMPLIED_H
#define STENCIL_PASSES_IMPLIED_H

#include "passes/support/options.h"

void implied_add_regions(LLVMModuleRef module, const struct pipeline_options *options);

#endif
