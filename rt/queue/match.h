// Tests on the real addresses whether launches have the link that a fused variant assumes.
#ifndef STENCIL_RT_QUEUE_MATCH_H
#define STENCIL_RT_QUEUE_MATCH_H

#include "rt/site/launch.h"

// Where a step's two arrays have their first point, and their strides along the axes.
struct match {
  int64_t source, target, strides[3];
};

// Whether this launch, and one that stores where it reads, meet only through the taps.
bool match_step(const struct launch *launch, const struct stencil_variant *fused,
                struct match *match);

// Whether two such steps are the same, or the same but for their arrays if these are `swapped`.
bool match_follows(const struct launch *a, const struct launch *b, bool swapped,
                   const struct stencil_variant *fused);

// Whether all that a launch does is to copy a step's target, and perhaps more around it, to the
// step's source.
bool match_copies_back(const struct launch *copy, const struct launch *step,
                       const struct stencil_variant *fused);
// Whether two that do so copy the same bytes.
bool match_copies_alike(const struct launch *a, const struct launch *b);

#endif
