#include "passes/plan/pairs.h"

#include "passes/plan/blocks.h"
#include "passes/plan/lanes.h"
#include "targets/cpu/cpu.h"

#include <stdlib.h>

enum { MOST_ACCESSES = 16, MOST_LAG = 2 };

static bool is_simple(struct nest *nest) {
  EACH (access, nest->accesses)
    if (access->split.terms.count)
      return false;
  return blocks_are_whole(nest) && !nest->results.count && nest->accesses.count <= MOST_ACCESSES;
}

// Whether `load` is where `first` is some points away, and then which.
static bool find_offsets(struct nest *nest, const struct access *first, const struct access *load,
                         struct pair_tap *tap) {
  const struct form *stride = first->split.strides[nest->plan->order[0]];
  const struct form *distance = form_add(&nest->forms, load->address, -1, first->address);
  for (int rows = -2 * MOST_LAG; !load->is_write && stride && rows <= 2 * MOST_LAG; rows++) {
    const struct form *rest = form_add(&nest->forms, distance, -rows, stride);
    int64_t bytes = form_is_constant(rest) ? form_constant_part(rest) : INT32_MAX;
    if (load->type == first->type && bytes % first->size == 0 &&
        llabs(bytes / first->size) <= 2 * (int64_t)STENCIL_PAIR_REACH) {
      *tap = (struct pair_tap){load, NULL, rows, (int)(bytes / first->size)};
      return true;
    }
  }
  return false;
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
  if (!is_simple(nest))
    return NULL;
  struct pairs *pairs = NEW(nest->arena, struct pairs);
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
  return vector_bytes == LINE_BYTES && (pairs->taps.count <= FEW_TAPS || pairs->lag > 1)
             ? STENCIL_PAIR_ROWS
             : BLOCK_ROWS;
}
