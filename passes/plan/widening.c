// All values start as the same in every lane, and are raised until nothing changes: a test that
// differs makes the phis differ where its ways meet, and those may feed further tests.
#include "passes/plan/widening.h"

#include "passes/describe/slice.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/inline.h"
#include "passes/normalise/maths.h"
#include "passes/plan/borders.h"
#include "passes/plan/widening_accesses.h"
#include "passes/support/bridge.h"

enum { MOST_BLOCKS = 300 };

struct planner {
  struct nest *nest;
  struct widening *widening;
  int depth;         // of the row
  value_list values; // those that are needed, but for the branches
};

const char *widening_intrinsic(LLVMValueRef call) {
  static const char *const names[] = {
      "llvm.smin",     "llvm.smax",      "llvm.umin",     "llvm.umax",     "llvm.abs",
      "llvm.fabs",     "llvm.sqrt",      "llvm.fma",      "llvm.ceil",     "llvm.floor",
      "llvm.trunc",    "llvm.rint",      "llvm.round",    "llvm.minnum",   "llvm.maxnum",
      "llvm.copysign", "llvm.nearbyint", "llvm.fshl",     "llvm.fshr",     "llvm.ctpop",
      "llvm.bswap",    "llvm.uadd.sat",  "llvm.usub.sat", "llvm.sadd.sat", "llvm.ssub.sat"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (ir_calls(call, names[i]))
      return names[i];
  return NULL;
}

const struct wide_value *widening_of(const struct widening *widening, LLVMValueRef value) {
  static const struct wide_value invariant = {.has_slope = true};
  const struct wide_value *wide = map_get(&widening->values, value);
  return wide ? wide : &invariant;
}

LLVMValueRef widening_incoming(const struct nest *nest, LLVMValueRef phi, const struct fork *from) {
  const struct loop *loop = from->loop;
  if (loop->depth >= nest->band || from->block != loop->latch)
    return ir_incoming(phi, from->block);
  LLVMValueRef value = ir_incoming(phi, loop->header);
  return LLVMIsAPHINode(value) && block_of(value) == loop->header ? ir_incoming(value, loop->latch)
                                                                  : value;
}

LLVMValueRef widening_result(const struct nest *nest, int index) {
  const struct result *result = nest->results.items[index / 2];
  LLVMValueRef phi = index % 2 ? result->flags_phi : result->phi;
  return phi ? ir_incoming(phi, nest_root(nest)->latch) : NULL;
}

static enum spread spread_of(const struct planner *planner, LLVMValueRef value) {
  return widening_of(planner->widening, value)->spread;
}

static struct fork *fork_of(const struct planner *planner, LLVMValueRef value) {
  return map_get(&planner->widening->forks.by_block, block_of(value));
}

static bool starts_point(const struct planner *planner, LLVMValueRef value) {
  const struct fork *fork = fork_of(planner, value);
  return opcode_of(value) == LLVMPHI && fork->block == fork->loop->header && !fork->heads_loop;
}

// What a kernel computes a value from. For an access that is its terms, and what it stores.
static value_list inputs_of(const struct planner *planner, LLVMValueRef value) {
  struct nest *nest = planner->nest;
  const struct access *access = nest_access(nest, value);
  value_list inputs = {0};
  if (starts_point(planner, value))
    return inputs;
  int count =
      access ? access->is_write : LLVMGetNumOperands(value) - (opcode_of(value) == LLVMCall);
  for (int i = 0; i < count; i++) {
    const struct loop *left =
        opcode_of(value) == LLVMPHI ? nest_loop_of(nest, LLVMGetIncomingBlock(value, i)) : NULL;
    bool leaves_band =
        left && left->depth < nest->band && !loop_contains(left, fork_of(planner, value)->loop);
    PUSH(nest->arena, inputs,
         leaves_band ? widening_incoming(nest, value,
                                         map_get(&planner->widening->forks.by_block, left->latch))
                     : operand(value, i));
  }
  if (access && !access->address)
    PUSH(nest->arena, inputs, address_word(ir_address(value)));
  else if (access)
    EACH (term, access->split.terms)
      PUSH(nest->arena, inputs, term.value);
  return inputs;
}

static bool is_steady(const struct borders *borders, LLVMValueRef value) {
  const struct line *line = borders_line(borders, value);
  if (line || !borders)
    return line && !line->slope;
  EACH (truth, borders->truths)
    if (truth.value == value)
      return true;
  return false;
}

// Whether its terms take back what its stride adds, as in `weight[u - x]` for `u` from `x` on.
static bool stands_still(const struct planner *planner, const struct access *load) {
  struct nest *nest = planner->nest;
  const struct form *step = load->split.strides[planner->depth];
  EACH (term, load->split.terms) {
    const struct line *line = borders_line(nest->plan->borders, term.value);
    if (spread_of(planner, term.value) > (line ? SPREAD_POSITION : SPREAD_NONE))
      return false;
    step = line ? form_add(&nest->forms, step, line->slope, term.factor) : step;
  }
  return is_zero(step);
}

static enum spread find_spread(const struct planner *planner, LLVMValueRef value) {
  struct nest *nest = planner->nest;
  const struct borders *borders = nest->plan->borders;
  const struct fork *fork = fork_of(planner, value);
  const struct access *access = nest_access(nest, value);
  if (starts_point(planner, value))
    return value == fork->loop->counter && fork->loop->depth == planner->depth ? SPREAD_POSITION
                                                                               : SPREAD_NONE;
  if (access && !access->is_write && widening_is_histogram(access->array))
    return SPREAD_NONE;
  // Without inner loops, a stretch gives these, and they are not computed.
  if (nest->loops.count == nest->band &&
      (borders_line(borders, value) || is_steady(borders, value)))
    return is_steady(borders, value) ? SPREAD_NONE : SPREAD_POSITION;
  if (access && !access->is_write && access->address && stands_still(planner, access))
    return SPREAD_NONE;
  if (errors_is_source(nest, value) || (opcode_of(value) == LLVMPHI && fork->collects) ||
      (access &&
       (access->is_write || (access->address && !is_zero(access->split.strides[planner->depth])))))
    return SPREAD_DATA;

  enum spread spread = SPREAD_NONE;
  value_list inputs = inputs_of(planner, value);
  EACH (input, inputs)
    spread = spread_of(planner, input) > spread ? spread_of(planner, input) : spread;
  if (spread != SPREAD_POSITION)
    return spread;
  // Under a mask, the first lane may be one that does not come here.
  struct slice slice = slice_of(nest, value);
  if (!is_integer(value) || !slice.inspectable || slice.reads_memory ||
      (fork->is_masked && opcode_of(value) != LLVMPHI && !bridge_is_speculatable(value)))
    return SPREAD_DATA;
  return is_steady(borders, value) ? SPREAD_NONE : SPREAD_POSITION;
}

static void find_spreads(const struct planner *planner) {
  struct widening *widening = planner->widening;
  for (bool changed = true; changed;) {
    changed = false;
    EACH (value, planner->values) {
      struct wide_value *wide = map_get(&widening->values, value);
      enum spread spread = find_spread(planner, value);
      changed |= spread > wide->spread;
      wide->spread = spread > wide->spread ? spread : wide->spread;
    }
    EACH (fork, widening->forks.all)
      fork->diverges = fork->test && spread_of(planner, fork->test) != SPREAD_NONE;
    changed |= forks_follow(planner->nest, &widening->forks);
  }
}

// A vector that is a line is made from its first lane, in lanes no wider than its own type.
static void find_slope(const struct planner *planner, LLVMValueRef value, struct wide_value *wide) {
  const struct line *line = borders_line(planner->nest->plan->borders, value);
  LLVMOpcode opcode = opcode_of(value);
  wide->has_slope = wide->spread == SPREAD_NONE;
  if (wide->spread != SPREAD_POSITION)
    return;
  if (line || starts_point(planner, value)) {
    wide->has_slope = true;
    wide->slope = line ? line->slope : 1;
  } else if (opcode == LLVMTrunc || opcode == LLVMAdd || opcode == LLVMSub) {
    const struct wide_value *a = widening_of(planner->widening, operand(value, 0));
    const struct wide_value *b = widening_of(
        planner->widening, opcode == LLVMTrunc ? planner->nest->body : operand(value, 1));
    wide->has_slope = a->has_slope && b->has_slope;
    wide->slope = (int64_t)((uint64_t)a->slope +
                            (opcode == LLVMSub ? -(uint64_t)b->slope : (uint64_t)b->slope));
  }
}

static void find_wanted(const struct planner *planner) {
  struct nest *nest = planner->nest;
  value_list work = {0};
  EACH (value, planner->values)
    if (opcode_of(value) == LLVMStore || errors_is_source(nest, value))
      PUSH(nest->arena, work, value);
  for (int i = 0; i < 2 * nest->results.count; i++)
    if (widening_result(nest, i))
      PUSH(nest->arena, work, widening_result(nest, i));
  EACH (fork, planner->widening->forks.all)
    if (fork->diverges)
      PUSH(nest->arena, work, fork->test);
  EACH (value, work) {
    struct wide_value *wide = map_get(&planner->widening->values, value);
    if (!wide || wide->is_wanted || wide->spread == SPREAD_NONE)
      continue;
    wide->is_wanted = true;
    value_list inputs = wide->has_slope ? (value_list){0} : inputs_of(planner, value);
    EACH (input, inputs)
      if (!nest_access(nest, value) || !widening_of(planner->widening, input)->has_slope ||
          !borders_line(nest->plan->borders, input) || input == operand(value, 0))
        PUSH(nest->arena, work, input);
  }
}

static bool fits_lane(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || kind == LLVMPointerTypeKind ||
         (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64);
}

static bool can_call(const struct planner *planner, LLVMValueRef call) {
  value_list inputs = inputs_of(planner, call);
  EACH (input, inputs)
    if (is_pointer(input))
      return false;
  EACH_USER (user, call)
    if (!fits_lane(LLVMTypeOf(call)) && !widening_is_member(user))
      return false;
  // With `approx`, it is LLVM that finds the vector library.
  return maths_is_call(call) ? !planner->nest->clauses->approx : bridge_is_speculatable(call);
}

static bool can_widen(const struct planner *planner, LLVMValueRef value) {
  const struct access *access = nest_access(planner->nest, value);
  LLVMOpcode opcode = opcode_of(value);
  if (widening_is_member(value))
    return opcode_of(operand(value, 0)) == LLVMCall && fits_lane(LLVMTypeOf(value)) &&
           (opcode == LLVMExtractValue ? LLVMGetNumIndices(value) == 1
                                       : is_small_constant(operand(value, 1)));
  value_list inputs = inputs_of(planner, value);
  EACH (input, inputs)
    if (!fits_lane(LLVMTypeOf(input)))
      return false;
  if (access)
    return fits_lane(access->type) && !(access->size & (access->size - 1)) &&
           LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(planner->nest->module), access->type) ==
               8u * (unsigned)access->size;
  if (opcode == LLVMCall && !widening_intrinsic(value))
    return ir_calls(value, ERROR_MARKER) || can_call(planner, value);
  return fits_lane(LLVMTypeOf(value)) &&
         (LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsACmpInst(value) ||
          opcode == LLVMSelect || opcode == LLVMPHI || opcode == LLVMFNeg || opcode == LLVMFreeze ||
          opcode == LLVMCall);
}

