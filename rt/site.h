// What the runtime remembers about a nest between launches, and the lock for all that it shares.
#ifndef STENCIL_RT_SITE_H
#define STENCIL_RT_SITE_H

#include "rt/abi.h"

struct site {
  struct verdict *verdicts;      // memo.c
  struct report_row *report_row; // report.c: the one used last
  struct loaded_kernel *kernels; // gpu.c
};

// Held only briefly, and across fork.
void shared_lock(void);
void shared_unlock(void);

// Needs the lock. Null if there is no memory.
struct site *site_of(const struct stencil_nest *nest);

#endif
