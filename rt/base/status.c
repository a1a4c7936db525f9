#include "rt/base/status.h"

#include "rt/base/arch.h"

#include <errno.h>
#include <stdbool.h>

static __thread struct status own;
static __thread int64_t turns;
static __thread bool is_hidden;

struct status *status_own(void) {
  return &own;
}

int64_t status_next_turn(void) {
  return ++turns;
}

// An errno that host code has set comes after all that waits.
void status_enter(void) {
  own.flags = float_flags_now();
  if (errno != (is_hidden ? 0 : own.error))
    own = (struct status){.flags = own.flags, .error = errno, .turn = status_next_turn()};
  is_hidden = false;
}

void status_leave(void) {
  float_flags_set(own.flags);
  errno = is_hidden ? 0 : own.error;
}

void status_hide_errno(void) {
  is_hidden = true;
}

void status_before_code(void) {
  float_flags_set(own.flags);
  errno = 0;
}

void status_after_code(int64_t turn, const int64_t *counters, int depth) {
  own.flags |= float_flags_now();
  if (!errno)
    return;
  struct status part = {.error = errno, .turn = turn};
  for (int i = 0; i < depth; i++)
    part.counters[i] = counters[i];
  status_merge(&own, &part);
}

static bool is_later(const struct status *a, const struct status *b) {
  int depth = 0;
  while (depth < STENCIL_MAX_DEPTH - 1 && a->counters[depth] == b->counters[depth])
    depth++;
  return a->turn != b->turn ? a->turn > b->turn : a->counters[depth] > b->counters[depth];
}

void status_merge(struct status *sum, const struct status *part) {
  uint32_t flags = sum->flags | part->flags;
  if (is_later(part, sum))
    *sum = *part;
  sum->flags = flags;
}
