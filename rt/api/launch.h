// The way of a launch: check, choose a device, run, and report.
#ifndef STENCIL_RT_API_LAUNCH_H
#define STENCIL_RT_API_LAUNCH_H

#include "rt/site/launch.h"

// These do what rt/abi/nest.h says. `frame` is on the stack that the original loop would use.
int64_t launch_nest(const struct stencil_nest *nest, int64_t *words, int64_t work,
                    const char *clause, const void *frame);
int64_t launch_skip(const struct stencil_nest *nest, enum stencil_skip why);

// Queues a step that repeats one in the queue, with no check. Returns whether it has.
bool launch_queue_again(const struct stencil_nest *nest, const int64_t *words);

#endif
