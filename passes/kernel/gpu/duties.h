// Says in each turn of a sequence's kernel which of its rows a thread loads, computes and stores.
#ifndef STENCIL_PASSES_KERNEL_GPU_DUTIES_H
#define STENCIL_PASSES_KERNEL_GPU_DUTIES_H

#include "passes/kernel/gpu/marcher.h"

// The first loads a field's plane for the next turn.
enum duty { DUTY_LOAD, DUTY_STAGE, DUTY_STORE };

// Before the march.
struct duties *duties_start(struct marcher *marcher);
// At the start of a turn.
void duties_update(const struct duties *duties);
// `owner` is a field or a stage.
LLVMValueRef duties_has(const struct duties *duties, enum duty duty, int owner, int row);

#endif
