// A close check may cost hundreds of launches, and repays that only if the launch repeats. So under
// `auto` it may spend a share of what its launch takes, and of what the site's launches have taken
// as original loops for want of it. One that runs out is tried again with three times as much.
#ifndef STENCIL_RT_LEGALITY_ALLOWANCE_H
#define STENCIL_RT_LEGALITY_ALLOWANCE_H

#include "rt/site/launch.h"

// Once the launch's work is known.
PART(inspection) void allowance_grant(struct launch *launch);

// Lifts the limit. If the check has run out, it refuses the launch whatever the check found.
PART(inspection) bool allowance_was_exceeded(struct launch *launch);

#endif
