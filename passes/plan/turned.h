// Some nests have a second CPU kernel, whose two innermost loops are *turned* round. The size of a
// box decides which one runs it.
#ifndef STENCIL_PASSES_PLAN_TURNED_H
#define STENCIL_PASSES_PLAN_TURNED_H

#include "passes/plan/plan.h"

// In `for y: for x: for c < channels` the innermost loop is too short for vectors, and only the
// launch can tell it from the rows of a volume. Such a nest is turned for boxes with few channels.
// An interchanged one is turned back for wide boxes, since memory is fastest along rows.
enum { MOST_TURNED_CHANNELS = 4, FEWEST_TURNED_COLUMNS = 128 };

// The plan of that kernel, or null. Needs all else that the first kernel does.
struct plan *turned_plan(struct nest *nest);

// While it is planned or built, the nest has that plan, and the sequential loop of an interchanged
// one counts to its band.
void turned_enter(struct nest *nest, struct plan *turned);
void turned_leave(struct nest *nest, struct plan *first);

#endif
