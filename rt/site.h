// What the runtime remembers about a nest between launches, and the lock for all that it shares.
#ifndef STENCIL_RT_SITE_H
#define STENCIL_RT_SITE_H

#include "rt/abi.h"

#include <stdbool.h>

struct site {
  struct report_row *report_row; // report.c: the one used last
  struct loaded_kernel *kernels; // gpu.c
};

// Held only briefly, and across fork.
void shared_lock(void);
void shared_unlock(void);
// For exit handlers: a signal's handler may have called exit while its own thread held the lock.
bool shared_lock_or_give_up(void);

// Needs the lock. Null if there is no memory.
struct site *site_of(const struct stencil_nest *nest);

#endif
