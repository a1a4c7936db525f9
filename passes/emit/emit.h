// The last stage of a nest: adds its kernels, its descriptor and its launcher to the module.
#ifndef STENCIL_PASSES_EMIT_EMIT_H
#define STENCIL_PASSES_EMIT_EMIT_H

#include "passes/kernel/kernels.h"

// There is no launcher if a fault was reported. A `quiet` nest gets no remark or dump.
void emit(struct nest *nest, struct kernels *kernels, bool quiet);

#endif