// The lanes leave a loop at different times, so only a phi can take a value out of it.
static bool is_in_reach(const struct planner *planner, LLVMValueRef value, LLVMBasicBlockRef user) {
  struct nest *nest = planner->nest;
  return nest_is_invariant(nest, value) ||
         (map_get(&planner->widening->values, value) &&
          loop_contains(nest_loop_of(nest, block_of(value)), nest_loop_of(nest, user)));
}

static const char *find_obstacle(const struct planner *planner) {
  struct nest *nest = planner->nest;
  static const char lacking[] = "it has a type or an operation that vectors lack";
  static const char tangled[] = "its branches are too tangled";
  EACH (fork, planner->widening->forks.all)
    if (fork->test && !is_in_reach(planner, fork->test, fork->block))
      return tangled;
  for (int i = 0; i < 2 * nest->results.count; i++) {
    LLVMValueRef end = widening_result(nest, i);
    if (end && !fits_lane(LLVMTypeOf(end)))
      return lacking;
    if (end && !is_in_reach(planner, end, nest_root(nest)->latch))
      return tangled;
  }
  EACH (value, planner->values) {
    const struct wide_value *wide = widening_of(planner->widening, value);
    value_list inputs = inputs_of(planner, value);
    EACH (input, inputs)
      if (!is_in_reach(planner, input,
                       opcode_of(value) == LLVMPHI ? LLVMGetIncomingBlock(value, input_at)
                                                   : block_of(value)))
        return tangled;
    if (starts_point(planner, value) && value != fork_of(planner, value)->loop->counter &&
        !nest->results.count)
      return "it carries a value from point to point";
    if (!nest_access(nest, value) && !errors_is_source(nest, value) && !maths_is_call(value) &&
        (inline_is_marker(value) || bridge_touches_memory(value)))
      return "it has a check or a call that each point must make in turn";
    if (wide->is_wanted && !can_widen(planner, value))
      return lacking;
  }
  return NULL;
}

