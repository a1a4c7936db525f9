#include "passes/plan/pairs.h"

#include "passes/plan/blocks.h"
#include "passes/plan/lanes.h"
#include "targets/cpu/cpu.h"

#include <stdlib.h>

enum { MOST_ACCESSES = 16, MOST_LAG = 2 };

bool pairs_suit(struct nest *nest) {
  EACH (access, nest->accesses)
    if (access->split.terms.count)
      return false;
  return blocks_are_whole(nest) && !nest->plan->divides_as_reals &&
         nest->accesses.count <= MOST_ACCESSES;
}

bool pairs_find_offsets(struct nest *nest, const struct access *access, const struct form *distance,
                        struct pair_tap *tap) {
  const struct form *stride = access->split.strides[nest->plan->order[0]];
  for (int rows = -2 * MOST_LAG; stride && rows <= 2 * MOST_LAG; rows++) {
    const struct form *rest = form_add(&nest->forms, distance, -rows, stride);
    int64_t bytes = form_is_constant(rest) ? form_constant_part(rest) : INT32_MAX;
    if (bytes % access->size == 0 &&
        llabs(bytes / access->size) <= 2 * (int64_t)STENCIL_PAIR_REACH) {
      *tap = (struct pair_tap){.rows = rows, .columns = (int)(bytes / access->size)};
      return true;
    }
  }
  return false;
}

// Whether `load` is where `first` is some points away, and then which.
static bool find_offsets(struct nest *nest, const struct access *first, const struct access *load,
                         struct pair_tap *tap) {
  return !load->is_write && load->type == first->type &&
         pairs_find_offsets(nest, first, form_add(&nest->forms, load->address, -1, first->address),
                            tap);
}

static bool has_tap(const struct pairs *pairs, const struct access *load) {
  EACH (tap, pairs->taps)
    if (tap.load == load)
      return true;
  return false;
}

// Adds the loads around `first` if they span several rows, with the store at their centre. Returns
// whether it has.
static bool add_window(struct nest *nest, struct pairs *pairs, const struct access *first,
                       const struct access *store) {
  struct pair_tap low = {0}, high = {0}, tap;
  EACH (load, nest->accesses)
    if (find_offsets(nest, first, load, &tap)) {
      low.rows = tap.rows < low.rows ? tap.rows : low.rows;
      low.columns = tap.columns < low.columns ? tap.columns : low.columns;
      high.rows = tap.rows > high.rows ? tap.rows : high.rows;
      high.columns = tap.columns > high.columns ? tap.columns : high.columns;
    }
  int height = high.rows - low.rows, width = high.columns - low.columns;
  if (!height || height % 2 || height > 2 * MOST_LAG || width % 2 ||
      width > 2 * STENCIL_PAIR_REACH || first->type != store->type ||
      (first->array != store->array && (first->array->object_size || store->array->object_size)))
    return false;
  EACH (load, nest->accesses)
    if (find_offsets(nest, first, load, &tap))
      PUSH(nest->arena, pairs->taps,
           {load, store, tap.rows - low.rows - height / 2, tap.columns - low.columns - width / 2});
  pairs->lag = height / 2 > pairs->lag ? height / 2 : pairs->lag;
  return true;
}

// The fields of a step are most likely stored in the order of their windows.
struct pairs *pairs_plan(struct nest *nest) {
  if (!pairs_suit(nest))
    return NULL;
  struct pairs *pairs = NEW(nest->arena, struct pairs);
  pairs->second = nest;
  EACH (store, nest->accesses) {
    bool is_fed = !store->is_write;
    EACH (load, nest->accesses)
      is_fed = is_fed || (!load->is_write && lanes_of(nest, load)->step && !has_tap(pairs, load) &&
                          add_window(nest, pairs, load, store));
    if (!is_fed)
      return NULL;
  }
  return pairs;
}

int pairs_rows(const struct nest *nest, int vector_bytes) {
  enum { FEW_TAPS = 5 };
  const struct pairs *pairs = nest->plan->pairs;
  if (!pairs || 2 * vector_bytes < LINE_BYTES)
    return 0;
  if (pairs->second != nest && (nest->plan->blocks->joined == STENCIL_NONE ||
                                pairs->second->plan->blocks->joined == STENCIL_NONE))
    return 1;
  return vector_bytes == LINE_BYTES && (pairs->taps.count <= FEW_TAPS || pairs->lag > 1)
             ? STENCIL_PAIR_ROWS
             : BLOCK_ROWS;
}
