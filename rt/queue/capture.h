// A small launch that waits may *capture* an array that it only reads: it takes a copy. What writes
// that array next can then run at once, as can all that reads it, such as a 1-D model that feeds
// the edges of a grid.
#ifndef STENCIL_RT_QUEUE_CAPTURE_H
#define STENCIL_RT_QUEUE_CAPTURE_H

#include "rt/queue/entry.h"

// Has all entries that read these bytes capture them, unless one cannot. The sets are those of all
// the entries. Returns how many bytes that took, or zero.
int64_t capture_all(struct entry *const *entries, int count, const struct ranges *reads,
                    const struct ranges *writes, struct range bytes);

// As entry_run_box, for an entry that has a capture.
PART(captures)
void capture_run_box(const struct entry *entry, const int64_t *first, const int64_t *end,
                     const int64_t *shifts);

#endif
