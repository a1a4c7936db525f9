#include "passes/plan/plan.h"

#include "passes/describe/accesses.h"
#include "passes/nest/validate.h"
#include "passes/plan/blocks.h"
#include "passes/plan/borders.h"
#include "passes/plan/caching.h"
#include "passes/plan/joining.h"
#include "passes/plan/lanes.h"
#include "passes/plan/on_chip.h"
#include "passes/plan/pairs.h"
#include "passes/plan/shape_search.h"
#include "passes/plan/shortcuts.h"
#include "passes/plan/turned.h"

// How badly the accesses suffer if the loop at this depth is the innermost.
static int cost_as_innermost(struct nest *nest, int depth) {
  int cost = 0;
  EACH (access, nest->accesses) {
    if (access->loop->depth < depth || !(accesses_mask(nest, access) >> depth & 1))
      continue;
    int64_t bytes = accesses_constant_stride(access, depth);
    cost += bytes == 0 || bytes > 256 ? 8 : bytes > access->size ? 2 : 0;
  }
  return cost;
}

// Code that came from Fortran often walks its columns outermost.
static void choose_order(struct nest *nest) {
  int costs[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    nest->plan->order[depth] = depth;
  if (nest->ordered || nest->orders_errors || nest->wavefront || nest->loops.count > nest->band)
    return;
  for (int depth = 0; depth < nest->band; depth++) {
    int place = depth;
    costs[depth] = cost_as_innermost(nest, depth);
    for (; place > 0 && 2 * costs[nest->plan->order[place - 1]] < costs[depth]; place--)
      nest->plan->order[place] = nest->plan->order[place - 1];
    nest->plan->order[place] = depth;
  }
}

// A frozen load can be moved out of a loop, and a sum can stay in a register beside it.
static void freeze_loads(struct nest *nest) {
  EACH (access, nest->accesses) {
    int innermost = nest->plan->order[access->loop->depth];
    plan_for(nest, access)->frozen =
        access->frozen ||
        (!access->array->is_written && !accesses_may_share_point(nest, access) &&
         (access->loop->depth >= nest->band || !(accesses_mask(nest, access) >> innermost & 1)));
  }
}

// The processor cannot overlap long points, and need not wait for a few operations on integers.
static bool gains_by_leaning(const struct nest *nest) {
  enum { MOST_COST = 160 };
  bool stores_reals = false;
  EACH (access, nest->accesses)
    stores_reals |= access->is_write && is_real(operand(access->instruction, 0));
  return nest->wavefront && stores_reals && nest->loops.count == nest->band &&
         !nest->orders_errors && nest_point_cost(nest) <= MOST_COST;
}

// Whether it is aligned, and as large as each other access of its array.
static bool is_whole_element(const struct nest *nest, const struct access *access) {
  bool is_whole = LLVMGetAlignment(access->instruction) % (unsigned)access->size == 0;
  EACH (other, nest->accesses)
    is_whole &= other->array != access->array || other->size == access->size;
  return is_whole;
}

static const char *find_why_no_gpu(struct nest *nest) {
  if (nest->options->targets.count == 0)
    return "it was built for no GPU";
  if (nest->is_huge)
    return "it has too many stores to compile for a GPU in reasonable time";
  if (nest->wavefront)
    return "a wavefront runs on CPU threads";
  if (nest->term_bytes)
    return "a floating-point sum or product without a 'reduction' clause keeps its order only on "
           "the CPU";

  EACH (access, nest->accesses) {
    const struct array *array = access->array;
    if (array->private_index == STENCIL_NONE)
      continue;
    if (array->private_kind == STENCIL_SCRATCH && !is_whole_element(nest, access))
      return arena_print(nest->arena, "each thread needs its own copy of %s, which mixes sizes",
                         spell_access(nest, access->instruction));
    if (array->private_kind == STENCIL_SCRATCH)
      continue;
    if (array->private_kind >= STENCIL_FLOAT_ADD || !on_chip_holds_type(access->type))
      return arena_print(nest->arena, "a GPU cannot combine the updates of %s exactly",
                         spell_access(nest, access->instruction));
  }
  EACH (result, nest->results)
    if (!on_chip_holds_type(result->type))
      return "it reduces or keeps a value of more than 64 bits";
  return NULL;
}

static void validate_plan(const struct nest *nest) {
  uint32_t depths = 0;
  for (int place = 0; place < nest->band; place++) {
    depths |= 1u << nest->plan->order[place];
    REQUIRE(!nest->ordered || nest->plan->order[place] == place, "an ordered nest keeps its order");
  }
  REQUIRE(depths == (1u << nest->band) - 1, "the order has each loop of the band");
  EACH (access, nest->accesses) {
    const struct access_plan *planned = plan_for(nest, access);
    const struct window *window = planned->window;
    REQUIRE(planned->frozen || !(access->frozen || window),
            "a plan thaws nothing, and a window is frozen");
    for (int depth = 0; window && depth < nest->grid; depth++)
      REQUIRE(window->low[depth] <= planned->offsets[depth] &&
                  planned->offsets[depth] <= window->high[depth],
              "an access lies within its window");
  }
}

void plan(struct nest *nest) {
  nest->plan = NEW(nest->arena, struct plan);
  nest->plan->accesses = NEW_ARRAY(nest->arena, struct access_plan, nest->accesses.count);
  nest->plan->bins = NEW_ARRAY(nest->arena, struct bins *, nest->arrays.count);
  choose_order(nest);
  freeze_loads(nest);
  nest->plan->borders = borders_find(nest);
  lanes_plan(nest);
  nest->plan->joins_rows = joining_is_possible(nest);
  nest->plan->leans = gains_by_leaning(nest);
  caching_plan(nest);
  nest->plan->blocks = blocks_plan(nest);
  nest->plan->pairs = pairs_plan(nest);
  nest->plan->has_shortcuts = shortcuts_suit(nest);
  nest->plan->turned = turned_plan(nest);
  EACH (size, nest->clauses->tile)
    if (size_at < nest->band)
      nest->plan->cpu_tile[size_at] = size;
  nest->plan->why_no_gpu = find_why_no_gpu(nest);
  on_chip_plan(nest);
  if (!nest->plan->why_no_gpu)
    shape_search_plan(nest);
  if (nest->options->validates)
    validate_plan(nest);
}
