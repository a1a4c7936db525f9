// What this thread's open `data` sections and `host` statements say about memory.
#ifndef STENCIL_RT_PROMISE_H
#define STENCIL_RT_PROMISE_H

#include "rt/ranges.h"

struct promises {
  struct ranges kept;                    // only regions and `host` statements touch these
  struct ranges host_reads, host_writes; // unseen code may read these, or also write them
};

const struct promises *promise_all(void);

#endif
