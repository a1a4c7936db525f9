// What the program's code leaves in its thread besides memory: errno and the floating-point flags.
//
// Kernels run late, out of order and on other threads, and the runtime's own code sets both too. So
// while a thread is in the runtime they are kept here, and only the program's code adds to them.
// Flags add up in any order. For errno the last point in the program's order wins.
#ifndef STENCIL_RT_BASE_STATUS_H
#define STENCIL_RT_BASE_STATUS_H

#include "rt/abi/nest.h"

struct status {
  uint32_t flags;
  int error;
  int64_t turn, counters[STENCIL_MAX_DEPTH]; // of what set `error`
};

// These take both over from the program, and give them back.
void status_enter(void);
void status_leave(void);

// For before a call of math.h in host code, while earlier launches wait: the next status_leave
// gives zero, so that the status_enter after it can tell whether the call has set errno.
void status_hide_errno(void);

// A number for a launch or a statement, greater than those of all before it on this thread.
int64_t status_next_turn(void);

// Around the program's code. The `depth` counters are those of its first point, and its points must
// follow each other in the original loop.
void status_before_code(void);
void status_after_code(int64_t turn, const int64_t *counters, int depth);

// This thread's.
struct status *status_own(void);
void status_merge(struct status *sum, const struct status *part);

#endif
