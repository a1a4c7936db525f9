// What the host's processors offer.
#ifndef STENCIL_RT_BASE_MACHINE_H
#define STENCIL_RT_BASE_MACHINE_H

#include "rt/abi/nest.h"

enum { CORES_PER_LEVEL3 = 8 };

struct hardware {
  int threads;
  int64_t level2_bytes, level3_bytes;
  int64_t step_work; // of a sweep in the caches, that is worth a thread for many steps
};

// As many as the affinity mask and the cgroup's quota allow, beside the node's other ranks.
int machine_threads(void);

// The size of the level 2 or level 3 cache, or a guess.
int64_t machine_cache_bytes(int level);
// What the node's other ranks leave of the level 3 cache, if each has so many threads.
int64_t machine_level3_share(int threads);

#endif