static void summarise(const struct planner *planner) {
  struct nest *nest = planner->nest;
  struct widening *widening = planner->widening;
  bool has_loops = nest->loops.count > nest->band;
  widening->bytes = has_loops ? sizeof(float) : sizeof(short);
  widening->narrowest = sizeof(double);
  EACH (fork, widening->forks.all)
    widening->has_masks |= fork->diverges;
  EACH (value, planner->values) {
    const struct access *access = nest_access(nest, value);
    if (!widening_of(widening, value)->is_wanted)
      continue;
    int bytes = access                                 ? access->size
                : kind_of(value) == LLVMFloatTypeKind  ? (int)sizeof(float)
                : kind_of(value) == LLVMDoubleTypeKind ? (int)sizeof(double)
                                                       : 0;
    if (bytes > widening->bytes && (has_loops ? opcode_of(value) == LLVMPHI || access : true))
      widening->bytes = bytes;
    if (!access)
      continue;
    const struct wide_access *plan = &widening->accesses[access->index];
    widening->narrowest = bytes < widening->narrowest ? bytes : widening->narrowest;
    widening->has_single_lanes |= !plan->elements;
    widening->may_be_dense |= plan->may_be_dense;
    bool is_hot = !plan->elements && !plan->partner && (!has_loops || !access->loop->children);
    widening->has_strides |= is_hot && !plan->looked_up.count;
    widening->has_scattered |= is_hot && !plan->may_be_dense;
  }
  widening->may_be_dense &= !widening->has_scattered;
}

