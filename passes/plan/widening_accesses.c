#include "passes/plan/widening_accesses.h"

#include "passes/describe/accesses.h"
#include "passes/describe/slice.h"
#include "passes/plan/borders.h"

enum { FAR_BYTES = 1024 };

static int row_depth(const struct nest *nest) {
  return nest->plan->order[nest->band - 1];
}

static int find_flip(const struct widening *widening, const struct access *access,
                     struct term term) {
  if (opcode_of(term.value) != LLVMXor || bits_of(term.value) != 64 ||
      widening_of(widening, term.value)->spread != SPREAD_POSITION ||
      !form_equals(term.factor, access->size) || !is_small_constant(operand(term.value, 1)))
    return 0;
  const struct wide_value *place = widening_of(widening, operand(term.value, 0));
  int64_t flip = constant_of(operand(term.value, 1));
  return place->has_slope && place->slope == 1 && flip > 0 && flip < 8 / access->size ? (int)flip
                                                                                      : 0;
}

static void plan_access(struct nest *nest, struct widening *widening, const struct access *access) {
  struct wide_access *plan = &widening->accesses[access->index];
  plan->step = form_constant(&nest->forms, 0);
  if (!access->address) {
    LLVMValueRef word = address_word(ir_address(access->instruction));
    if (widening_of(widening, word)->spread != SPREAD_NONE)
      PUSH(nest->arena, plan->looked_up,
           {.value = word, .factor = form_constant(&nest->forms, 1), .is_row = true});
    return;
  }
  plan->step = access->split.strides[row_depth(nest)];
  EACH (term, access->split.terms) {
    const struct line *line = borders_line(nest->plan->borders, term.value);
    if (line && widening_of(widening, term.value)->spread == SPREAD_POSITION)
      plan->step = form_add(&nest->forms, plan->step, line->slope, term.factor);
    else if (widening_of(widening, term.value)->spread != SPREAD_NONE)
      PUSH(nest->arena, plan->looked_up, term);
  }
  if (widening_is_histogram(access->array))
    return;
  if (plan->looked_up.count == 1 && is_zero(plan->step))
    plan->flip = find_flip(widening, access, plan->looked_up.items[0]);
  plan->may_be_near = plan->looked_up.count == 1 && !plan->flip && !access->is_write &&
                      is_zero(plan->step) &&
                      form_equals(plan->looked_up.items->factor, access->size) &&
                      !slice_of(nest, plan->looked_up.items->value).reads_memory;
  if (plan->looked_up.count)
    return;
  int64_t bytes = form_constant_part(plan->step);
  if (!form_is_constant(plan->step))
    plan->may_be_dense = plan->step->count == 1 && plan->step->monomials[0].degree == 1 &&
                         plan->step->monomials[0].coefficient == access->size;
  else if (bytes % access->size == 0 && bytes >= -access->size &&
           bytes <= (int64_t)MOST_INTERLEAVED * access->size)
    plan->elements = (int)(bytes / access->size);
}

// How many elements one access lies after another of its kind; or else the number of its step.
static int place_of(struct nest *nest, struct widening *widening, const struct access *access,
                    const struct access *first) {
  const struct wide_access *plans = widening->accesses;
  int elements = plans[first->index].elements;
  if (access->type != first->type || plans[access->index].elements != elements)
    return elements;
  const struct form *distance = form_add(&nest->forms, access->address, -1, first->address);
  for (int place = 1 - elements; place < elements; place++)
    if (form_equals(distance, (int64_t)place * first->size))
      return place;
  return elements;
}

// The stores wait for the last of them, so nothing between may depend on the earlier ones.
static void group_stores(struct nest *nest, struct widening *widening, const struct access *first) {
  struct wide_access *plans = widening->accesses;
  int elements = plans[first->index].elements, lowest = 0, highest = 0, count = 0;
  const struct access **places = NEW_ARRAY(nest->arena, const struct access *, 2 * elements);
  for (LLVMValueRef at = first->instruction; at; at = LLVMGetNextInstruction(at)) {
    const struct access *access = nest_access(nest, at);
    if (!access || (!access->is_write && plan_for(nest, access)->frozen))
      continue;
    int place = place_of(nest, widening, access, first);
    if (place == elements || places[elements + place])
      return;
    if (!access->is_write)
      continue;
    places[elements + place] = access;
    lowest = place < lowest ? place : lowest;
    highest = place > highest ? place : highest;
    if (++count < elements)
      continue;
    for (place = lowest; highest - lowest < elements && place <= highest; place++)
      plans[places[elements + place]->index].group = places + elements + lowest;
    plans[access->index].ends_group = highest - lowest < elements;
    return;
  }
}

