// Orders a batch, the next links of a chain, so that its data leaves memory once for all of them.
// This is a pure function of the chain and the hardware, and runs no kernel.
//
// Each axis is cut into trapezoids and the gaps between them. A task is one such part of each axis,
// and its phase is how many of the two are gaps. The tasks of a phase are independent, and each is
// run in skewed tiles of the size of a cache.
#ifndef STENCIL_RT_TILING_SCHEDULE_H
#define STENCIL_RT_TILING_SCHEDULE_H

#include "rt/tiling/labels.h"
#include "rt/tiling/tile_sizes.h"

enum { SCHEDULE_PHASES = AXES + 1 };

struct schedule {
  const struct chain *chain;
  int first, end;       // its links; the caller may lower the end
  int64_t counts[AXES]; // of its grid
  struct tile_sizes shape;
  struct runs parts[AXES];
};

// False, with nothing to free, if the links from `first` up to `end` are better run one by one.
bool schedule_make(struct schedule *schedule, const struct chain *chain, int first,
                   struct hardware hardware);
void schedule_free(struct schedule *schedule);

// Neighbours in the grid have neighbouring numbers.
int schedule_task_count(const struct schedule *schedule, int phase);

// Gets a link's index, and a box of its band that is not empty.
typedef void schedule_visitor(void *context, int link, const int64_t *first, const int64_t *end);
// Visits the boxes of a task in order. Any threads may do this at once.
void schedule_visit(const struct schedule *schedule, int phase, int task, schedule_visitor *visitor,
                    void *context);

#endif
