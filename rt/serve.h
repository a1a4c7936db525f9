// The way into the runtime and out again.
#ifndef STENCIL_RT_SERVE_H
#define STENCIL_RT_SERVE_H

#include "rt/launch.h"
#include "rt/request.h"

void serve(struct request *request);

// The `pause` of struct launch.
void serve_pause(struct launch *launch, void (*abandon)(void *context), void *context);

#endif
