#include "passes/describe/layers.h"

#include "passes/describe/sizes.h"

#include <stdlib.h>

enum { MOST_LAYERS = 8, SHORTEST_WALL = 64 };

static bool is_wall(struct sample *sample, const struct loop *loop) {
  return loop->parallel && loop->rectangular && made_up_value(sample, loop->count) >= SHORTEST_WALL;
}

// Their layers lie along different axes, or face each other from afar.
static bool are_on_other_walls(struct sample *sample, const struct access *a,
                               const struct access *b) {
  if (!b->is_write || a->array != b->array || a->loop == b->loop || !a->address || !b->address)
    return false;
  int64_t first = made_up_form(sample, a->split.strides[0]),
          second = made_up_form(sample, b->split.strides[0]);
  int64_t distance =
      made_up_form(sample, form_add(&sample->nest->forms, a->address, -1, b->address));
  return first && second && first != second &&
         (first != -second || llabs(distance / first) >= SHORTEST_WALL);
}

bool layers_check(struct nest *nest) {
  const struct loop *root = nest_root(nest);
  if (!nest->repeats || root->children < 2 || !root->rectangular || nest->results.count ||
      nest->private_count)
    return true;
  struct sample sample = sizes_sample_short(nest, root->count);
  bool has_layers = made_up_value(&sample, root->count) <= MOST_LAYERS, has_walls = false;
  EACH (loop, nest->loops)
    has_layers &= loop->parent != root || is_wall(&sample, loop);
  EACH (store, nest->accesses)
    if (has_layers && store->is_write)
      EACH (other, nest->accesses)
        has_walls = has_walls || are_on_other_walls(&sample, store, other);
  return !has_walls || refuse(nest, "layers", NULL,
                              "it fills several walls of a grid, which are tiled in time only "
                              "if each is a nest");
}
