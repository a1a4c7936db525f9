// AddressSanitizer and ThreadSanitizer do not see a kernel, so they are shown its views instead.
#ifndef STENCIL_RT_LEGALITY_SANITIZERS_H
#define STENCIL_RT_LEGALITY_SANITIZERS_H

#include "rt/site/launch.h"

// Of a legal launch. Refuses it if it may touch poisoned memory, for the original loop to report.
bool sanitizers_are_on(void);
bool sanitizers_allow(struct launch *launch);

#endif
