// Embeds the runtime, so that a program needs no library.
#ifndef STENCIL_PASSES_EMIT_RUNTIME_H
#define STENCIL_PASSES_EMIT_RUNTIME_H

#include "passes/support/arena.h"
#include "passes/support/options.h"

#include <llvm-c/Types.h>

// On a launcher whose nest may need rt/legality/pivots.h.
#define PIVOTS_MARK "stencil-pivots"
// On one whose nest needs rt/cpu/serial.h.
#define SERIAL_MARK "stencil-serial"

// A bit for each part of rt/abi/parts.h that the module needs. Its sites and directives must be in
// place, and its host code not yet instrumented.
unsigned runtime_choose_parts(struct arena *arena, LLVMModuleRef module,
                              const struct pipeline_options *options, bool has_probes);

// Adds them to a module that names any of the runtime's symbols, and gives those their version.
void runtime_embed(struct arena *arena, LLVMModuleRef module, unsigned parts);

#endif
