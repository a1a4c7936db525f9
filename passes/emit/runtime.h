// Embeds the runtime, so that a program needs no library.
#ifndef STENCIL_PASSES_EMIT_RUNTIME_H
#define STENCIL_PASSES_EMIT_RUNTIME_H

#include "passes/nest/nest.h"
#include "targets/arch/arch.h"

// Whether the plugin was built with a runtime for it.
bool runtime_exists_for(const struct arch *host);

// A bit for each part of rt/abi/parts.h that the launches of a planned nest may need.
unsigned runtime_parts_of(struct nest *nest);

// The same for the rest of the module. Its sites and directives must be in place, and its host code
// not yet instrumented.
unsigned runtime_choose_parts(struct arena *arena, LLVMModuleRef module,
                              const struct pipeline_options *options);

// Adds them to a module that names any of the runtime's symbols, and gives those their version.
void runtime_embed(struct arena *arena, LLVMModuleRef module, unsigned parts);

#endif
