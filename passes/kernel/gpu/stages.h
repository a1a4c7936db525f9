// Builds the points of a sequence's stages, which take their fields from the columns.
#ifndef STENCIL_PASSES_KERNEL_GPU_STAGES_H
#define STENCIL_PASSES_KERNEL_GPU_STAGES_H

#include "passes/kernel/gpu/marcher.h"

struct stage_builder *stages_start(struct marcher *marcher, int index);
// Pushes the stage's versions for one row: new values if the point `counts`, and else the old ones.
void stages_build(struct stage_builder *stage, int row, LLVMValueRef counts);

#endif
