#include "passes/plan/joining.h"

#include "passes/describe/made_up.h"

static bool uses_counter(const struct nest *nest, const struct loop *loop) {
  EACH_USER (user, loop->counter)
    if (map_get(&nest->needed, user))
      return true;
  return false;
}

bool joining_is_possible(struct nest *nest) {
  if (nest->band < 2 || nest->wavefront || nest->ordered)
    return false;
  const struct loop *rows = nest->loops.items[nest->plan->order[nest->band - 2]];
  const struct loop *columns = nest->loops.items[nest->plan->order[nest->band - 1]];
  if (uses_counter(nest, rows) || uses_counter(nest, columns))
    return false;
  struct sample sample = {.nest = nest, .seed = 1, .point = 1};
  uint64_t length = (uint64_t)made_up_value(&sample, columns->count);
  EACH (access, nest->accesses)
    if (!access->address ||
        (uint64_t)made_up_form(&sample, access->split.strides[rows->depth]) !=
            length * (uint64_t)made_up_form(&sample, access->split.strides[columns->depth]))
      return false;
  return true;
}
