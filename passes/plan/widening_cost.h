// Judges whether the plan of widening.h beats scalar code.
#ifndef STENCIL_PASSES_PLAN_WIDENING_COST_H
#define STENCIL_PASSES_PLAN_WIDENING_COST_H

#include "passes/plan/widening.h"

bool widening_pays(struct nest *nest, const struct widening *widening);

#endif
