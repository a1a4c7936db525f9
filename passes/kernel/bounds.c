// The probe's slice is computed on intervals. Data may be anything of its type, unless the box is
// so thin that it has only one value. A clamp or a guard bounds it all the same, because each arm
// of a choice is computed in a *scope* of its own, where the sides of its test are restricted.
// What a loop carries is bounded by running the loop on intervals until they stop growing.
#include "passes/kernel/bounds.h"

#include "passes/describe/slice.h"

enum { MOST_STEPS = 200, MOST_CHOICES = 3, REACH = 6 };
enum { MOST_CARRIED = 6, MOST_OPEN_LOOPS = 2, PATIENT_ROUNDS = 70 }; // enough for any bisection

struct scope {
  struct scope *outer;
  int choices;             // that it lies within
  LLVMValueRef changed[2]; // what is known better than in the outer scope
  struct map known;
};

struct bounder {
  struct evaluator *evaluator;
  struct nest *nest;
  LLVMBuilderRef ir;
  const struct probe *probe;
  const struct interval *box;
  int steps;
  bool narrows;
  struct map carried; // the intervals so far, of the loops that are being run
  int open_loops;
};

static struct interval bound(struct bounder *bounder, struct scope *scope, LLVMValueRef value);

static struct interval remember(const struct bounder *bounder, struct scope *scope,
                                LLVMValueRef value, struct interval interval) {
  struct interval *kept = NEW(bounder->nest->arena, struct interval);
  map_put(bounder->nest->arena, &scope->known, value, kept);
  return *kept = interval;
}

static bool follows_from(const struct nest *nest, LLVMValueRef value, const struct scope *scope,
                         int reach) {
  if (value == scope->changed[0] || value == scope->changed[1])
    return true;
  if (!reach || nest_is_invariant(nest, value) || form_is_counter(value) ||
      opcode_of(value) == LLVMLoad)
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (follows_from(nest, operand(value, i), scope, reach - 1))
      return true;
  return false;
}

// Moves into the scope where the conditions hold, and returns whether they may and whether they
// must. The last is the outermost.
static struct interval assume(struct bounder *bounder, struct scope **scope,
                              condition_list conditions) {
  LLVMBuilderRef ir = bounder->ir;
  struct interval all = {build_truth(ir, true), build_truth(ir, true)};
  for (int i = conditions.count - 1; i >= 0; i--) {
    LLVMValueRef test = conditions.items[i].value;
    bool holds = conditions.items[i].holds;
    if (bounder->probe->has_only_bounds && opcode_of(test) == LLVMICmp &&
        form_is_counter(operand(test, 0)) && block_of(test) == block_of(operand(test, 0)))
      continue; // the interval of a counter is that within its loop
    struct scope *outer = *scope;
    struct interval truth = bound(bounder, outer, test);
    all.low = build_op(ir, LLVMAnd, all.low, holds ? truth.low : LLVMBuildNot(ir, truth.high, ""));
    all.high =
        build_op(ir, LLVMAnd, all.high, holds ? truth.high : LLVMBuildNot(ir, truth.low, ""));
    if (opcode_of(test) != LLVMICmp || nest_is_invariant(bounder->nest, test) ||
        !interval_operands(test) || bounder->steps > MOST_STEPS)
      continue;
    *scope = NEW(bounder->nest->arena, struct scope);
    **scope = (struct scope){.outer = outer, .choices = outer->choices};
    for (int side = 0; side < 2; side++) {
      LLVMValueRef value = operand(test, side);
      if (nest_is_invariant(bounder->nest, value))
        continue;
      struct interval own = bound(bounder, outer, value);
      remember(bounder, *scope, (*scope)->changed[side] = value,
               interval_restrict(ir, test, holds, side == 0, own,
                                 bound(bounder, outer, operand(test, !side))));
    }
  }
  return all;
}

// Adds an arm of a choice to the interval of those before it. One that is never taken adds nothing.
static void add_arm(struct bounder *bounder, struct scope *scope, LLVMValueRef value,
                    condition_list conditions, struct interval *all) {
  struct scope *inner = NEW(bounder->nest->arena, struct scope);
  *inner = (struct scope){.outer = scope, .choices = scope->choices + 1};
  conditions.count = inner->choices > MOST_CHOICES ? 0 : conditions.count;
  LLVMValueRef may = assume(bounder, &inner, conditions).low;
  *all = interval_choose(bounder->ir, may,
                         interval_join(bounder->ir, *all, bound(bounder, inner, value)), *all);
}

