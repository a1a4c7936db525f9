// Runs a chain that has wavefronts. Each thread takes one, with the entries up to the next, and
// follows the thread before it down the rows. So no thread waits for a sweep to start or to end,
// and a row is still in a cache when the next step comes to it.
#ifndef STENCIL_RT_QUEUE_PIPELINE_H
#define STENCIL_RT_QUEUE_PIPELINE_H

#include "rt/queue/entry.h"

// Whether the launch is a wavefront that would gain by waiting for others.
PART(pipelines) bool pipeline_wants(const struct launch *launch);

// As `drain`. False, having done nothing, if the entries have no wavefront or are only one.
PART(pipelines)
bool pipeline_drain(struct entry *const *entries, int count, const struct ranges *dead);

#endif
