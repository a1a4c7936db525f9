// Chooses how a GPU kernel shares out its points, within the limits of each target.
#ifndef STENCIL_PASSES_PLAN_SHAPE_SEARCH_H
#define STENCIL_PASSES_PLAN_SHAPE_SEARCH_H

#include "passes/plan/plan.h"

// Whether every target has room for the nest's windows and bins.
bool shape_search_has_room(const struct nest *nest);

void shape_search_plan(struct nest *nest);

#endif
