#include "passes/plan/channels.h"

#include "passes/describe/accesses.h"
#include "passes/describe/slice.h"
#include "passes/plan/borders.h"
#include "passes/plan/lanes.h"

// No window reaches along channels, and they fill their pixel.
static bool may_be_channels(struct nest *nest, int depth) {
  const struct loop *loop = nest->loops.items[depth];
  struct sample sample = {.nest = nest, .seed = 1, .point = 1};
  bool fills = false;
  EACH (access, nest->accesses) {
    const struct form *stride = access->split.strides[depth];
    EACH (term, access->split.terms)
      if (!slice_of(nest, term.value).reads_memory && slice_of(nest, term.value).mask >> depth & 1)
        return false;
    if (!access->address || is_zero(stride))
      continue;
    for (int inner = depth + 1; inner <= access->loop->depth; inner++)
      if (access->split.strides[inner] == stride)
        return false;
    EACH (other, nest->accesses)
      if (other->array == access->array && other->address &&
          form_add(&nest->forms, other->address, -1, access->address) == stride)
        return false;
    uint64_t pixel = (uint64_t)made_up_value(&sample, loop->count) * (uint64_t)access->size;
    fills |= form_equals(stride, access->size) &&
             (uint64_t)made_up_form(&sample, access->split.strides[depth - 1]) == pixel;
    EACH (term, access->split.terms)
      fills |= form_equals(stride, access->size) &&
               (uint64_t)made_up_form(&sample, term.factor) == pixel;
  }
  return fills && !LLVMIsAConstant(loop->count);
}

struct plan *channels_plan(struct nest *nest) {
  struct plan *first = nest->plan;
  int last = nest->band - 1;
  if (nest->band < 3 || nest->ordered || nest->orders_errors || nest->results.count ||
      nest->private_count || first->joins_rows || first->order[last] != last ||
      first->order[last - 1] != last - 1 || !may_be_channels(nest, last))
    return NULL;
  struct plan *plan = nest->plan = NEW(nest->arena, struct plan);
  memcpy(plan->order, first->order, sizeof plan->order);
  plan->order[last - 1] = last;
  plan->order[last] = last - 1;
  plan->is_for_channels = true;
  plan->accesses = NEW_ARRAY(nest->arena, struct access_plan, nest->accesses.count);
  for (int i = 0; i < nest->accesses.count; i++)
    plan->accesses[i].frozen = first->accesses[i].frozen;
  plan->borders = borders_find(nest);
  lanes_plan(nest);
  nest->plan = first;
  return plan->lanes->widening ? plan : NULL;
}
