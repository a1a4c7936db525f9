// Whether two accesses forbid the order in which the kernels run a nest.
#ifndef STENCIL_RT_LEGALITY_CONFLICT_H
#define STENCIL_RT_LEGALITY_CONFLICT_H

#include "rt/access/view.h"

// Both views must be of memory. Raises the launch's skew if that settles the matter.
bool conflict_between(struct launch *launch, const struct view *a, const struct view *b);

// Says which two accesses are at fault, and returns false.
bool conflict_refuse(struct launch *launch, const struct view *a, const struct view *b);

#endif
