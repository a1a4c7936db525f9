// STENCIL_CHECK for launches that would run together. Each runs at once, and is verified alone, but
// the queue still collects them. When it would run, memory is set back to its start, the entries
// run one by one and then together, and the program's own values return.
#ifndef STENCIL_RT_VERIFY_BATCH_H
#define STENCIL_RT_VERIFY_BATCH_H

#include "rt/queue/queue.h"

// Before the last entry of this thread's queue writes these bytes. `is_guess` if it would write
// others, given other values.
void batch_save(const struct ranges *bytes, bool is_guess);

// Ends the program if the two ways differ. Forgets what was saved.
void batch_verify(struct entry *const *entries, int count, queue_runner *together, void *device);
void batch_forget(void);

#endif
