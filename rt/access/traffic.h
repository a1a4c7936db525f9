// A cheap estimate of the bytes that a checked launch reads and writes.
#ifndef STENCIL_RT_ACCESS_TRAFFIC_H
#define STENCIL_RT_ACCESS_TRAFFIC_H

#include "rt/base/ranges.h"
#include "rt/site/launch.h"

// The reads of one array, or its writes: about `bytes` of those in the hull.
struct traffic {
  struct range hull;
  int64_t bytes;
};

// Fills in the reads and then the writes of each array, and returns the sum of their bytes.
int64_t traffic_list(const struct launch *launch, struct traffic (*arrays)[2]);

int64_t traffic_bytes(const struct launch *launch);

#endif
