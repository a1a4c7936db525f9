// Which side of a choice is the interior can only be guessed: the arm that moves with the counter,
// or the branch with more accesses. The kernel tests the guesses, and a wrong one costs only speed.
#include "passes/plan/borders.h"

#include "passes/describe/sizes.h"
#include "passes/describe/slice.h"

enum { STEEPEST = 1 << 16, SHORTEST_PERIOD = 64, MAX_RECURSION = 100, MOST_STOPS = 400 };

// How an integer moves along a row, modulo its width. A truth value has no slope but zero.
struct motion {
  bool is_line, bends;
  int64_t slope;
  int size;   // of its expression
  int chosen; // the operand that a choice is presumed to take, or none if that does not matter
};

struct finder {
  struct nest *nest;
  int depth; // of the row
  struct map motions, committed;
  struct sample middle;
  struct sample *long_row; // if not null, its choices are the presumed ones
  bool has_strips;
  struct borders borders;
};

static const struct motion crooked = {.chosen = STENCIL_NONE};

static struct motion motion_of(struct finder *finder, LLVMValueRef value, int depth);

static bool moves(struct finder *finder, LLVMValueRef value) {
  return slice_of(finder->nest, value).mask >> finder->depth & 1;
}

// Then the interior is not simplified, but only known to be alike in all lanes.
static bool has_inner_loops(const struct finder *finder) {
  return finder->nest->loops.count > finder->nest->band;
}

// Among the operands from `first` up to `end`. A mirrored arm is computed from the plain one.
static struct motion choose(struct finder *finder, LLVMValueRef value, int first, int end,
                            int depth) {
  struct motion best = crooked;
  bool alike = true;
  for (int i = first; i < end; i++) {
    struct motion arm = motion_of(finder, operand(value, i), depth);
    alike &= arm.is_line && (i == first || arm.slope == best.slope);
    if (arm.is_line && (!best.is_line || (arm.slope && (!best.slope || arm.size < best.size)))) {
      best = arm;
      best.chosen = i;
    }
  }
  for (int i = first; finder->long_row && i < end; i++)
    if (made_up_value(finder->long_row, operand(value, i)) ==
        made_up_value(finder->long_row, value)) {
      best = motion_of(finder, operand(value, i), depth);
      best.chosen = i;
    }
  best.chosen = alike ? STENCIL_NONE : best.chosen;
  best.bends = true;
  return best;
}

// The operands of a phi come first, and then the tests that choose among them.
static value_list tests_of(struct finder *finder, LLVMValueRef choice) {
  value_list tests = slice_sources(finder->nest, choice);
  int arms = opcode_of(choice) == LLVMPHI ? LLVMGetNumOperands(choice) : 0;
  return (value_list){tests.items + arms, arms ? tests.count - arms : 1};
}

struct sample borders_sample(struct nest *nest) {
  struct sample sample = {.nest = nest, .seed = 1, .point = 1};
  for (int depth = 0; depth < nest->band; depth++)
    sample.counters[depth] = made_up_value(&sample, nest->loops.items[depth]->count) / 2;
  return sample;
}

// What a line is in the middle of a row, if its choices go as presumed.
static uint64_t level_of(struct finder *finder, LLVMValueRef value, int *budget) {
  if (!moves(finder, value) || form_is_counter(value) || --*budget < 0)
    return (uint64_t)made_up_value(&finder->middle, value);
  LLVMOpcode opcode = opcode_of(value);
  struct motion motion = motion_of(finder, value, 0);
  if (motion.chosen != STENCIL_NONE)
    return level_of(finder, operand(value, motion.chosen), budget);
  if (is_extreme(value)) {
    int64_t arms[3] = {(int64_t)level_of(finder, operand(value, 0), budget),
                       (int64_t)level_of(finder, operand(value, 1), budget)};
    uint64_t level;
    made_up_compute(value, arms, &level);
    return level;
  }
  if (!LLVMIsABinaryOperator(value) && !LLVMIsACastInst(value) && !ir_calls(value, "llvm.abs"))
    return (uint64_t)made_up_value(&finder->middle, value);
  uint64_t a = level_of(finder, operand(value, 0), budget);
  if (!LLVMIsABinaryOperator(value))
    return opcode == LLVMCall && (int64_t)a < 0 ? -a : a;
  uint64_t b = level_of(finder, operand(value, 1), budget) + (opcode == LLVMAnd);
  switch (opcode) {
  case LLVMAdd:
  case LLVMOr:
    return a + b;
  case LLVMSub:
    return a - b;
  case LLVMMul:
    return a * b;
  case LLVMShl:
    return a << b % 64;
  case LLVMSDiv:
  case LLVMUDiv:
    return b ? a / b : a;
  default:
    return b ? a % b : a;
  }
}

