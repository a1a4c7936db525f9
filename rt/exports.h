// Lets one copy of the runtime serve the calls of another of the same release.
#ifndef STENCIL_RT_EXPORTS_H
#define STENCIL_RT_EXPORTS_H

#include <stdbool.h>

struct request;
typedef void server(struct request *request);

__attribute__((visibility("hidden"))) server __stencil_v2_serve;

// Passes all calls to `first` from now on. False if that is this copy, or if this has served one.
bool exports_follow(server *first);
// Before this copy's library is unloaded.
void exports_leave(void);

#endif
