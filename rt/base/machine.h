// What the host's processors offer.
#ifndef STENCIL_RT_BASE_MACHINE_H
#define STENCIL_RT_BASE_MACHINE_H

#include "rt/abi/nest.h"

enum { USUAL_SHARERS = 8 }; // of a level 3 cache

struct hardware {
  int threads;
  int64_t level2_bytes, level3_bytes;
  int64_t step_work; // of a sweep in the caches, that is worth a thread for many steps
  int sharers;       // the processors of one level 3 cache, or zero for the usual
};

// As many as the affinity mask and the cgroup's quota allow, beside the node's other ranks.
int machine_threads(void);

struct cache {
  int64_t bytes;
  int sharers; // the processors that use it
};

// The level 2 or level 3 cache, or a guess.
struct cache machine_cache(int level);

// What one of so many threads has of level 2, and all have of one level 3, if each of the node's
// ranks has as many and the system spreads them over its processors.
int64_t machine_level2_share(struct cache cache, int threads, int64_t processors);
int64_t machine_level3_share(struct cache cache, int threads);

#endif
