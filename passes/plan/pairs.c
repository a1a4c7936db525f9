#include "passes/plan/pairs.h"

#include "passes/describe/accesses.h"
#include "passes/plan/blocks.h"
#include "passes/plan/lanes.h"
#include "targets/cpu/cpu.h"

#include <stdlib.h>

enum { MOST_ACCESSES = 16, MOST_LAG = 2 };

bool pairs_suit(struct nest *nest) {
  int count = 0;
  EACH (access, nest->accesses)
    if (!accesses_is_regular(nest, access))
      return false;
    else
      count += LLVMGetTypeKind(access->type) != LLVMPointerTypeKind;
  return blocks_are_whole(nest) && !nest->plan->divides_as_reals && count <= MOST_ACCESSES;
}

bool pairs_find_columns(const struct access *access, int64_t bytes, struct pair_tap *tap) {
  tap->columns = (int)(bytes / access->size);
  return bytes % access->size == 0 &&
         llabs(bytes / access->size) <= 2 * (int64_t)STENCIL_PAIR_REACH;
}

// Whether `load` is where `first` is some points away, and then which.
static bool find_offsets(struct nest *nest, const struct access *first, const struct access *load,
                         struct pair_tap *tap) {
  if (load->is_write || !(accesses_mask(nest, load) >> nest->plan->order[0] & 1))
    return false;
  for (tap->rows = -2 * MOST_LAG; tap->rows <= 2 * MOST_LAG; tap->rows++)
    if (pairs_find_columns(load, blocks_bytes_after(nest, 0, load, -tap->rows, first), tap))
      return true;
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
  int joined = (nest->plan->blocks->joined != STENCIL_NONE) +
               (pairs->second->plan->blocks->joined != STENCIL_NONE);
  if (pairs->second != nest && joined < 2)
    return joined ? BLOCK_ROWS : 1;
  return vector_bytes == LINE_BYTES && (pairs->taps.count <= FEW_TAPS || pairs->lag > 1)
             ? STENCIL_PAIR_ROWS
             : BLOCK_ROWS;
}
