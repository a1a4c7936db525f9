// The copies of host memory that this thread keeps on GPUs between launches.
//
// A function that must copy back, and cannot, ends the program with a message: the only current
// copy is lost.
#ifndef STENCIL_RT_GPU_RESIDENT_H
#define STENCIL_RT_GPU_RESIDENT_H

#include "rt/base/ranges.h"
#include "rt/site/launch.h"

PART(gpu) bool resident_has_buffers(void);
// Whether a GPU has written any of these bytes, and the host has not fetched them.
PART(gpu) bool resident_has_newer(const struct ranges *ranges);

// The host is about to read these bytes, so they must be current; or to write some or all of them,
// after which the devices' copies are stale.
PART(gpu) void resident_sync(const struct ranges *ranges, bool writes);

// The same for all that a checked launch touches, cells apart, before the CPU kernel runs it.
PART(gpu) void resident_sync_launch(const struct launch *launch);

// Copies back and forgets all but `kept`, touching no other memory afterwards: it may be freed.
PART(gpu) void resident_release(const struct ranges *kept);

// Nobody needs the values that the devices have written to these bytes.
PART(gpu) void resident_discard(const struct ranges *ranges);

// memmove and memset on a device. False, with nothing changed, if they belong on the host.
PART(gpu) bool resident_move(int64_t to, int64_t from, int64_t size);
PART(gpu) bool resident_fill(int64_t to, int byte, int64_t size);

// Where this thread keeps its list, for keepers.c.
PART(gpu) struct buffer **resident_of_thread(void);

// In the child of a fork, which may not use a GPU.
PART(gpu) void resident_forget(void);

#endif
