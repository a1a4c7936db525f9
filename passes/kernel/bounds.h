// Builds the answer to STENCIL_ASK_BOUNDS: what a probe can give within a box, in constant time.
#ifndef STENCIL_PASSES_KERNEL_BOUNDS_H
#define STENCIL_PASSES_KERNEL_BOUNDS_H

#include "passes/kernel/evaluator.h"
#include "passes/kernel/intervals.h"

struct bounds {
  struct interval values;   // words
  struct interval presence; // truths
  bool narrows;             // as in struct stencil_survey
};

// `box` has the counters by depth, and the evaluator gives the values at its first point.
struct bounds bounds_build(struct evaluator *evaluator, const struct probe *probe,
                           const struct interval *box);

#endif
