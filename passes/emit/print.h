// A nest in words, for tests, for the `dump` flag and for remarks.
#ifndef STENCIL_PASSES_EMIT_PRINT_H
#define STENCIL_PASSES_EMIT_PRINT_H

#include "passes/kernel/kernels.h"

// Several lines each.
const char *print_description(struct nest *nest);
const char *print_plan(struct nest *nest);
const char *print_module(struct arena *arena, LLVMModuleRef module);

// One sentence. `lanes` is the most that a CPU kernel has.
const char *print_summary(struct nest *nest, int lanes);

// What the last stage has made, to the standard output, if the pipeline stops early.
void print_stage(struct nest *nest, const struct kernels *kernels);

#endif
