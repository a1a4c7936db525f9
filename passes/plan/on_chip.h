// Chooses which windows and bins a group of GPU threads keeps on chip.
#ifndef STENCIL_PASSES_PLAN_ON_CHIP_H
#define STENCIL_PASSES_PLAN_ON_CHIP_H

#include "passes/plan/plan.h"

void on_chip_plan(struct nest *nest);

// Integers and floating-point numbers of up to 64 bits.
bool on_chip_holds_type(LLVMTypeRef type);

// Whether a point's access is of a kind that can be made apart from the point.
bool on_chip_can_stage(const struct nest *nest, const struct access *access);

// The bytes of a bin in local memory, where atomics have at least 32 bits.
static inline int on_chip_bin_size(const struct bins *bins) {
  return bins->size < 4 ? 4 : bins->size;
}

static inline bool on_chip_has_bins(const struct nest *nest) {
  bool any = false;
  EACH (array, nest->arrays)
    any |= plan_bins(nest, array) != NULL;
  return any;
}

// Whether results are combined over segments of points, rather than point by point.
static inline bool on_chip_has_segments(const struct nest *nest) {
  return nest->state_words && nest->loops.count == nest->band;
}

#endif
