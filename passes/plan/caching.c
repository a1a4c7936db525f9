#include "passes/plan/caching.h"

#include "passes/describe/accesses.h"
#include "passes/plan/borders.h"
#include "passes/plan/lanes.h"
#include "passes/plan/on_chip.h"

enum { NEAR_BYTES = 128, MOST_PREFETCHED = 128, MOST_NARROW_BYPASSING = 4 };

static bool is_near(const struct form *distance) {
  return form_is_constant(distance) && form_constant_part(distance) > -NEAR_BYTES &&
         form_constant_part(distance) < NEAR_BYTES;
}

// The load of the row that an access goes through, or null.
static const struct access *row_of(const struct nest *nest, const struct access *access) {
  EACH (term, access->split.terms)
    if (term.is_row)
      return accesses_row_of(nest, term.value);
  return NULL;
}

// Whether `a` is where `b` will be in the next iteration of an outer loop, give or take `slack`.
static bool is_ahead(struct nest *nest, const struct access *a, const struct access *b,
                     int innermost, bool slack) {
  const struct access *rows[] = {row_of(nest, a), row_of(nest, b)};
  if (a->array != b->array || !a->address || !b->address)
    return false;
  if (rows[0] != rows[1])
    return rows[0] && rows[1] && is_ahead(nest, rows[0], rows[1], innermost, false);
  const struct form *lead = form_add(&nest->forms, a->address, -1, b->address);
  for (int depth = 0; depth <= b->loop->depth && !(slack ? is_near(lead) : is_zero(lead));
       depth++) {
    const struct form *rest = form_add(&nest->forms, lead, -1, b->split.strides[depth]);
    if (depth != innermost && (slack ? is_near(rest) : is_zero(rest)))
      return true;
  }
  return false;
}

// Whether another access has brought its row into the cache already.
static bool trails(struct nest *nest, const struct access *access, int innermost) {
  EACH (other, nest->accesses)
    if (other->loop == access->loop && is_ahead(nest, other, access, innermost, true))
      return true;
  return false;
}

// Whether the point goes over the same row again and again.
static bool is_repeated(struct nest *nest, const struct access *access) {
  int around = access->loop->depth - 1;
  return around >= nest->band && !(accesses_mask(nest, access) >> around & 1);
}

// Forms do not tell which of a picture's clamped or wrapped rows leads, but a sample does. Null for
// any other array.
static struct access *find_foremost(struct nest *nest, const struct array *array,
                                    struct sample *sample) {
  struct access *foremost = NULL;
  bool is_computed = false;
  EACH (access, nest->accesses) {
    const struct lane_access *plan = &nest->plan->lanes->accesses[access_at];
    if (access->array != array || !plan->has_step || plan->step <= 0 || plan->is_dead ||
        (nest->plan->lanes->channels > 1 && !plan->is_flat))
      continue;
    is_computed |= accesses_is_computed(access);
    if (!foremost ||
        made_up_form(sample, access->address) > made_up_form(sample, foremost->address))
      foremost = access;
  }
  return is_computed && nest->loops.count <= 2 && nest->loops.count == nest->band ? foremost : NULL;
}

// The processor's own prefetcher stops at each page, and loses track of many rows at once.
static void choose_prefetches(struct nest *nest) {
  LIST(struct access *) leaders = {0};
  struct sample sample = borders_sample(nest);
  struct access **foremost = NEW_ARRAY(nest->arena, struct access *, nest->arrays.count);
  EACH (array, nest->arrays)
    if ((foremost[array_at] = find_foremost(nest, array, &sample))) {
      PUSH(nest->arena, leaders, foremost[array_at]);
      plan_for(nest, foremost[array_at])->prefetch = leaders.count;
    }
  EACH (access, nest->accesses) {
    int innermost = nest->plan->order[access->loop->depth];
    const struct form *stride = access->split.strides[innermost];
    if (nest->accesses.count > MOST_PREFETCHED || !access->address || access->loop->children ||
        foremost[access->array->index] || !is_near(stride) || form_constant_part(stride) <= 0 ||
        access->array->private_index != STENCIL_NONE ||
        !(accesses_mask(nest, access) & ~(1u << innermost) || nest->loops.count == 1) ||
        is_repeated(nest, access) || trails(nest, access, innermost))
      continue;
    EACH (leader, leaders)
      if (is_near(form_add(&nest->forms, leader->address, -1, access->address)))
        plan_for(nest, access)->prefetch = plan_for(nest, leader)->prefetch;
    if (!plan_for(nest, access)->prefetch) {
      PUSH(nest->arena, leaders, access);
      plan_for(nest, access)->prefetch = leaders.count;
    }
  }
}

// One dense store to an array that nothing reads. A filter of narrow pixels would lose more on the
// many single points before the start of a cache line than it could gain.
static struct access *find_bypassing(struct nest *nest) {
  struct access *store = accesses_only_store(nest);
  if (nest->is_long || nest->results.count || nest->wavefront || nest->private_count ||
      nest->loops.count > nest->band || nest->plan->lanes->widening)
    return NULL;
  if (nest->plan->lanes->bytes && nest->accesses.count > MOST_NARROW_BYPASSING)
    return NULL;
  if (!store || !store->always || store->array->is_read || !store->address ||
      accesses_is_computed(store) || !on_chip_holds_type(store->type))
    return NULL;
  int innermost = nest->plan->order[nest->band - 1];
  const struct form *stride = store->split.strides[innermost];
  struct access rows = *store;
  rows.split.strides[innermost] = form_constant(&nest->forms, 0);
  return form_equals(stride, store->size) && !(accesses_mask(nest, &rows) >> innermost & 1) ? store
                                                                                            : NULL;
}

void caching_plan(struct nest *nest) {
  nest->plan->bypassing = find_bypassing(nest);
  choose_prefetches(nest);
}