// A stretch is measured over the iterations that its first point makes.
static bool has_steady_counts(const struct planner *planner) {
  EACH (fork, planner->widening->forks.all)
    if (fork->heads_loop && fork->diverges)
      return false;
  return true;
}

struct widening *widening_plan(struct nest *nest, const char **why) {
  struct widening *widening = NEW(nest->arena, struct widening);
  struct planner planner = {nest, widening, nest->plan->order[nest->band - 1], {0}};
  widening->forks = forks_find(nest);
  widening->accesses = NEW_ARRAY(nest->arena, struct wide_access, nest->accesses.count);
  if (!widening->forks.all.count || widening->forks.all.count > MOST_BLOCKS) {
    *why = "it has too many branches";
    return NULL;
  }
  EACH (fork, widening->forks.all)
    EACH_INSTRUCTION (value, fork->block)
      if (map_get(&nest->needed, value) && !LLVMIsATerminatorInst(value)) {
        PUSH(nest->arena, planner.values, value);
        map_put(nest->arena, &widening->values, value, NEW(nest->arena, struct wide_value));
      }
  find_spreads(&planner);
  if (nest->plan->borders && !has_steady_counts(&planner)) {
    nest->plan->borders = NULL;
    return widening_plan(nest, why);
  }
  EACH (value, planner.values)
    find_slope(&planner, value, map_get(&widening->values, value));
  widening_plan_accesses(nest, widening);
  find_wanted(&planner);
  summarise(&planner);
  *why = widening->has_masks && errors_or_flags_are_read(nest)
             ? "its file reads the floating-point flags, which idle lanes could raise"
             : find_obstacle(&planner);
  return *why ? NULL : widening;
}
