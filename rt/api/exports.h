// This copy of the runtime as a follower: see request.h.
#ifndef STENCIL_RT_API_EXPORTS_H
#define STENCIL_RT_API_EXPORTS_H

// Finds the leader, unless it has one.
void exports_follow(void);
// Before this copy's library is unloaded.
void exports_leave(void);

#endif
