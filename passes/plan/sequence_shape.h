// Chooses how many stages of a sequence one kernel takes, and its tile.
#ifndef STENCIL_PASSES_PLAN_SEQUENCE_SHAPE_H
#define STENCIL_PASSES_PLAN_SEQUENCE_SHAPE_H

#include "passes/plan/fields.h"

// By the kind of image, and by the depths of the owner's loops. A shape's `steps` are its stages.
// Fails if no kernel would move clearly fewer bytes than the separate launches.
bool sequence_shape_plan(const struct sequence *sequence,
                         struct gpu_shape shapes[STENCIL_IMAGE_KINDS]);

#endif
