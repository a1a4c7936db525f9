// Runs the entries of a queue on CPU threads: in tiles across them, as far as that helps.
#ifndef STENCIL_RT_QUEUE_DRAIN_H
#define STENCIL_RT_QUEUE_DRAIN_H

#include "rt/queue/entry.h"

// Cannot fail: without memory for a schedule they run one by one. Nobody needs what they
// write to `dead`.
void drain(struct entry *const *entries, int count, const struct ranges *dead);

// Finds the courses of the entries from `first` up to `end`, none of which may have run.
PART(courses) void drain_trace_courses(struct entry *const *entries, int first, int end);

// For entries that have run together since a reading of report_clock. The launches share the time
// in proportion to their work.
void drain_report_tiled(struct entry *const *entries, int count, int64_t started);

// How many entries this thread has run together with others, since someone set this to zero.
extern __thread int drain_tiled;

#endif
