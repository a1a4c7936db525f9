// Takes the lanes through the tree of forks.h. Where they all go one way, that is a plain branch.
// Any other edge only adds its lanes to the mask of its target, and control moves on to the next
// block that collects, which runs if it has any lane. Phis and masks are variables.
#include "passes/kernel/cpu/widener.h"
#include "passes/support/bridge.h"

struct block_state {
  LLVMBasicBlockRef entry; // for one that collects, that is the test for lanes
  LLVMValueRef lanes;      // the variable for its mask, if it narrows
};

struct phi_state {
  LLVMValueRef scalar, vector; // variables; either may be null
};

static struct block_state *state_of(const struct widener *widener, const struct fork *fork) {
  return map_get(&widener->states, fork);
}

static LLVMTypeRef mask_type(const struct widener *widener) {
  return wide_type(widener, LLVMInt1TypeInContext(build_context(widener->ir)));
}

static LLVMValueRef build_any(const struct widener *widener, LLVMValueRef mask) {
  return LLVMBuildIsNotNull(widener->ir, wide_bits(widener, mask), "");
}

static bool is_cut_header(const struct fork *fork) {
  return fork->block == fork->loop->header && !fork->heads_loop;
}

static void add_states(struct widener *widener, const struct fork *fork) {
  struct nest *nest = widener->nest;
  LLVMBuilderRef ir = widener->ir;
  struct block_state *state = NEW(nest->arena, struct block_state);
  state->entry = build_block(ir, "lanes");
  state->lanes = fork->narrows ? build_variable(ir, mask_type(widener), "mask") : NULL;
  map_put(nest->arena, &widener->states, fork, state);
  EACH_PHI (phi, fork->block) {
    const struct wide_value *wide = widening_of(widener->plan, phi);
    if (!map_get(&nest->needed, phi) || is_cut_header(fork) ||
        map_get(&widener->builder->point.given, phi))
      continue;
    struct phi_state *variables = NEW(nest->arena, struct phi_state);
    if (wide->spread != SPREAD_DATA)
      variables->scalar = build_variable(ir, LLVMTypeOf(phi), "phi");
    if (wide->is_wanted && !wide->has_slope)
      variables->vector = build_variable(ir, wide_type(widener, LLVMTypeOf(phi)), "phi");
    map_put(nest->arena, &widener->states, phi, variables);
  }
}

static void build_phi(struct widener *widener, const struct fork *fork, LLVMValueRef phi) {
  const struct phi_state *variables = map_get(&widener->states, phi);
  if (is_cut_header(fork)) {
    copier_set(
        widener->copier, phi,
        point_start_of(&widener->builder->point, fork->loop, phi, widener->builder->counters));
    return;
  }
  if (variables->scalar)
    copier_set(widener->copier, phi, build_load_variable(widener->ir, variables->scalar));
  if (!variables->vector)
    return;
  LLVMValueRef vector = build_load_variable(widener->ir, variables->vector);
  map_put(widener->nest->arena, &widener->vectors, phi,
          fork->collects ? wide_settle(widener, vector) : vector);
}

static void build_instruction(struct widener *widener, const struct fork *fork,
                              LLVMValueRef value) {
  struct point_builder *point = &widener->builder->point;
  const struct access *access = nest_access(widener->nest, value);
  const struct wide_value *wide = widening_of(widener->plan, value);
  if (map_get(&point->given, value)) {
    copier_set(widener->copier, value, map_get(&point->given, value));
  } else if (opcode_of(value) == LLVMPHI) {
    build_phi(widener, fork, value);
  } else if (access) {
    if (!access->is_write && widening_is_histogram(access->array))
      copier_set(widener->copier, value,
                 (access->array->private_kind == STENCIL_AND ? LLVMConstAllOnes
                                                             : LLVMConstNull)(access->type));
    else if (wide->spread == SPREAD_NONE)
      point_copy_access(point, access);
    else if (wide->is_wanted)
      wide_build_access(widener, access);
  } else {
    LLVMValueRef first = wide->spread != SPREAD_DATA ? copier_copy(widener->copier, value) : NULL;
    if (first && fork->is_masked)
      bridge_drop_poison_flags(first);
    if (wide->is_wanted && !wide->has_slope)
      wide_build_value(widener, value);
  }
}

static LLVMValueRef lanes_of_edge(const struct widener *widener, const struct fork *from,
                                  int side) {
  LLVMBuilderRef ir = widener->ir;
  if (!from->test)
    return widener->mask ? widener->mask : LLVMConstAllOnes(mask_type(widener));
  LLVMValueRef test = wide_vector(widener, from->test);
  return wide_select(widener, side ? LLVMBuildNot(ir, test, "") : test,
                     LLVMConstNull(mask_type(widener)));
}

