// The device `auto`: moves a chain of launches to a GPU once that would have paid, and back when it
// does not. Each host thread decides for itself.
#ifndef STENCIL_RT_GPU_STAYS_H
#define STENCIL_RT_GPU_STAYS_H

#include "rt/base/ranges.h"
#include "rt/gpu/device.h"
#include "rt/site/launch.h"

// A GPU for a checked launch, whose views are then tight; or else null. Sets its `choice`.
PART(gpu) struct device *stays_choose(struct launch *launch);
// A GPU has turned the launch down.
void stays_note_refusal(const struct launch *launch);

// Whether it must be told of host code's accesses and releases. Asking wears its patience.
PART(gpu) bool stays_is_watching(void);
void stays_note_touch(const struct ranges *ranges, bool writes);
void stays_note_release(const struct ranges *kept);
void stays_note_transfer(int64_t bytes);
// While this is on, transfers are no sign of what the chain costs.
void stays_excuse_transfers(bool on);

#endif