// The tests between a phi's dominator and the edge from a block.
static condition_list conditions_of_edge(struct nest *nest, LLVMValueRef phi,
                                         LLVMBasicBlockRef from) {
  condition_list list = {0}, before = slice_conditions(nest, from);
  LLVMValueRef branch = terminator_of(from);
  if (is_conditional_branch(branch) && LLVMGetSuccessor(branch, 0) != LLVMGetSuccessor(branch, 1))
    slice_split_condition(
        nest, &list,
        (struct condition){LLVMGetCondition(branch), LLVMGetSuccessor(branch, 0) == block_of(phi)});
  int own = before.count - slice_conditions(nest, block_of(phi)).count;
  for (int i = 0; i < own; i++)
    PUSH(nest->arena, list, before.items[i]);
  return list;
}

static struct interval bound_choice(struct bounder *bounder, struct scope *scope,
                                    LLVMValueRef value) {
  struct nest *nest = bounder->nest;
  struct interval anything = interval_of_type(LLVMTypeOf(value));
  struct interval all = {anything.high, anything.low};
  for (int i = opcode_of(value) == LLVMSelect; i < LLVMGetNumOperands(value); i++) {
    condition_list conditions = {0};
    if (opcode_of(value) == LLVMSelect)
      slice_split_condition(nest, &conditions, (struct condition){operand(value, 0), i == 1});
    else
      conditions = conditions_of_edge(nest, value, LLVMGetIncomingBlock(value, i));
    add_arm(bounder, scope, operand(value, i), conditions, &all);
  }
  return all;
}

static struct interval bound_counter(struct bounder *bounder, struct scope *scope,
                                     const struct loop *loop) {
  LLVMBuilderRef ir = bounder->ir;
  struct interval count = bound(bounder, scope, loop->count);
  bool reaches_count = false;
  EACH_USER (user, loop->counter)
    reaches_count |= user != LLVMGetCondition(terminator_of(loop->header)) &&
                     (block_of(user) == loop->header ||
                      block_of(user) == LLVMGetSuccessor(terminator_of(loop->header), 1));
  LLVMValueRef last =
      build_intrinsic(ir, "llvm.usub.sat", VALUES(count.high, build_word(ir, !reaches_count)));
  return (struct interval){
      build_word(ir, 0),
      LLVMBuildSelect(ir, build_compare(ir, LLVMIntSLT, count.low, build_word(ir, 0)),
                      build_word(ir, INT64_MAX), last, "")};
}

// Those of its header that a phi's next value follows from, and the phi itself first.
static value_list find_carried(struct nest *nest, const struct loop *loop, LLVMValueRef phi) {
  value_list values = {0}, phis = {0};
  struct map seen = {0};
  PUSH(nest->arena, values, phi);
  EACH (value, values) {
    if (!LLVMIsAInstruction(value) || !flow_contains(loop->flow, block_of(value)) ||
        map_get(&seen, value) || value == loop->counter || !is_integer(value) ||
        bits_of(value) > 64 || opcode_of(value) == LLVMLoad)
      continue;
    map_put(nest->arena, &seen, value, value);
    if (LLVMIsAPHINode(value) && block_of(value) == loop->header && phis.count < MOST_CARRIED)
      PUSH(nest->arena, phis, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      PUSH(nest->arena, values, operand(value, i));
  }
  return phis;
}

// An end that still moves after many rounds goes to the end of its type.
static LLVMValueRef build_next_end(LLVMBuilderRef ir, LLVMValueRef end, LLVMValueRef next,
                                   LLVMValueRef limit, LLVMValueRef is_late, LLVMValueRef *moved) {
  LLVMValueRef moves = build_compare(ir, LLVMIntNE, end, next);
  *moved = build_op(ir, LLVMOr, *moved, moves);
  return LLVMBuildSelect(ir, build_op(ir, LLVMAnd, moves, is_late), limit, next, "");
}

static struct interval bound_carried(struct bounder *bounder, struct scope *scope,
                                     const struct loop *loop, LLVMValueRef wanted) {
  struct nest *nest = bounder->nest;
  LLVMBuilderRef ir = bounder->ir;
  if (map_get(&bounder->carried, wanted))
    return *(struct interval *)map_get(&bounder->carried, wanted);
  if (bounder->open_loops == MOST_OPEN_LOOPS || map_get(&bounder->carried, loop))
    return interval_of_type(LLVMTypeOf(wanted));
  value_list phis = find_carried(nest, loop, wanted);
  struct interval firsts[MOST_CARRIED], intervals[MOST_CARRIED], nexts[MOST_CARRIED];
  EACH (phi, phis)
    firsts[phi_at] = bound(bounder, scope, ir_incoming(phi, loop->preheader));
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir);
  struct built_loop round = build_loop(ir, build_word(ir, 0), NULL, 1);
  EACH (phi, phis) {
    intervals[phi_at].low = LLVMBuildPhi(ir, LLVMTypeOf(phi), "");
    intervals[phi_at].high = LLVMBuildPhi(ir, LLVMTypeOf(phi), "");
    ir_add_incoming(intervals[phi_at].low, firsts[phi_at].low, before);
    ir_add_incoming(intervals[phi_at].high, firsts[phi_at].high, before);
    map_put(nest->arena, &bounder->carried, phi, &intervals[phi_at]);
  }
  map_put(nest->arena, &bounder->carried, loop, bounder);
  bounder->open_loops++;
  struct scope *own = NEW(nest->arena, struct scope);
  EACH (phi, phis) {
    nexts[phi_at] = intervals[phi_at];
    add_arm(bounder, own, ir_incoming(phi, loop->latch), conditions_of_edge(nest, phi, loop->latch),
            &nexts[phi_at]);
  }
  bounder->open_loops--;
  map_put(nest->arena, &bounder->carried, loop, NULL);

  LLVMValueRef moved = build_truth(ir, false);
  LLVMValueRef is_late =
      build_compare(ir, LLVMIntSGT, round.counter, build_word(ir, PATIENT_ROUNDS));
  EACH (phi, phis) {
    struct interval all = interval_of_type(LLVMTypeOf(phi)), *now = &intervals[phi_at];
    ir_add_incoming(now->low,
                    build_next_end(ir, now->low, nexts[phi_at].low, all.low, is_late, &moved),
                    LLVMGetInsertBlock(ir));
    ir_add_incoming(now->high,
                    build_next_end(ir, now->high, nexts[phi_at].high, all.high, is_late, &moved),
                    LLVMGetInsertBlock(ir));
    map_put(nest->arena, &bounder->carried, phi, NULL);
  }
  round.end = LLVMBuildSelect(ir, moved, build_word(ir, INT64_MAX), build_word(ir, 0), "");
  build_loop_end(ir, round);
  return intervals[0];
}