static struct motion combine(struct motion a, struct motion b, int64_t slope) {
  return (struct motion){a.is_line && b.is_line && slope > -STEEPEST && slope < STEEPEST,
                         a.bends || b.bends, slope, a.size + b.size + 1, STENCIL_NONE};
}

static struct motion motion_of_operation(struct finder *finder, LLVMValueRef value, int depth) {
  LLVMValueRef left = operand(value, 0), right = operand(value, 1);
  struct motion a = motion_of(finder, left, depth), b = motion_of(finder, right, depth);
  int64_t constant = is_small_constant(right) ? constant_of(right) : INT64_MAX;
  struct motion bent = combine(a, b, a.slope);
  bent.bends = true;
  if (opcode_of(value) == LLVMICmp || (!a.slope && !b.slope))
    return combine(a, b, 0);
  switch (opcode_of(value)) {
  case LLVMOr:
    return LLVMGetIsDisjoint(value) ? combine(a, b, a.slope + b.slope) : crooked;
  case LLVMAdd:
    return combine(a, b, a.slope + b.slope);
  case LLVMSub:
    return combine(a, b, a.slope - b.slope);
  case LLVMMul:
    constant = is_small_constant(left) ? constant_of(left) : constant;
    return constant > -STEEPEST && constant < STEEPEST
               ? combine(a, b, (a.slope + b.slope) * constant)
               : crooked;
  case LLVMShl:
    return constant >= 0 && constant < 16 ? combine(a, b, a.slope * (1 << constant)) : crooked;
  case LLVMSRem:
  case LLVMURem:
    return !b.slope && constant >= SHORTEST_PERIOD ? bent : crooked;
  case LLVMSDiv:
  case LLVMUDiv: // the row of a flattened grid; in any other nest it more likely scales a picture
    bent.slope = 0;
    return !b.slope && a.slope > 0 && constant >= SHORTEST_PERIOD && finder->nest->band == 1
               ? bent
               : crooked;
  case LLVMAnd:
    return !b.slope && constant >= SHORTEST_PERIOD - 1 && !(constant & ((uint64_t)constant + 1))
               ? bent
               : crooked;
  default:
    return crooked;
  }
}

static struct motion find_motion(struct finder *finder, LLVMValueRef value, int depth) {
  LLVMOpcode opcode = opcode_of(value);
  if (form_is_counter(value))
    return (struct motion){true, false, 1, 0, STENCIL_NONE};
  if (opcode == LLVMSelect || opcode == LLVMPHI) {
    value_list tests = tests_of(finder, value);
    EACH (test, tests)
      if (!motion_of(finder, test, depth).is_line || motion_of(finder, test, depth).slope)
        return crooked;
    return choose(finder, value, opcode == LLVMSelect, LLVMGetNumOperands(value), depth);
  }
  if (LLVMIsABinaryOperator(value) || opcode == LLVMICmp)
    return motion_of_operation(finder, value, depth);

  struct motion first = motion_of(finder, operand(value, 0), depth);
  if (is_extreme(value))
    return first.is_line && motion_of(finder, operand(value, 1), depth).is_line
               ? choose(finder, value, 0, 2, depth)
               : crooked;
  if (ir_calls(value, "llvm.abs"))
    return (struct motion){first.is_line, true,
                           (int64_t)level_of(finder, operand(value, 0), &(int){MAX_RECURSION}) < 0
                               ? -first.slope
                               : first.slope,
                           first.size + 1, STENCIL_NONE};
  first.chosen = STENCIL_NONE;
  // A narrow integer wraps on purpose.
  return opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMFreeze ||
                 (opcode == LLVMTrunc && (bits_of(value) >= 16 || !first.slope))
             ? first
             : crooked;
}

