// A sequence's kernel knows nothing of clamps, of loops that fill a halo, or of sources and probes.
// So between its two launches all entries of the round run in place and in order, the stages only
// on *patches* around such places; and the second launch leaves alone whatever those can affect.
#ifndef STENCIL_RT_GPU_PATCHES_H
#define STENCIL_RT_GPU_PATCHES_H

#include "rt/gpu/round.h"

void patches_start(struct round *round);
// All places from this one to the lower or the upper end of an axis are irregular.
void patches_mark_side(struct round *round, int axis, int64_t place, bool is_low);
// An entry that is no stage touches the field.
void patches_mark(struct round *round, const struct round_field *field, const struct view *view);

// What the second launch stores: all of `output` but for `hole`.
void patches_find_output(const struct round *round, struct cuboid *output, struct cuboid *hole);

// Shows boxes that do not meet, and are not empty.
typedef void patch_visitor(void *context, const struct cuboid *patch);
void patches_list(const struct round *round, int stage, patch_visitor *visit, void *context);

#endif
