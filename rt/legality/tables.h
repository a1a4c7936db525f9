// A copy of the tables that a check has read. While they equal it, the check would end the same,
// and comparing them costs far less than listing their values.
#ifndef STENCIL_RT_LEGALITY_TABLES_H
#define STENCIL_RT_LEGALITY_TABLES_H

#include "rt/base/ranges.h"
#include "rt/site/launch.h"

enum { TABLES_RANKS = 8 };

struct tables {
  size_t bytes; // of all this
  // The parts of each rank. A launch with the same words reads those of any rank but the last, if
  // the ones before are equal.
  int64_t starts[TABLES_RANKS + 1];
  struct table_part {
    int64_t address;
    int32_t size, offset; // of its copy, from the start of all this
  } parts[];
};

// Of a checked launch, for the caller to free. Null if comparing would save nothing, or if the copy
// would be larger than `most_bytes`.
PART(inspection) struct tables *tables_copy(struct launch *launch, size_t most_bytes);

// For a launch with the same words. It never faults, and on one thread takes no lock.
PART(inspection) bool tables_are_unchanged(const struct tables *tables, int threads);

#endif
