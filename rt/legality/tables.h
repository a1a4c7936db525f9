// A copy of the tables that a check has read. While they equal it, the check would end the same,
// and comparing them costs far less than listing their values.
#ifndef STENCIL_RT_LEGALITY_TABLES_H
#define STENCIL_RT_LEGALITY_TABLES_H

#include "rt/base/ranges.h"
#include "rt/site/launch.h"

struct tables {
  size_t bytes; // of all this
  // A launch with the same words reads the first `sure` parts, each if those before it are equal.
  int64_t count, sure;
  struct range parts[]; // followed by their contents
};

// Of a checked launch, for the caller to free. Null if comparing would save nothing, or if the copy
// would be larger than `most_bytes`.
PART(inspection) struct tables *tables_copy(struct launch *launch, size_t most_bytes);

// For a launch with the same words. It takes no lock, allocates nothing and never faults.
PART(inspection) bool tables_are_unchanged(const struct tables *tables);

#endif
