// Holds back the launches of a time loop, with the small launches and the stores between them,
// until they make a round (round.h) for the kernel of their sequence.
#ifndef STENCIL_RT_GPU_SEQUENCE_H
#define STENCIL_RT_GPU_SEQUENCE_H

#include "rt/gpu/device.h"
#include "rt/queue/entry.h"

// Each queues its work, or else returns null or false.
PART(sequences) struct entry *sequence_queue(struct launch *launch, struct device *device);
PART(sequences) bool sequence_queue_store(const struct stencil_store *store, const int64_t *words);

#endif
