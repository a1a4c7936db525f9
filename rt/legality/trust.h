// The compiler takes a call of `round` or `j0` for the C library's. Only the linked program shows
// whether it has a function of its own by that name.
#ifndef STENCIL_RT_LEGALITY_TRUST_H
#define STENCIL_RT_LEGALITY_TRUST_H

#include "rt/site/launch.h"

bool trust_function(struct stencil_function *function);

// Refuses a launch whose nest calls a function of the program's own.
bool trust_allows(struct launch *launch);

#endif
