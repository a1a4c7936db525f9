// Keeps the host's view of memory current, although launches wait in the queue and data on GPUs.
#ifndef STENCIL_RT_API_SYNC_H
#define STENCIL_RT_API_SYNC_H

#include "rt/abi/nest.h"
#include "rt/base/ranges.h"

// The host is about to read these bytes, or to write them.
void pending_sync(const struct ranges *ranges, bool writes);

// Runs the queue, whatever is promised.
void pending_drain(void);

// The contents of these bytes are unspecified from now on.
void pending_discard(const struct ranges *ranges);

// These do what rt/abi/nest.h says. A copy is a memset of `byte` if `from` is null. It and a store
// return false if the caller is to make them at once.
void pending_release(enum stencil_release what);
bool pending_store(const struct stencil_store *store, const int64_t *words);
void pending_call(struct stencil_function *function);
bool pending_copy(int64_t to, const int64_t *from, unsigned char byte, int64_t size);

// Whether the host's memory is behind the program.
bool pending_is_stale(void);

// Sets __stencil_v2_pending, after anything that may have filled or emptied the queue or a GPU.
void pending_update(void);

#endif
