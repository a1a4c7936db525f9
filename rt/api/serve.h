// The way into the runtime and out again.
#ifndef STENCIL_RT_API_SERVE_H
#define STENCIL_RT_API_SERVE_H

#include "rt/api/request.h"
#include "rt/site/launch.h"

void serve(struct request *request);

// The `pause` of struct launch.
void serve_pause(struct launch *launch, void (*abandon)(void *context), void *context);

#endif
