// Builds the answer to STENCIL_ASK_EXTREMES: loops that LLVM can vectorise, which take the least
// and the greatest value of a probe.
#ifndef STENCIL_PASSES_KERNEL_EXTREMES_H
#define STENCIL_PASSES_KERNEL_EXTREMES_H

#include "passes/kernel/evaluator.h"
#include "passes/kernel/intervals.h"

// Whether the probe reads data in a way that needs no test of a page at each point.
bool extremes_suit(struct nest *nest, int probe);

// The probe whose scan covers this one's values: itself, unless it has kin as in survey.h.
int extremes_eldest(struct nest *nest, int probe);

// `box` has the counters by depth; the evaluator need give only invariants. The result is of words,
// and out of order if there is no value. The code returns early from its function if some memory
// cannot be read. The processor has masked loads of elements from `narrowest_masked` bytes on.
struct interval extremes_build(const struct evaluator *evaluator, int probe,
                               const struct interval *box, int narrowest_masked);

#endif
