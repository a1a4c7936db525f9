// The check of a nest with STENCIL_RELAXES, whose store may meet other points' reads as long as it
// changes nothing there.
#ifndef STENCIL_RT_LEGALITY_RELAXATION_H
#define STENCIL_RT_LEGALITY_RELAXATION_H

#include "rt/site/launch.h"

// Whether its views are then free of conflicts. That depends on the data, so it cannot be kept.
PART(inspection) bool relaxation_check(struct launch *launch);

#endif