// Returns whether control can go straight to the target. What is given to its phis does no harm
// if the edge is not taken, for then another one sets them again.
static bool build_edge(const struct widener *widener, const struct fork *from, int side) {
  LLVMBuilderRef ir = widener->ir;
  const struct fork *to = from->targets[side];
  LLVMValueRef lanes = lanes_of_edge(widener, from, side), mask = state_of(widener, to)->lanes;
  EACH_PHI (phi, to->block) {
    const struct phi_state *variables = map_get(&widener->states, phi);
    if (!variables)
      continue;
    LLVMValueRef value = widening_incoming(widener->nest, phi, from);
    if (variables->scalar)
      LLVMBuildStore(ir, copier_value(widener->copier, value), variables->scalar);
    if (!variables->vector)
      continue;
    value = wide_vector(widener, value);
    if (to->collects)
      value = LLVMBuildSelect(ir, lanes, value, build_load_variable(ir, variables->vector), "");
    LLVMBuildStore(ir, value, variables->vector);
  }
  if (mask)
    LLVMBuildStore(
        ir, to->collects ? build_op(ir, LLVMOr, build_load_variable(ir, mask), lanes) : lanes,
        mask);
  return !to->collects && !(to->narrows && fork_repeats(from, to));
}

static void mark_repeat(LLVMValueRef branch) {
  cpu_mark_loop(branch, NULL, SCALAR, 1);
}

static void build_branch(const struct widener *widener, const struct fork *fork,
                         LLVMBasicBlockRef onward) {
  LLVMBasicBlockRef targets[] = {onward, onward};
  bool repeats = false;
  for (int side = 0; side < 2 && fork->targets[side]; side++)
    if (build_edge(widener, fork, side)) {
      targets[side] = state_of(widener, fork->targets[side])->entry;
      repeats |= fork_repeats(fork, fork->targets[side]);
    }
  LLVMValueRef branch =
      fork->test && targets[0] != targets[1]
          ? LLVMBuildCondBr(widener->ir, copier_value(widener->copier, fork->test), targets[0],
                            targets[1])
          : LLVMBuildBr(widener->ir, targets[0]);
  if (repeats)
    mark_repeat(branch);
}

// The first that collects among a block and its later siblings, or else `after`.
static LLVMBasicBlockRef next_collector(const struct widener *widener, const struct fork *fork,
                                        LLVMBasicBlockRef after) {
  while (fork && !fork->collects)
    fork = fork->next_sibling;
  return fork ? state_of(widener, fork)->entry : after;
}

// So that the variables do not seem to carry anything from the last time.
static void clear_collector(const struct widener *widener, const struct fork *fork) {
  LLVMValueRef lanes = state_of(widener, fork)->lanes;
  if (lanes)
    LLVMBuildStore(widener->ir, LLVMConstNull(mask_type(widener)), lanes);
  EACH_PHI (phi, fork->block) {
    const struct phi_state *variables = map_get(&widener->states, phi);
    if (variables && variables->vector)
      LLVMBuildStore(widener->ir, LLVMGetPoison(LLVMGetAllocatedType(variables->vector)),
                     variables->vector);
  }
}

// One lane after another, so that they are combined just as single points would be.
static void add_results(const struct widener *widener) {
  struct nest *nest = widener->nest;
  LLVMBuilderRef ir = widener->ir;
  struct partial *state = result_state_new(nest);
  LLVMValueRef vectors[2 * nest->results.count];
  for (int i = 0; i < 2 * nest->results.count; i++)
    vectors[i] = widening_result(nest, i) ? wide_vector(widener, widening_result(nest, i)) : NULL;
  LLVMValueRef bits = build_to_word(ir, wide_bits(widener, widener->tail));
  struct built_loop lane =
      build_loop(ir, build_word(ir, 0), build_intrinsic(ir, "llvm.ctpop", VALUES(bits)), 1);
  for (int i = 0; i < 2 * nest->results.count; i++)
    if (vectors[i])
      *result_state_member(state, i) = LLVMBuildExtractElement(ir, vectors[i], lane.counter, "");
  EACH (result, nest->results)
    if (!result->flags_phi && result->flags_word != STENCIL_NONE)
      state[result_at].flags = build_int(ir, FLAG_UPDATED);
  cpu_add_state(widener->builder, state,
                build_op(ir, LLVMAdd, widener->builder->counters[nest->plan->order[nest->band - 1]],
                         lane.counter));
  cpu_mark_loop(build_loop_end(ir, lane), NULL, SCALAR, 1);
}

