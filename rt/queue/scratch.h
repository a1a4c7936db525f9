// Keeps the arrays that nobody needs after a batch out of memory. Each trapezoid has them in a
// small buffer that slides along with its tiles, and stores only the rows that the gaps will need.
#ifndef STENCIL_RT_QUEUE_SCRATCH_H
#define STENCIL_RT_QUEUE_SCRATCH_H

#include "rt/base/ranges.h"
#include "rt/queue/entry.h"
#include "rt/tiling/schedule.h"

enum { SCRATCH_MAX_ARRAYS = 16 };

struct scratch {
  const struct schedule *schedule;
  struct entry *const *entries;
  int count;
  struct scratch_array {
    int index;          // in the chain
    bool starts_empty;  // nothing reads what it held before
    struct ranges kept; // what the gaps touch
  } arrays[SCRATCH_MAX_ARRAYS];
};

// Finds the arrays that lie in `dead` and that the kernels can be pointed away from.
PART(directives)
void scratch_plan(struct scratch *scratch, const struct schedule *schedule,
                  struct entry *const *entries, const struct ranges *dead);
PART(directives) void scratch_free(struct scratch *scratch);

// Runs a task of the first phase. False, with nothing run, for want of memory.
PART(directives) bool scratch_run_task(const struct scratch *scratch, int task);

#endif
