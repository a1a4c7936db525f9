// What the parts of a sequence's kernel share.
#ifndef STENCIL_PASSES_KERNEL_GPU_MARCHER_H
#define STENCIL_PASSES_KERNEL_GPU_MARCHER_H

#include "passes/kernel/gpu/arguments.h"
#include "passes/kernel/gpu/columns.h"

struct marcher {
  struct group group;
  const struct schedule *schedule;
  struct arguments arguments;
  struct columns columns;
  // By axis: the first place that the group stores, how many it does, and the distance from there
  // of the thread's first row. Along the march that is the turn.
  LLVMValueRef corner[3], reach[3], local[3];
};

static inline const struct field *marcher_field(const struct marcher *marcher, int field) {
  return &marcher->schedule->sequence->fields.items[field];
}

static inline const struct sequence_stage *marcher_stage(const struct marcher *marcher, int stage) {
  return &marcher->schedule->sequence->stages.items[stage];
}

// Sets up the places and the columns. The group's function has been started.
void marcher_place(struct marcher *marcher);

LLVMValueRef marcher_field_argument(struct marcher *marcher, enum stencil_argument_kind kind,
                                    int field, int axis);
// `value` is that of the nest's body on which the argument depends, or null.
LLVMValueRef marcher_stage_argument(struct marcher *marcher, enum stencil_argument_kind kind,
                                    int stage, int index, LLVMValueRef value);

// From the corner, of a row in the plane with this lag.
LLVMValueRef marcher_distance(const struct marcher *marcher, int axis, int row, int lag);

#endif
