// Keeps the serial results of a launch in C's order, although its *parts* run on several threads.
// A thread stores the terms of its part, waits for its turn, and adds them while the others
// compute. Parts must be taken in order, and be numbered from zero.
#ifndef STENCIL_RT_CPU_SERIAL_H
#define STENCIL_RT_CPU_SERIAL_H

#include "rt/site/launch.h"

#include <stdatomic.h>

struct serial {
  struct launch *launch;
  char *terms;  // for each thread; it is for launch_free
  int64_t room; // in points
  _Alignas(64) _Atomic int64_t turn;
};

// `room` is the points of the largest part, or zero if each will have its turn when it starts.
PART(serial)
bool serial_start(struct serial *serial, struct launch *launch, int threads, int64_t room);

// Sets the shifts for a part whose points run in order, in one call of the kernel.
PART(serial)
void serial_begin_part(struct serial *serial, int thread, int64_t part, int64_t *shifts);
// Sets them for a call that starts at this place among the part's points.
PART(serial)
void serial_place_terms(const struct serial *serial, int thread, int64_t position, int64_t *shifts);
PART(serial)
void serial_end_part(struct serial *serial, int thread, int64_t part, int64_t points,
                     const int64_t *shifts);

#endif