static void build_instructions(struct widener *widener, const struct fork *fork) {
  EACH_INSTRUCTION (value, fork->block)
    if (map_get(&widener->nest->needed, value) && !LLVMIsATerminatorInst(value))
      build_instruction(widener, fork, value);
}

// Whether it heads a loop whose only test is of its count.
static bool is_plain_loop(const struct widener *widener, const struct fork *header) {
  const struct loop *loop = header->loop;
  EACH (fork, widener->plan->forks.all)
    if (fork != header && loop_contains(loop, fork->loop) && (fork->test || fork->loop != loop))
      return false;
  return loop->count && !loop->breaks && widening_of(widener->plan, loop->count)->is_wanted;
}

// The iterations that all the lanes make need no mask of their own, which each would wait for.
static void build_common_iterations(struct widener *widener, const struct fork *header) {
  LLVMBuilderRef ir = widener->ir;
  LLVMValueRef counts = wide_vector(widener, header->loop->count);
  counts = wide_select(widener, counts, LLVMConstAllOnes(LLVMTypeOf(counts)));
  LLVMValueRef fewest = build_intrinsic(ir, "llvm.vector.reduce.umin", VALUES(counts));
  LLVMBasicBlockRef done =
      build_if(ir, build_compare(ir, LLVMIntSGT, fewest, build_word(ir, 0)), "common");
  struct built_loop loop = build_loop(ir, build_word(ir, 0), fewest, 1);
  const struct fork *fork = header;
  do {
    build_instructions(widener, fork);
    if (fork != header)
      build_edge(widener, fork, 0);
  } while ((fork = fork->targets[0]) != header);
  mark_repeat(build_loop_end(ir, loop));
  build_fall_into(ir, done);
}

// A block and all below it. `mask` is its parent's, and `after` is where the lanes go on.
static void build_tree(struct widener *widener, const struct fork *fork, LLVMValueRef mask,
                       LLVMBasicBlockRef after) {
  LLVMBuilderRef ir = widener->ir;
  const struct block_state *state = state_of(widener, fork);
  LLVMPositionBuilderAtEnd(ir, state->entry);
  if (fork->narrows && fork->heads_loop) {
    widener->mask = mask;
    if (is_plain_loop(widener, fork))
      build_common_iterations(widener, fork);
    LLVMBasicBlockRef top = build_block(ir, "top"), again = build_block(ir, "again");
    LLVMBuildBr(ir, top);
    LLVMPositionBuilderAtEnd(ir, again);
    mark_repeat(
        LLVMBuildCondBr(ir, build_any(widener, build_load_variable(ir, state->lanes)), top, after));
    after = again;
    LLVMPositionBuilderAtEnd(ir, top);
  }
  mask = fork->narrows ? build_load_variable(ir, state->lanes) : mask;
  if (fork->narrows && fork->heads_loop) {
    LLVMBuildStore(ir, LLVMConstNull(mask_type(widener)), state->lanes);
  } else if (fork->narrows) {
    LLVMBasicBlockRef some = build_block(ir, "some");
    LLVMBuildCondBr(ir, build_any(widener, mask), some, after);
    LLVMPositionBuilderAtEnd(ir, some);
  }
  widener->mask = mask;
  build_instructions(widener, fork);
  if (!fork->targets[0] && widener->nest->results.count && !widener->builder->drops)
    add_results(widener);
  for (const struct fork *child = fork->first_child; child; child = child->next_sibling)
    if (child->collects)
      clear_collector(widener, child);
  build_branch(widener, fork, next_collector(widener, fork->first_child, after));
  for (const struct fork *child = fork->first_child; child; child = child->next_sibling)
    build_tree(widener, child, mask, next_collector(widener, child->next_sibling, after));
}

void wide_build_points(struct widener *widener) {
  struct point_builder *point = &widener->builder->point;
  const struct fork *root = widener->plan->forks.all.items[0];
  EACH (fork, widener->plan->forks.all)
    add_states(widener, fork);
  LLVMBasicBlockRef done = build_block(widener->ir, "points_done");
  LLVMBuildBr(widener->ir, state_of(widener, root)->entry);
  build_tree(widener, root, widener->tail, done);
  LLVMPositionBuilderAtEnd(widener->ir, done);
  point->given = point->given_words = (struct map){0};
}
