// The `survey` flag: says of each outermost loop without a pragma whether it should have one.
#ifndef STENCIL_PASSES_SURVEY_H
#define STENCIL_PASSES_SURVEY_H

#include "passes/support/options.h"

// Leaves the module as it is.
void survey_run(LLVMModuleRef module, const struct pipeline_options *options);

#endif
