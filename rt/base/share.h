// Shares numbered pieces of work among threads. Each owns a run of them, the same at every call, so
// that a grid stays in the caches and the memory that hold it. A thread that has finished takes
// pieces from the far end of the others' runs.
#ifndef STENCIL_RT_BASE_SHARE_H
#define STENCIL_RT_BASE_SHARE_H

#include <stdbool.h>
#include <stdint.h>

// `threads` is at least one, and `backwards` says from which end each takes its own run.
void share_out(int threads, int64_t pieces, bool backwards,
               void (*work)(void *context, int thread, int64_t piece), void *context);

// Hands them out in order instead, from `first` on, until `end` or until the clock passes
// `deadline`. Returns the first that was not done; all before it were.
int64_t share_in_order(int threads, int64_t first, int64_t end, int64_t deadline,
                       void (*work)(void *context, int thread, int64_t piece), void *context);

#endif