static struct motion motion_of(struct finder *finder, LLVMValueRef value, int depth) {
  struct slice slice = slice_of(finder->nest, value);
  if (!is_integer(value) || bits_of(value) > 64 || !slice.inspectable || slice.reads_memory ||
      depth > MAX_RECURSION)
    return crooked;
  if (!moves(finder, value))
    return (struct motion){.is_line = true, .chosen = STENCIL_NONE};
  struct motion *motion = map_get(&finder->motions, value);
  if (!motion) {
    motion = NEW(finder->nest->arena, struct motion);
    *motion = find_motion(finder, value, depth + 1);
    map_put(finder->nest->arena, &finder->motions, value, motion);
  }
  return *motion;
}

static int64_t slope_of(struct finder *finder, LLVMValueRef value) {
  return value ? motion_of(finder, value, 0).slope : 0;
}

// Where a - b passes from below the threshold to at least that, or back.
static void add_stop(struct finder *finder, LLVMValueRef a, LLVMValueRef b, bool is_signed,
                     int64_t threshold) {
  int64_t slope = slope_of(finder, a) - slope_of(finder, b);
  if (slope > 0)
    PUSH(finder->nest->arena, finder->borders.stops, {a, b, is_signed, slope, threshold, false});
  else if (slope < 0)
    PUSH(finder->nest->arena, finder->borders.stops,
         {b, a, is_signed, -slope, 1 - threshold, false});
}

static void presume(struct finder *finder, struct presumption presumption) {
  PUSH(finder->nest->arena, finder->borders.presumptions, presumption);
}

// A value of 64 bits is kept well inside its range, so that the thresholds fit.
static void stop_before_wrap(struct finder *finder, LLVMValueRef value, bool is_signed) {
  int64_t slope = slope_of(finder, value);
  unsigned bits = bits_of(value) - is_signed;
  if (slope && bits > 62)
    presume(finder, (struct presumption){PRESUME_MODERATE, value, NULL, is_signed});
  int64_t limit = (int64_t)1 << (bits > 62 ? 62 : bits);
  add_stop(finder, value, NULL, is_signed, slope > 0 ? limit : is_signed ? -limit : 0);
}

static void stop_at_turn(struct finder *finder, LLVMValueRef a, LLVMValueRef b,
                         LLVMIntPredicate predicate) {
  bool is_signed = predicate < LLVMIntUGT || predicate > LLVMIntULE;
  stop_before_wrap(finder, a, is_signed);
  if (b)
    stop_before_wrap(finder, b, is_signed);
  bool is_strict_above = predicate == LLVMIntUGT || predicate == LLVMIntULE ||
                         predicate == LLVMIntSGT || predicate == LLVMIntSLE;
  if (!is_strict_above)
    add_stop(finder, a, b, is_signed, 0);
  if (is_strict_above || predicate == LLVMIntEQ || predicate == LLVMIntNE)
    add_stop(finder, a, b, is_signed, 1);
}

static void keep_order(struct finder *finder, LLVMValueRef a, LLVMValueRef b,
                       LLVMIntPredicate predicate) {
  presume(finder, (struct presumption){PRESUME_ORDER, a, b, predicate});
  stop_at_turn(finder, a, b, predicate);
}

static void commit(struct finder *finder, LLVMValueRef value);

static void commit_choice(struct finder *finder, LLVMValueRef choice, int chosen) {
  bool is_select = opcode_of(choice) == LLVMSelect;
  value_list tests = tests_of(finder, choice);
  EACH (test, tests)
    commit(finder, test);
  for (int i = is_select; i < LLVMGetNumOperands(choice); i++)
    if (chosen == STENCIL_NONE || i == chosen)
      commit(finder, operand(choice, i));
  if (chosen != STENCIL_NONE)
    presume(finder, is_select
                        ? (struct presumption){PRESUME_TRUTH, operand(choice, 0), NULL, chosen == 1}
                        : (struct presumption){PRESUME_EDGE, choice, NULL, chosen});
}

static void commit_extreme(struct finder *finder, LLVMValueRef call, int chosen) {
  bool is_signed = ir_calls(call, "llvm.smin") || ir_calls(call, "llvm.smax");
  LLVMIntPredicate predicate = is_signed ? (is_least(call) ? LLVMIntSLE : LLVMIntSGE)
                                         : (is_least(call) ? LLVMIntULE : LLVMIntUGE);
  if (chosen == STENCIL_NONE)
    stop_at_turn(finder, operand(call, 0), operand(call, 1), predicate);
  else
    keep_order(finder, operand(call, chosen), operand(call, !chosen), predicate);
}

