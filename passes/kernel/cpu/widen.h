// Vectorises across the points of a row whose body has loops, such as a window of run-time radius.
// LLVM vectorises only innermost loops.
#ifndef STENCIL_PASSES_KERNEL_CPU_WIDEN_H
#define STENCIL_PASSES_KERNEL_CPU_WIDEN_H

#include "passes/kernel/point.h"

// Makes the point that was built last do the work of `width` points from it on. `accesses` has the
// copy of each access.
void widen_point(struct point_builder *point, const struct map *accesses, unsigned width);

#endif
