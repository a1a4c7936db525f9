#include "passes/emit/work.h"

#include "passes/describe/slice.h"

// A count times the work of an iteration cannot overflow if both are at most this.
#define MOST_WORK ((int64_t)1 << 31)
enum { LONG_ROW = 256, LONGEST_SLICE = 24 };

// Computes values of the nest's first point.
struct first_point {
  struct evaluator evaluator; // first, for its callbacks
  struct evaluator *site;
  struct map entered;      // for a loop, whether the first point enters it, if that is known
  LLVMValueRef is_reached; // of the load at hand
};

static LLVMValueRef give(struct evaluator *evaluator, LLVMValueRef value) {
  if (nest_is_invariant(evaluator->nest, value))
    return copier_value(&((struct first_point *)evaluator)->site->copier, value);
  return form_is_counter(value) ? LLVMConstNull(LLVMTypeOf(value)) : NULL;
}

static bool is_sure(struct evaluator *evaluator, LLVMValueRef load) {
  struct first_point *first = (struct first_point *)evaluator;
  first->is_reached = map_get(&first->entered, nest_access(evaluator->nest, load)->loop);
  return first->is_reached == build_truth(evaluator->copier.builder, true);
}

static LLVMValueRef is_reached(struct evaluator *evaluator, LLVMValueRef address,
                               LLVMValueRef size) {
  (void)address;
  (void)size;
  return ((struct first_point *)evaluator)->is_reached;
}

// Whether the original loop makes this load, if it enters the loops around it.
static bool is_made(const struct first_point *first, LLVMValueRef load) {
  const struct nest *nest = first->site->nest;
  LLVMBasicBlockRef block = block_of(load);
  for (const struct loop *loop = nest_loop_of(nest, block); loop; loop = loop->parent) {
    if (!map_get(&first->entered, loop) || loop->breaks ||
        !flow_dominates(nest->flow, block, loop->latch))
      return false;
    block = loop->preheader;
  }
  return !nest->asserts.count;
}

// Whether a value of an inspectable slice takes only a few integer operations, and loads that the
// original loop makes too.
static bool is_cheap(const struct first_point *first, LLVMValueRef value, int *budget) {
  struct nest *nest = first->site->nest;
  if (nest_is_invariant(nest, value) || form_is_counter(value))
    return true;
  if (--*budget < 0 || !(is_integer(value) || is_pointer(value)) || nest_foresees(nest, value))
    return false;
  if (opcode_of(value) == LLVMLoad && !is_made(first, value))
    return false;
  value_list sources = slice_sources(nest, value);
  EACH (source, sources)
    if ((!is_integer(source) && !is_pointer(source) && !LLVMValueIsBasicBlock(source)) ||
        !is_cheap(first, source, budget))
      return false;
  return true;
}

// Null if it is not cheap.
static LLVMValueRef build_first_count(struct first_point *first, const struct loop *loop) {
  if (loop->rectangular)
    return work_build_count(first->site, loop);
  if (!loop->count || !slice_of(first->site->nest, loop->count).inspectable ||
      !is_cheap(first, loop->count, &(int){LONGEST_SLICE}))
    return NULL;
  return LLVMBuildFreeze(first->site->copier.builder,
                         copier_value(&first->evaluator.copier, loop->count), "");
}

LLVMValueRef work_build_count(struct evaluator *site, const struct loop *loop) {
  LLVMBuilderRef ir = site->copier.builder;
  LLVMValueRef count = copier_value(&site->copier, loop->count), zero = build_word(ir, 0);
  condition_list guards = slice_conditions(site->nest, loop->preheader);
  // Its count may be anything: under `if (m > 1)`, an unsigned m - 1.
  EACH (guard, guards)
    if (nest_is_invariant(site->nest, guard.value)) {
      LLVMValueRef test = LLVMBuildFreeze(ir, copier_value(&site->copier, guard.value), "");
      count = LLVMBuildSelect(ir, test, guard.holds ? count : zero, guard.holds ? zero : count, "");
    }
  return LLVMBuildFreeze(ir, count, "");
}

static LLVMValueRef at_most(LLVMBuilderRef ir, LLVMValueRef value, int64_t limit) {
  return build_intrinsic(ir, "llvm.umin", VALUES(value, build_word(ir, limit)));
}

// A loop whose count varies is most often a row of a triangle or of one colour, and so half as long
// as the outermost. A few long parts of an array show in the first of them. The check corrects
// this guess.
static LLVMValueRef guess_count(struct evaluator *site, const struct loop *loop,
                                LLVMValueRef first_count) {
  LLVMBuilderRef ir = site->copier.builder;
  const struct loop *root = nest_root(site->nest);
  LLVMValueRef whole =
      root->rectangular ? work_build_count(site, root) : build_word(ir, STENCIL_GUESSED_COUNT);
  // One from a table may be a row of a sparse matrix.
  if (loop->count_probe != STENCIL_NONE && slice_of(site->nest, loop->count).reads_memory)
    whole = at_most(ir, whole, 2 * LONG_ROW - 2);
  if (first_count)
    whole = build_intrinsic(ir, "llvm.smax", VALUES(whole, first_count));
  return build_op_constant(ir, LLVMAdd, build_op_constant(ir, LLVMLShr, whole, 1), 1);
}

static LLVMValueRef build_work(struct first_point *first, const struct loop *loop) {
  LLVMBuilderRef ir = first->site->copier.builder;
  LLVMValueRef count = build_first_count(first, loop), entered = build_truth(ir, true);
  if (loop->depth >= first->site->nest->band) {
    entered = count ? map_get(&first->entered, loop->parent) : NULL;
    if (entered)
      entered =
          build_op(ir, LLVMAnd, entered, build_compare(ir, LLVMIntSGT, count, build_word(ir, 0)));
  }
  map_put(first->site->nest->arena, &first->entered, loop, entered);
  LLVMValueRef iteration = build_word(ir, loop->cost);
  EACH (child, first->site->nest->loops)
    if (child->parent == loop)
      iteration =
          at_most(ir, build_op(ir, LLVMAdd, iteration, build_work(first, child)), MOST_WORK);
  if (!loop->rectangular)
    count = loop->count && loop->parent ? guess_count(first->site, loop, count)
                                        : build_word(ir, STENCIL_GUESSED_COUNT);
  return build_op(ir, LLVMMul, at_most(ir, count, MOST_WORK), iteration);
}

LLVMValueRef work_build(struct evaluator *site) {
  struct first_point first = {
      .evaluator = {.given = give, .is_sure = is_sure, .readable = is_reached, .on_host = true},
      .site = site};
  evaluator_start(&first.evaluator, site->nest);
  return build_work(&first, nest_root(site->nest));
}
