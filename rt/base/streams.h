// Where the output of a std::ostream of libstdc++ goes.
#ifndef STENCIL_RT_BASE_STREAMS_H
#define STENCIL_RT_BASE_STREAMS_H

#include <stdbool.h>
#include <stdio.h>

struct ostream_ends {
  bool is_string; // it keeps its output
  FILE *file;     // otherwise; null if it is closed
  void *tie;      // the stream that it flushes first, or null
};

// False if it may run the program's own code, as a buffer's or a facet's, or may throw.
bool streams_find_ends(void *ostream, struct ostream_ends *ends);

#endif
