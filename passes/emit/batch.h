// Compiles the kernels of several nests side by side, and equal kernels of a file only once.
#ifndef STENCIL_PASSES_EMIT_BATCH_H
#define STENCIL_PASSES_EMIT_BATCH_H

#include "passes/kernel/kernels.h"

// Starts with only its arena.
struct batch {
  struct arena *arena;
  LIST(struct batch_entry) entries;
  int compiled; // how many of those
  LIST(LLVMMemoryBufferRef) bitcodes;
};

// Gives the kernels their prefix, assembly and images, which batch_compile fills in.
void batch_add(struct batch *batch, struct nest *nest, struct kernels *kernels);
// More may be added afterwards.
void batch_compile(struct batch *batch);
void batch_free(struct batch *batch);

#endif
