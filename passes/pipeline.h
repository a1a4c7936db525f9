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

// Chooses the host's architecture by the first word of a triple, before any other call. Returns
// false, and changes nothing, unless the plugin was built for that one.
bool pipeline_choose_host(const char *triple);
// The name of the chosen one, and those of its CPU levels; null for a level that it lacks.
const char *pipeline_host_name(void);
const char *pipeline_level_name(enum stencil_cpu_level level);

#ifdef __cplusplus
}
#endif
#endif