static void commit_remainder(struct finder *finder, LLVMValueRef value) {
  LLVMValueRef dividend = operand(value, 0), period = operand(value, 1);
  LLVMOpcode opcode = opcode_of(value);
  if (opcode == LLVMAnd) {
    presume(finder, (struct presumption){PRESUME_LOW_BITS, period, NULL, 0});
  } else {
    keep_order(finder, dividend, NULL, LLVMIntSGE);
    presume(finder, (struct presumption){PRESUME_ORDER, period, NULL, LLVMIntSGT});
  }
  if (slope_of(finder, value) > 0)
    add_stop(finder, value, period, false, opcode == LLVMAnd);
  else
    add_stop(finder, value, NULL, false, 0);
}

static void commit_quotient(struct finder *finder, LLVMValueRef value) {
  LLVMValueRef dividend = operand(value, 0), period = operand(value, 1);
  keep_order(finder, dividend, NULL, LLVMIntSGE);
  presume(finder, (struct presumption){PRESUME_ORDER, period,
                                       LLVMConstInt(LLVMTypeOf(period), SHORTEST_PERIOD / 4, false),
                                       LLVMIntSGE});
  PUSH(finder->nest->arena, finder->borders.stops,
       {dividend, period, false, slope_of(finder, dividend), 0, true});
}

// Adds what keeps a value on its line.
static void commit(struct finder *finder, LLVMValueRef value) {
  if (!moves(finder, value) || form_is_counter(value) || map_get(&finder->committed, value))
    return;
  map_put(finder->nest->arena, &finder->committed, value, value);
  struct motion motion = motion_of(finder, value, 0);
  LLVMOpcode opcode = opcode_of(value);
  if (opcode == LLVMSelect || opcode == LLVMPHI) {
    commit_choice(finder, value, motion.chosen);
    return;
  }
  for (int i = 0; i < LLVMGetNumOperands(value) - (opcode == LLVMCall); i++)
    commit(finder, operand(value, i));
  LLVMValueRef first = operand(value, 0);
  if (opcode == LLVMICmp)
    stop_at_turn(finder, first, operand(value, 1), LLVMGetICmpPredicate(value));
  else if (opcode == LLVMSExt || opcode == LLVMZExt)
    stop_before_wrap(finder, first, opcode == LLVMSExt);
  else if (is_extreme(value))
    commit_extreme(finder, value, motion.chosen);
  else if (ir_calls(value, "llvm.abs") && motion.slope)
    keep_order(finder, first, NULL,
               motion.slope == slope_of(finder, first) ? LLVMIntSGE : LLVMIntSLE);
  else if ((opcode == LLVMSRem || opcode == LLVMURem || opcode == LLVMAnd) && motion.slope)
    commit_remainder(finder, value);
  else if ((opcode == LLVMSDiv || opcode == LLVMUDiv) && slope_of(finder, first))
    commit_quotient(finder, value);
}

const struct line *borders_line(const struct borders *borders, LLVMValueRef value) {
  for (int i = 0; borders && i < borders->lines.count; i++)
    if (borders->lines.items[i].value == value)
      return &borders->lines.items[i];
  return NULL;
}

static void tie_line(struct finder *finder, struct line *line) {
  uint64_t level = level_of(finder, line->value, &(int){MAX_RECURSION});
  uint64_t reach = (uint64_t)(line->slope < 0 ? -line->slope : line->slope) * SHORTEST_PERIOD / 4;
  for (int i = -1; line->slope && !line->tie && i < finder->borders.lines.count; i++) {
    const struct line *leader = i < 0 ? NULL : &finder->borders.lines.items[i];
    if (leader && (leader->tie || leader->slope != line->slope))
      continue;
    uint64_t offset =
        level - (leader ? level_of(finder, leader->value, &(int){MAX_RECURSION})
                        : (uint64_t)line->slope * (uint64_t)finder->middle.counters[finder->depth]);
    if (offset + reach <= 2 * reach)
      *line = (struct line){line->value, line->slope, leader ? LINE_BY_LEADER : LINE_BY_COUNTER, i,
                            (int64_t)offset};
  }
}