// The `b` of `a + (b - a) / 2`, which lies between the two; or null.
static LLVMValueRef find_other_end(LLVMValueRef sum, int side) {
  LLVMValueRef half = opcode_of(sum) == LLVMAdd ? operand(sum, !side) : sum;
  if (half == sum || (opcode_of(half) != LLVMSDiv && opcode_of(half) != LLVMAShr) ||
      !is_small_constant(operand(half, 1)) || constant_of(operand(half, 1)) < 1)
    return NULL;
  LLVMValueRef gap = operand(half, 0);
  return opcode_of(gap) == LLVMSub && LLVMGetNSW(gap) && operand(gap, 1) == operand(sum, side)
             ? operand(gap, 0)
             : NULL;
}

static bool moves_along_line(const struct bounder *bounder, LLVMValueRef value) {
  return bounder->probe->has_only_bounds ||
         slice_of(bounder->nest, value).mask > bounder->probe->mask >> 1;
}

// For data, and for operations that have no interval arithmetic.
static struct interval bound_opaque(struct bounder *bounder, LLVMValueRef value) {
  LLVMBuilderRef ir = bounder->ir;
  struct interval anything = interval_of_type(LLVMTypeOf(value));
  uint32_t mask = slice_of(bounder->nest, value).mask;
  if (moves_along_line(bounder, value)) {
    bounder->narrows = false;
    return anything;
  }
  LLVMValueRef is_thin = build_truth(ir, true);
  for (int depth = 0; mask >> depth; depth++)
    if (mask >> depth & 1)
      is_thin =
          build_op(ir, LLVMAnd, is_thin,
                   build_compare(ir, LLVMIntEQ, bounder->box[depth].low, bounder->box[depth].high));
  LLVMValueRef first = copier_value(&bounder->evaluator->copier, value);
  return interval_choose(ir, is_thin, (struct interval){first, first}, anything);
}

