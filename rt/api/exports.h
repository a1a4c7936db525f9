// This copy of the runtime as a follower: see request.h.
#ifndef STENCIL_RT_API_EXPORTS_H
#define STENCIL_RT_API_EXPORTS_H

#include <stdint.h>

// Finds the leader, unless it has one.
void exports_follow(void);
// Before this copy's library, which has these addresses, is unloaded.
void exports_leave(uintptr_t low, uintptr_t high);

#endif
