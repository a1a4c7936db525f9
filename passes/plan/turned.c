#include "passes/plan/turned.h"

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

void turned_enter(struct nest *nest, struct plan *turned) {
  nest->plan = turned;
  nest->band += nest->is_interchanged;
}

void turned_leave(struct nest *nest, struct plan *first) {
  nest->plan = first;
  nest->band -= nest->is_interchanged;
}

static bool has_channels(struct nest *nest) {
  const struct plan *plan = nest->plan;
  int last = nest->band - 1;
  return nest->band >= 3 && !plan->joins_rows && plan->order[last] == last &&
         plan->order[last - 1] == last - 1 && may_be_channels(nest, last);
}

// Whether it is interchanged, and the stores of its points lie side by side.
static bool has_rows(const struct nest *nest) {
  EACH (access, nest->accesses)
    if (access->is_write && !accesses_constant_stride(access, 0))
      return false;
  return nest->is_interchanged;
}

struct plan *turned_plan(struct nest *nest) {
  if (nest->ordered || nest->orders_errors || nest->results.count || nest->private_count ||
      nest->is_long || !(has_channels(nest) || has_rows(nest)))
    return NULL;
  struct plan *first = nest->plan, *plan = NEW(nest->arena, struct plan);
  turned_enter(nest, plan);
  memcpy(plan->order, first->order, sizeof plan->order);
  plan->order[nest->band - 2] = nest->band - 1;
  plan->order[nest->band - 1] = nest->band - 2;
  plan->is_turned = true;
  plan->accesses = NEW_ARRAY(nest->arena, struct access_plan, nest->accesses.count);
  for (int i = 0; i < nest->accesses.count; i++)
    plan->accesses[i].frozen = first->accesses[i].frozen;
  plan->borders = borders_find(nest);
  lanes_plan(nest);
  turned_leave(nest, first);
  return plan->lanes->widening || nest->is_interchanged ? plan : NULL;
}