static bool add_line(struct finder *finder, LLVMValueRef value) {
  struct motion motion = motion_of(finder, value, 0);
  if (!motion.is_line || !moves(finder, value))
    return false;
  if (borders_line(&finder->borders, value))
    return true;
  commit(finder, value);
  stop_before_wrap(finder, value, true);
  struct line line = {.value = value, .slope = motion.slope};
  if (!has_inner_loops(finder))
    tie_line(finder, &line);
  PUSH(finder->nest->arena, finder->borders.lines, line);
  return true;
}

// The interior of `if (x == 0 || x == w - 1) ...; else ...` is where each part fails, although no
// access speaks against the whole.
static bool is_outvoted(struct finder *finder, struct condition winner, const struct map *votes) {
  condition_list parts = {0};
  slice_split_condition(finder->nest, &parts, (struct condition){winner.value, !winner.holds});
  EACH (part, parts) {
    const int *balance = map_get(votes, part.value);
    if (parts.count > 1 && balance && *balance && (*balance > 0) == part.holds)
      return true;
  }
  return false;
}

static bool is_loop_test(LLVMValueRef test) {
  return opcode_of(test) == LLVMICmp && form_is_counter(operand(test, 0));
}

// A test of the place within a window, as for a disc, is the same all along the row.
static bool may_turn(struct finder *finder, LLVMValueRef test) {
  return moves(finder, test) && !is_loop_test(test) &&
         (opcode_of(test) != LLVMICmp ||
          slope_of(finder, operand(test, 0)) != slope_of(finder, operand(test, 1)));
}

// Whether a test holds only in a strip along an edge, as `x < width` and `x >= n - width` do. A
// bound near the far edge follows from the same input as the loop's count, and others are near
// zero.
static bool marks_strip(struct finder *finder, struct condition test) {
  enum { FAR_BEYOND = 1 << 28 };
  struct nest *nest = finder->nest;
  uint32_t mask = slice_of(nest, test.value).mask & ((1u << nest->band) - 1);
  if (opcode_of(test.value) != LLVMICmp || !mask)
    return false;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test.value);
  if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
    return test.holds == (predicate == LLVMIntEQ);
  int depth = mask >> finder->depth & 1 ? finder->depth : __builtin_ctz(mask);
  value_list sizes = {0}, bounds = {0};
  struct map of_test = {0};
  sizes_add_inputs(nest, nest->loops.items[depth]->count, &sizes, &(struct map){0});
  sizes_add_inputs(nest, test.value, &bounds, &of_test);
  struct sample sample = borders_sample(nest);
  sample.point++;
  if (!sizes.count) {
    sample = (struct sample){.nest = nest, .point = 1};
    sample.counters[depth] = finder->middle.counters[depth];
    return (made_up_value(&sample, test.value) != 0) != test.holds;
  }
  bool is_far = false;
  EACH (size, sizes)
    is_far |= map_get(&of_test, size) != NULL;
  sample.counters[depth] = FAR_BEYOND;
  return ((made_up_value(&sample, test.value) != 0) == test.holds) == is_far;
}

// Each access votes for the tests that let it happen.
static void presume_guards(struct finder *finder) {
  struct nest *nest = finder->nest;
  value_list tests = {0};
  struct map votes = {0};
  EACH (access, nest->accesses) {
    condition_list guards = slice_conditions(nest, block_of(access->instruction));
    EACH (guard, guards) {
      if (!motion_of(finder, guard.value, 0).is_line || !slice_of(nest, guard.value).mask ||
          (has_inner_loops(finder) && !may_turn(finder, guard.value)))
        continue;
      if (!map_get(&votes, guard.value)) {
        map_put(nest->arena, &votes, guard.value, NEW(nest->arena, int));
        PUSH(nest->arena, tests, guard.value);
      }
      *(int *)map_get(&votes, guard.value) += guard.holds ? 1 : -1;
    }
  }
  EACH (test, tests) {
    int balance = *(int *)map_get(&votes, test);
    if (!balance || is_outvoted(finder, (struct condition){test, balance > 0}, &votes))
      continue;
    if (!has_inner_loops(finder) && marks_strip(finder, (struct condition){test, balance > 0})) {
      finder->has_strips |= moves(finder, test);
      continue;
    }
    commit(finder, test);
    presume(finder, (struct presumption){PRESUME_TRUTH, test, NULL, balance > 0});
    PUSH(nest->arena, finder->borders.truths, {test, balance > 0});
  }
}

