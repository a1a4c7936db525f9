// The passes as the plugin sees them: one function that accelerates a module's regions.
#ifndef STENCIL_PASSES_PIPELINE_H
#define STENCIL_PASSES_PIPELINE_H

#include "passes/support/options.h"

#ifdef __cplusplus
extern "C" {
#endif

// Accelerates the nests of every region and removes the markers; returns whether there were any.
// It expects IR as clang emits it, before any optimisation. Remarks (named "stencil"), warnings
// and errors go to the diagnostic handler of the module's context.
bool pipeline_run(LLVMModuleRef module, const struct pipeline_options *options);

// The one architecture that it generates code for: its name, and a triple.
const char *pipeline_host_name(void);
const char *pipeline_host_triple(void);

#ifdef __cplusplus
}
#endif
#endif
