// Builds, in a CPU kernel, what borders.h has found.
#ifndef STENCIL_PASSES_KERNEL_CPU_INTERIOR_H
#define STENCIL_PASSES_KERNEL_CPU_INTERIOR_H

#include "passes/kernel/point.h"

// The points of a row from one on, for as long as they are alike.
struct stretch {
  LLVMValueRef first;       // its counter
  LLVMValueRef is_interior; // if not, nothing below means anything
  LLVMValueRef length;      // from one up to the most that was asked for
  LLVMValueRef *starts; // the value of each line at the first point; as a word, if it has a slope
};

// `counters` are those of its first point, by depth.
struct stretch interior_measure(struct point_builder *point, const LLVMValueRef *counters,
                                LLVMValueRef most);

// The value at a point of a form whose terms are rows that the point is sure to load.
LLVMValueRef interior_form(struct point_builder *point, const LLVMValueRef *counters,
                           const struct form *form);

// Whether no load of the `count` points from `skipped` after this one on meets any of their stores.
// For a nest whose lanes may be redone.
LLVMValueRef interior_is_apart(struct point_builder *point, const LLVMValueRef *counters,
                               LLVMValueRef skipped, int count);

// Makes the next point_build leave out all that is known within the stretch.
void interior_enter(struct point_builder *point, const struct stretch *stretch,
                    LLVMValueRef counter);

#endif