static struct interval bound_anew(struct bounder *bounder, struct scope *scope,
                                  LLVMValueRef value) {
  struct nest *nest = bounder->nest;
  LLVMOpcode opcode = opcode_of(value);
  const struct loop *loop = nest_loop_of(nest, block_of(value));
  if (form_is_counter(value))
    return bounder->probe->has_only_bounds ? bound_counter(bounder, scope, loop)
                                           : bounder->box[loop->depth];
  if (++bounder->steps > 2 * MOST_STEPS)
    return bound_opaque(bounder, value);
  if (opcode == LLVMPHI && loop && block_of(value) == loop->header)
    return bound_carried(bounder, scope, loop, value);
  for (int side = 0; side < 2; side++)
    if (find_other_end(value, side)) {
      struct interval end = bound(bounder, scope, operand(value, side));
      return interval_join(bounder->ir, end, bound(bounder, scope, find_other_end(value, side)));
    }
  if (opcode == LLVMSelect || opcode == LLVMPHI)
    return bound_choice(bounder, scope, value);
  if (opcode == LLVMFreeze && !bounder->probe->value)
    return bound(bounder, scope, operand(value, 0));
  int count = interval_operands(value);
  if (!count)
    return bound_opaque(bounder, value);
  bool is_periodic = opcode == LLVMSRem || opcode == LLVMURem ||
                     (opcode == LLVMTrunc && bits_of(value) < 8) ||
                     ((opcode == LLVMAnd || opcode == LLVMXor) && bits_of(value) > 1);
  bounder->narrows &= !is_periodic || !moves_along_line(bounder, value);
  LLVMValueRef user = opcode == LLVMExtractValue ? operand(value, 0) : value;
  struct interval a = bound(bounder, scope, operand(user, 0));
  struct interval b = count == 2 ? bound(bounder, scope, operand(user, 1)) : a;
  struct interval result = interval_apply(bounder->ir, value, a, b, bounder->probe->value);
  // Those operations lose even a single value, such as the parity of a row.
  return is_periodic && !moves_along_line(bounder, value)
             ? interval_meet(bounder->ir, result, bound_opaque(bounder, value))
             : result;
}

static struct interval bound(struct bounder *bounder, struct scope *scope, LLVMValueRef value) {
  struct slice slice = slice_of(bounder->nest, value);
  bool is_loose = bounder->probe->has_only_bounds && !nest_is_invariant(bounder->nest, value);
  if (!is_loose && (!slice.inspectable || slice.mask & ~bounder->probe->mask))
    return interval_of_type(LLVMTypeOf(value));
  if (!is_loose && !slice.mask) {
    LLVMValueRef only = copier_value(&bounder->evaluator->copier, value);
    only = is_small_constant(only) ? only : LLVMBuildFreeze(bounder->ir, only, "");
    return (struct interval){only, only};
  }
  for (;; scope = scope->outer) {
    const struct interval *known = map_get(&scope->known, value);
    if (known)
      return *known;
    if (!scope->outer || (scope->changed[0] != scope->changed[1] && bounder->steps < MOST_STEPS &&
                          follows_from(bounder->nest, value, scope, REACH)))
      return remember(bounder, scope, value, bound_anew(bounder, scope, value));
  }
}

// A pointer to the best so far starts as null, which would stretch its bounds over all below.
static struct interval bound_pointer(struct bounder *bounder, struct scope *scope) {
  struct interval anything = interval_of_type(LLVMTypeOf(bounder->probe->value));
  struct interval all = {anything.high, anything.low};
  value_list values = {0};
  struct map seen = {0};
  PUSH(bounder->nest->arena, values, bounder->probe->value);
  EACH (value, values) {
    if (map_get(&seen, value) || LLVMIsNull(value))
      continue;
    map_put(bounder->nest->arena, &seen, value, value);
    bool is_choice = !nest_is_invariant(bounder->nest, value) && !form_is_counter(value) &&
                     (LLVMIsAPHINode(value) || opcode_of(value) == LLVMSelect);
    for (int i = opcode_of(value) == LLVMSelect; is_choice && i < LLVMGetNumOperands(value); i++)
      PUSH(bounder->nest->arena, values, operand(value, i));
    if (!is_choice)
      all = interval_join(bounder->ir, all, bound(bounder, scope, value));
  }
  return all;
}

struct bounds bounds_build(struct evaluator *evaluator, const struct probe *probe,
                           const struct interval *box) {
  struct nest *nest = evaluator->nest;
  LLVMBuilderRef ir = nest->builder;
  struct bounder bounder = {evaluator, nest, ir, probe, box, .narrows = true};
  struct scope everywhere = {0}, *scope = &everywhere;
  struct bounds bounds = {.values = {build_word(ir, 0), build_word(ir, 0)}};
  bounds.presence = assume(&bounder, &scope, probe->conditions);
  if (probe->value) {
    struct interval values = bound(&bounder, scope, probe->value);
    if (probe->is_pointer)
      values = interval_meet(ir, values, bound_pointer(&bounder, &everywhere));
    bounds.values.low = LLVMBuildSExtOrBitCast(ir, values.low, build_word_type(ir), "");
    bounds.values.high = LLVMBuildSExtOrBitCast(ir, values.high, build_word_type(ir), "");
  }
  bounds.narrows = bounder.narrows;
  return bounds;
}
