// The report's `untiled`: what most often kept a row's launches from running in time tiles.
#ifndef STENCIL_RT_REPORT_UNTILED_H
#define STENCIL_RT_REPORT_UNTILED_H

#include "rt/abi/nest.h"

#include <stdbool.h>

struct report_row;

struct cause {
  const char *why;                 // or null if it is not known
  const struct stencil_nest *nest; // that it is said of; if null, `why` starts with a place
  bool is_own;                     // it is said of the row's nest
};

// Why this thread's queue would run now.
extern __thread struct cause untiled_cause;

// Counts a launch that ran in no tiles with other steps. `row` may be null.
PART(queue) void untiled_add(struct report_row *row, struct cause cause, bool is_large);

// Null if the row needs no explanation.
const char *untiled_text(struct report_row *row);

#endif
