// This thread's launches that wait to run on the CPU, so that they can be tiled together.
//
// A launch that is too large for the caches opens the queue. After that, anything that must follow
// a queued entry is queued too, and anything else that is small runs at once.
#ifndef STENCIL_RT_QUEUE_QUEUE_H
#define STENCIL_RT_QUEUE_QUEUE_H

#include "rt/base/ranges.h"
#include "rt/queue/entry.h"

bool queue_is_empty(void);

// Each of these queues its work, or else returns null or false once it may run at once.
struct entry *queue_launch(struct launch *launch);
bool queue_store(const struct stencil_store *store, const int64_t *words);
bool queue_move(int64_t to, int64_t from, int64_t size);
bool queue_fill(int64_t to, int byte, int64_t size);

// Drains if an entry writes these bytes, or reads bytes that are about to be written.
void queue_sync(int64_t low, int64_t high, bool writes);
// The same for all that a checked launch touches, cells apart.
void queue_sync_launch(const struct launch *launch);

// Nobody needs what the entries write to these bytes.
void queue_discard(const struct ranges *ranges);

// Drains unless all that the entries touch is in `kept`. Also if the call that follows may be the
// wait that a launch was meant to overlap.
void queue_release(const struct ranges *kept);

// Whether it holds as much work as a signal handler may wait for, and the program has one.
bool queue_is_overdue(void);

// Lets a thread whose own queue is empty run that of another, which must be outside the runtime.
struct queue **queue_of_thread(void);
void queue_drain_other(struct queue **other);

#endif