// The tests that are left: of a branch with no majority, or of a choice between data. Lanes with
// inner loops also want to agree on such numbers as the size of a window.
static void steady_tests(struct finder *finder) {
  value_list instructions = ir_instructions(finder->nest->arena, finder->nest->body);
  EACH (value, instructions)
    if (map_get(&finder->nest->needed, value) && !is_loop_test(value) &&
        (opcode_of(value) == LLVMICmp ||
         (has_inner_loops(finder) && opcode_of(value) == LLVMSub && !slope_of(finder, value))))
      add_line(finder, value);
}

// Whether a test such as `i != j` turns all along the row, for an inner loop is about as long.
static bool turns_everywhere(const struct finder *finder, const struct loop *inner) {
  struct nest *nest = finder->nest;
  value_list sizes = {0};
  struct map of_inner = {0};
  sizes_add_inputs(nest, nest->loops.items[finder->depth]->count, &sizes, &(struct map){0});
  sizes_add_inputs(nest, inner->count, &(value_list){0}, &of_inner);
  bool is_long = is_small_constant(inner->count) ? constant_of(inner->count) >= SHORTEST_PERIOD
                                                 : sizes.count > 0;
  EACH (size, sizes)
    is_long &= map_get(&of_inner, size) != NULL;
  uint32_t mask = 0;
  EACH (stop, finder->borders.stops)
    mask |= (stop.a ? slice_of(nest, stop.a).mask : 0) | (stop.b ? slice_of(nest, stop.b).mask : 0);
  return is_long && mask >> inner->depth & 1;
}

// Where a loop starts at the row's counter, its count is also a line if it is clipped to nothing.
static bool is_presumed_empty(struct finder *finder, const struct loop *loop) {
  return moves(finder, loop->count) && !level_of(finder, loop->count, &(int){MAX_RECURSION});
}

// The bounds of a window may be clipped, as in `k < min(x + 1, taps)`. There the interior has the
// arm that stands still. It is believed if the window then keeps its size.
static void follow_clipped_windows(struct finder *finder) {
  struct nest *nest = finder->nest;
  struct finder *other = NEW(nest->arena, struct finder);
  *other = *finder;
  *(other->long_row = NEW(nest->arena, struct sample)) = sizes_sample_long_row(nest, finder->depth);
  bool is_clipped = false, is_steady = true;
  EACH (loop, nest->loops)
    if (loop->depth >= nest->band) {
      struct motion motion = motion_of(other, loop->count, 0);
      is_clipped |= motion.bends;
      is_steady &= motion.is_line && !motion.slope && !is_presumed_empty(other, loop);
    }
  finder->long_row = is_clipped && is_steady ? other->long_row : NULL;
}

struct borders *borders_find(struct nest *nest) {
  if (nest->wavefront || nest->is_long)
    return NULL;
  EACH (loop, nest->loops) // interior.c goes through the inner loops
    if (!loop->count || loop->breaks || !slice_of(nest, loop->count).inspectable ||
        (loop->depth >= nest->band && slice_of(nest, loop->count).reads_memory))
      return NULL;
  struct finder *finder = NEW(nest->arena, struct finder);
  *finder = (struct finder){
      .nest = nest, .depth = nest->plan->order[nest->band - 1], .middle = borders_sample(nest)};
  if (has_inner_loops(finder))
    follow_clipped_windows(finder);
  EACH (access, nest->accesses)
    EACH (term, access->split.terms)
      if (access->address && term.value)
        finder->borders.bends_address |= add_line(finder, term.value);
  presume_guards(finder);
  bool gains = finder->borders.bends_address || finder->has_strips;
  EACH (loop, nest->loops)
    gains |= loop->depth >= nest->band && add_line(finder, loop->count);
  EACH (truth, finder->borders.truths)
    gains |= moves(finder, truth.value);
  if (gains)
    steady_tests(finder);
  EACH (loop, nest->loops)
    gains &= loop->depth < nest->band ||
             !(turns_everywhere(finder, loop) || is_presumed_empty(finder, loop));
  return gains && finder->borders.stops.count <= MOST_STOPS ? &finder->borders : NULL;
}