static void find_neighbours(struct nest *nest, struct widening *widening,
                            const struct access *load) {
  struct wide_access *plan = &widening->accesses[load->index];
  EACH (other, nest->accesses) {
    if (other->is_write || block_of(other->instruction) != block_of(load->instruction))
      continue;
    // The struct is taken to start at a multiple of the step.
    int64_t place = place_of(nest, widening, other, load),
            step = (int64_t)plan->elements * load->size;
    int64_t own = (form_constant_part(load->address) % step + step) % step / load->size;
    if (place < -plan->loaded_before && own + place >= 0)
      plan->loaded_before = (int)-place;
    if (place > plan->loaded_after && own + place < plan->elements)
      plan->loaded_after = (int)place;
  }
}

// A window's rows have been read for the row of points before.
static bool leads_column(struct nest *nest, struct widening *widening,
                         const struct access *access) {
  const struct wide_access *plans = widening->accesses;
  const struct form *stride = access->split.strides[access->loop->depth];
  if (plans[access->index].elements != 1 || access->loop->depth < nest->band ||
      access->loop->children ||
      (form_is_constant(stride) &&
       accesses_constant_stride(access, access->loop->depth) < FAR_BYTES))
    return false;
  for (int depth = 0; depth < access->loop->depth; depth++)
    if (access->split.strides[depth] == stride)
      return false;
  EACH (other, nest->accesses)
    if (plans[other_at].leads_column && other->array == access->array &&
        other->loop == access->loop)
      return false;
  return true;
}

// All else that the loop touches must be known to lie elsewhere.
static void find_partner(struct nest *nest, struct widening *widening, const struct access *store) {
  const struct loop *loop = store->loop;
  const struct access *load = NULL;
  if (loop->depth < nest->band || loop->children || !loop->counter || loop->breaks ||
      !store->address || widening_of(widening, loop->count)->spread != SPREAD_NONE ||
      accesses_mask(nest, store) >> loop->depth & 1 ||
      !flow_dominates(nest->flow, block_of(store->instruction), loop->latch) ||
      block_of(store->instruction) == loop->header)
    return;
  EACH (other, nest->accesses) {
    if (other == store || other->loop != loop ||
        (!other->is_write && plan_for(nest, other)->frozen))
      continue;
    if (load || other->is_write || other->address != store->address || other->type != store->type ||
        block_of(other->instruction) != block_of(store->instruction) ||
        !flow_precedes(nest->flow, other->instruction, store->instruction))
      return;
    load = other;
  }
  if (!load || widening_of(widening, load->instruction)->spread == SPREAD_NONE ||
      !map_get(&nest->needed, load->instruction))
    return;
  widening->accesses[load->index].partner = store;
  widening->accesses[store->index].partner = load;
}

void widening_plan_accesses(struct nest *nest, struct widening *widening) {
  struct wide_access *plans = widening->accesses;
  EACH (access, nest->accesses)
    plan_access(nest, widening, access);
  EACH (fork, widening->forks.all)
    EACH_INSTRUCTION (value, fork->block) {
      const struct access *store = opcode_of(value) == LLVMStore ? nest_access(nest, value) : NULL;
      if (store && plans[store->index].elements > 1 && !plans[store->index].group)
        group_stores(nest, widening, store);
    }
  // A store with a step that is not known is most likely one down a column, and so are the loads.
  bool has_columns = false;
  EACH (access, nest->accesses) {
    struct wide_access *plan = &plans[access_at];
    if (access->is_write && plan->elements > 1 && !plan->group)
      plan->elements = 0;
    if (!access->is_write && plan->elements > 1)
      find_neighbours(nest, widening, access);
    if (access->is_write)
      find_partner(nest, widening, access);
    plan->leads_column = leads_column(nest, widening, access);
    has_columns |= access->is_write && plan->may_be_dense && access->loop->depth >= nest->band;
  }
  EACH (access, nest->accesses)
    plans[access->index].may_be_dense &= !has_columns;
}
