// Keeps the host's view of memory current, although launches wait in the queue and data on GPUs.
#ifndef STENCIL_RT_API_SYNC_H
#define STENCIL_RT_API_SYNC_H

#include "rt/base/ranges.h"
#include "rt/site/launch.h"

// The host is about to read these bytes, or to write them.
PART(queue) void sync_ranges(const struct ranges *ranges, bool writes);
// The same for the tables that a probe reads, and for what a launch is about to touch on the CPU.
PART(inspection) void sync_sources(struct launch *launch, int probe);
PART(gpu) void sync_launch(const struct launch *launch);
// After a launch on a GPU, for the sake of shared mappings.
PART(gpu) void sync_unless_it_may_wait(struct launch *launch);
// Whether a GPU has written any of these bytes, or is about to, and the host has not fetched them.
PART(gpu) bool sync_is_rewritten(const struct ranges *ranges);

// Runs the queue, whatever is promised.
PART(queue) void sync_drain(void);

// The contents of these bytes are unspecified from now on.
void sync_discard(const struct ranges *ranges);

// These do what rt/abi/nest.h says. A copy is a memset of `byte` if `from` is null. It and a store
// return false if the caller is to make them at once.
PART(queue) void sync_release(enum stencil_release what);
PART(queue) bool sync_store(const struct stencil_store *store, const int64_t *words);
void sync_call(struct stencil_function *function);
PART(queue) bool sync_copy(int64_t to, const int64_t *from, unsigned char byte, int64_t size);

// Whether the host's memory is behind the program.
PART(queue) bool sync_is_stale(void);

// Sets __stencil_runtime_pending, after anything that may have filled or emptied the queue or a
// GPU.
void sync_update(void);

#endif
