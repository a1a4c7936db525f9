// The kernel of passes/plan/pairs.h, as STENCIL_PAIRS has it. The second step is one vector behind
// the first, so the last three vectors of each row that the first has stored hold all its taps.
#include "passes/plan/pairs.h"
#include "passes/kernel/cpu/interior.h"
#include "passes/kernel/cpu/widener.h"

enum age { FRESH, LAST, BEFORE_LAST, AGES };

// One row of one store of the first step.
struct trail {
  LLVMValueRef variables[AGES], vectors[AGES];
};

struct pair {
  struct block first, second;
  const struct pairs *plan;
  struct trail (*trails)[STENCIL_PAIR_ROWS]; // by access
};

// The trail that has a tap of this row of the second step; or null if an earlier block stored it.
static struct trail *trail_of(const struct pair *pair, struct pair_tap tap, int row) {
  row += tap.rows - pair->plan->lag;
  return row < 0 ? NULL : &pair->trails[tap.store->index][row];
}

// What the first step has stored from so many points before the start of its block on.
static LLVMValueRef load_stored(const struct pair *pair, const struct access *store, int row,
                                int64_t back) {
  const struct widener *widener = pair->first.rows;
  struct cpu_builder *builder = widener->builder;
  cpu_enter_row(&pair->first, row,
                build_op_constant(builder->ir, LLVMAdd, pair->first.start, -back));
  LLVMValueRef vector = LLVMBuildLoad2(
      builder->ir, wide_type(widener, store->type),
      cpu_build_shifted(builder, store->array,
                        interior_form(&builder->point, builder->counters, store->address)),
      "");
  LLVMSetAlignment(vector, 1);
  return vector;
}

// No element is loaded that a point does not touch.
static void start_trail(const struct pair *pair, const struct access *store, int row) {
  const struct widener *widener = pair->first.rows;
  struct trail *trail = &pair->trails[store->index][row];
  int width = (int)widener->width, reach = 0;
  EACH (tap, pair->plan->taps)
    for (int reader = 0; reader < pair->second.count; reader++)
      if (trail_of(pair, tap, reader) == trail && -tap.columns > reach)
        reach = -tap.columns;
  LLVMValueRef early = load_stored(pair, store, row, width + reach);
  LLVMValueRef firsts[AGES] = {[LAST] = load_stored(pair, store, row, width),
                               [BEFORE_LAST] = wide_join(widener, early, early, width - reach)};
  for (enum age age = LAST; age < AGES; age++) {
    trail->variables[age] = build_variable(widener->ir, LLVMTypeOf(early), "trail");
    LLVMBuildStore(widener->ir, firsts[age], trail->variables[age]);
  }
}

static void advance_trail(const struct pair *pair, const struct access *store, int row) {
  LLVMBuilderRef ir = pair->first.rows->ir;
  struct trail *trail = &pair->trails[store->index][row];
  trail->vectors[FRESH] = wide_stored(&pair->first.rows[row], store);
  for (enum age age = LAST; age < AGES; age++) {
    trail->vectors[age] = build_load_variable(ir, trail->variables[age]);
    LLVMBuildStore(ir, trail->vectors[age - 1], trail->variables[age]);
  }
}

static void feed_row(struct pair *pair, int row) {
  struct widener *widener = &pair->second.rows[row];
  EACH (tap, pair->plan->taps) {
    const struct trail *trail = trail_of(pair, tap, row);
    if (!trail)
      continue;
    const LLVMValueRef *vectors = trail->vectors;
    map_put(
        widener->nest->arena, &widener->shuffled, tap.load,
        tap.columns > 0
            ? wide_join(widener, vectors[LAST], vectors[FRESH], (int)widener->width - tap.columns)
            : wide_join(widener, vectors[BEFORE_LAST], vectors[LAST], -tap.columns));
  }
}

static void for_each_trail(const struct pair *pair,
                           void (*build)(const struct pair *, const struct access *, int row)) {
  EACH (store, pair->first.rows->nest->accesses)
    for (int row = 0; store->is_write && row < pair->first.count; row++)
      build(pair, store, row);
}

void cpu_build_pairs(struct cpu_builder *first, struct cpu_builder *second) {
  struct nest *nest = first->nest;
  LLVMBuilderRef ir = first->ir;
  int rows = nest->plan->order[0], columns = nest->plan->order[1];
  int count = pairs_rows(nest, first->vector_bytes);
  struct pair pair = {.plan = nest->plan->pairs};
  pair.trails =
      (void *)NEW_ARRAY(nest->arena, struct trail, nest->accesses.count * STENCIL_PAIR_ROWS);

  struct built_loop blocks = build_loop(ir, first->first[rows], first->end[rows], count);
  LLVMValueRef start = first->first[columns];
  first->counters[rows] = blocks.counter;
  const int *order = second->nest->plan->order;
  second->counters[order[0]] = LLVMBuildNSWAdd(
      ir, second->first[order[0]], LLVMBuildNSWSub(ir, blocks.counter, first->first[rows], ""), "");
  pair.first = cpu_start_block(first, count, 1, start);
  pair.second = cpu_start_block(second, count, 1, second->first[order[1]]);
  cpu_start_neighbours(&pair.first);
  for_each_trail(&pair, start_trail);

  struct built_loop loop = cpu_open_middle(&pair.first, first->end[columns]);
  cpu_build_middle(&pair.first, loop);
  for_each_trail(&pair, advance_trail);
  for (int row = 0; row < count; row++)
    feed_row(&pair, row);
  cpu_build_middle(&pair.second, loop);
  cpu_close_middle(&pair.first, loop);
  build_loop_end(ir, blocks);
}
