// This thread's launches that wait for one device, so that they can be tiled or fused.
//
// On the CPU, a launch that is too large for the caches opens the queue, and so does a step of
// steps.h. After that, anything that
// must follow a queued entry is queued too, and anything else that is small runs at once. A GPU's
// queue holds no more than one variant can take, lest the card idle.
#ifndef STENCIL_RT_QUEUE_QUEUE_H
#define STENCIL_RT_QUEUE_QUEUE_H

#include "rt/base/ranges.h"
#include "rt/queue/entry.h"

PART(queue) bool queue_has_entries(void);
bool queue_is_on_gpu(void);
PART(queue) bool queue_is_open_for_steps(void);
// Whether an entry writes any of these bytes.
bool queue_writes_any(const struct ranges *ranges);

// Each of these queues its work, or else returns null or false once it may run at once.
PART(queue) struct entry *queue_launch(struct launch *launch);
// Queues a launch that needs no check, since it repeats a step that waits. Or else does nothing.
PART(queue) bool queue_again(const struct stencil_nest *nest, const int64_t *words);
bool queue_store(const struct stencil_store *store, const int64_t *words);
bool queue_move(int64_t to, int64_t from, int64_t size);
bool queue_fill(int64_t to, int byte, int64_t size);

// Runs all entries but the last `kept`, for which what the others leave may be stale.
typedef void queue_runner(struct entry *const *entries, int count, int kept, void *device);
// If this is set before the queue opens, it runs the CPU's entries too.
extern __thread queue_runner *queue_default_runner;
// Queues a launch for a GPU, whose runner is called once the queue has `most` entries.
struct entry *queue_on_device(struct launch *launch, void *device, queue_runner *run, int most);
// Null unless the queue has this device and this runner.
const struct entry *queue_last_for(const void *device, queue_runner *run);

// Drains if an entry writes these bytes, or reads bytes that are about to be written.
void queue_sync(int64_t low, int64_t high, bool writes);
// The same for all that a checked launch touches, cells apart.
void queue_sync_launch(const struct launch *launch);

// As __stencil_runtime_bound.
PART(ahead)
enum stencil_bound queue_bound(int64_t address, int64_t size, enum stencil_need need,
                               double *bound);

// Nobody needs the results that were to be delivered to these bytes.
PART(queue) void queue_overwrite(int64_t low, int64_t high);
// Nobody needs what the entries write to these bytes.
void queue_discard(const struct ranges *ranges);

// Drains unless all that the entries touch is in `kept`. Also if the call that follows may be the
// wait that a launch was meant to overlap.
void queue_release(const struct ranges *kept);

// How long it should take to run.
int64_t queue_nanoseconds(void);
// Whether it holds as much work as a signal handler may wait for, and the program has one.
PART(queue) bool queue_is_overdue(void);

// Puts another in the place of this thread's queue, which it returns. An empty one is null.
PART(queue) struct queue *queue_exchange(struct queue *other);

// Lets a thread whose own queue is empty run that of another, which must be outside the runtime.
struct queue **queue_of_thread(void);
void queue_drain_other(struct queue **other);

#endif
