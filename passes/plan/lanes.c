#include "passes/plan/lanes.h"

#include "passes/describe/accesses.h"
#include "passes/describe/made_up.h"
#include "passes/describe/slice.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/maths.h"
#include "passes/plan/borders.h"
#include "passes/plan/widening_cost.h"
#include "passes/support/bridge.h"
#include "targets/cpu/cpu.h"

enum { NEAR_BYTES = 64, MOST_CHANNELS = 4, MOST_REDONE = 100, MAX_RECURSION = 400 };
enum { LONGEST_STRUCT = 256 };
enum truth { NO, YES, UNKNOWN };

struct planner {
  struct nest *nest;
  int depth; // of the row
  struct lanes *lanes;
  struct map live;  // the blocks that may run
  bool is_straight; // all of them do
};

const struct lane_access *lanes_of(const struct nest *nest, const struct access *access) {
  return &nest->plan->lanes->accesses[access->index];
}

static struct lane_access *plan_of(const struct planner *planner, const struct access *access) {
  return &planner->lanes->accesses[access->index];
}

bool lanes_is_quotient(LLVMValueRef value) {
  return (opcode_of(value) == LLVMSDiv || opcode_of(value) == LLVMUDiv) && is_integer(value) &&
         bits_of(value) == 32 && !LLVMIsAConstant(operand(value, 1));
}

static bool moves(const struct planner *planner, LLVMValueRef value) {
  return slice_of(planner->nest, value).mask >> planner->depth & 1;
}

static enum truth truth_of(const struct planner *planner, LLVMValueRef test, int depth) {
  if (is_small_constant(test))
    return constant_of(test) != 0;
  if (planner->nest->plan->borders)
    EACH (truth, planner->nest->plan->borders->truths)
      if (truth.value == test)
        return truth.holds;
  LLVMOpcode opcode = opcode_of(test);
  if (depth == 8 ||
      (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor && opcode != LLVMSelect))
    return UNKNOWN;
  enum truth a = truth_of(planner, operand(test, 0), depth + 1);
  if (a == UNKNOWN)
    return UNKNOWN;
  enum truth b = truth_of(planner, operand(test, 1 + (opcode == LLVMSelect && !a)), depth + 1);
  if (b == UNKNOWN || opcode == LLVMSelect)
    return b;
  return opcode == LLVMAnd ? a & b : opcode == LLVMOr ? a | b : a ^ b;
}

static bool may_take(const struct planner *planner, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  LLVMValueRef branch = terminator_of(from);
  enum truth truth =
      is_conditional_branch(branch) ? truth_of(planner, LLVMGetCondition(branch), 0) : UNKNOWN;
  return map_get(&planner->live, from) &&
         (truth == UNKNOWN || LLVMGetSuccessor(branch, truth == NO) == to);
}

static void find_live(struct planner *planner) {
  struct nest *nest = planner->nest;
  map_put(nest->arena, &planner->live, nest->forms.entry, planner);
  planner->is_straight = true;
  for (int i = 0; i < flow_block_count(nest->flow); i++) {
    LLVMBasicBlockRef block = flow_block(nest->flow, i);
    const struct loop *loop = nest_loop_of(nest, block);
    int ways = 0;
    for (unsigned k = 0; k < LLVMGetNumSuccessors(terminator_of(block)); k++) {
      LLVMBasicBlockRef next = LLVMGetSuccessor(terminator_of(block), k);
      if (may_take(planner, block, next)) {
        map_put(nest->arena, &planner->live, next, planner);
        ways++;
      }
    }
    planner->is_straight &= ways < 2 || (loop && block == loop->header);
  }
}

static bool find_step(const struct planner *planner, const struct access *access, int64_t *step) {
  const struct form *stride = access->address ? access->split.strides[planner->depth] : NULL;
  if (!stride || !form_is_constant(stride))
    return false;
  uint64_t sum = (uint64_t)form_constant_part(stride);
  EACH (term, access->split.terms) {
    const struct line *line = borders_line(planner->nest->plan->borders, term.value);
    if (moves(planner, term.value) && !(line && form_is_constant(term.factor)))
      return false;
    sum += line ? (uint64_t)line->slope * (uint64_t)form_constant_part(term.factor) : 0;
  }
  *step = (int64_t)sum;
  return *step >= -NEAR_BYTES && *step <= NEAR_BYTES;
}

// Whether interior.c can compute its address.
static bool can_locate(struct nest *nest, const struct access *access) {
  EACH (term, access->split.terms)
    if (!slice_of(nest, term.value).inspectable || slice_of(nest, term.value).reads_memory)
      return false;
  return access->address;
}

// There is no masked load of bytes or shorts, so `n == 2 && in[y * w + x]` would not vectorise. But
// what lies between two close loads that always happen shares a page with one of them.
static void speculate(struct planner *planner, const struct access *load, struct sample *sample) {
  struct nest *nest = planner->nest;
  struct lane_access *plan = plan_of(planner, load);
  struct gap sides[2] = {0};
  const struct access *before = NULL;
  EACH (other, nest->accesses) {
    if (other == load)
      break;
    if (other->is_write)
      return;
    if (!other->always || other->array != load->array || other->loop != load->loop ||
        other->size != load->size || !plan_of(planner, other)->has_step ||
        plan_of(planner, other)->step != plan->step)
      continue;
    const struct form *distance = form_add(&nest->forms, load->address, -1, other->address);
    int64_t bytes = made_up_form(sample, distance);
    if (!form_is_constant(distance) &&
        !(nest->plan->borders && can_locate(nest, load) && can_locate(nest, other)))
      continue;
    for (int side = 0; side < 2; side++)
      if (!sides[side].distance &&
          (side ? bytes <= 0 && bytes > -NEAR_BYTES : bytes >= 0 && bytes < NEAR_BYTES)) {
        sides[side] = (struct gap){distance, bytes};
        before = side ? before : other;
      }
  }
  plan->beside = sides[1].distance ? before : NULL;
  plan->offset = sides[0].bytes;
  for (int side = 0; plan->beside && side < 2; side++)
    if (!form_is_constant(sides[side].distance)) {
      PUSH(nest->arena, nest->plan->borders->gaps, sides[side]);
      plan->only_inside = true;
    }
}

static void add_clearance(struct nest *nest, const struct form *distance) {
  int64_t offset = form_constant_part(distance);
  distance = form_add(&nest->forms, distance, -offset, form_constant(&nest->forms, 1));
  if (!nest->plan->borders)
    nest->plan->borders = NEW(nest->arena, struct borders);
  EACH (gap, nest->plan->borders->clearances)
    if (gap.distance == distance)
      return;
  PUSH(nest->arena, nest->plan->borders->clearances, {distance, 2 * LONGEST_STRUCT});
}

static bool is_within_struct(const struct form *distance) {
  return form_constant_part(distance) > -LONGEST_STRUCT &&
         form_constant_part(distance) < LONGEST_STRUCT;
}

// `out[i].f[k] = g(in[i].f[k])` could work in place, so LLVM takes the members one by one. Where
// the arrays are apart, all are loaded with the first, and the members can fill a vector.
static void load_with_struct(struct planner *planner, const struct access *load) {
  struct nest *nest = planner->nest;
  const struct access *first = NULL;
  LIST(const struct form *) distances = {0};
  EACH_INSTRUCTION (at, block_of(load->instruction)) {
    const struct access *other = nest_access(nest, at);
    if (other == load)
      break;
    if (!other || !map_get(&nest->needed, at) || (!first && other->is_write))
      continue;
    bool is_alike = other->address && !other->split.terms.count && other->size <= LONGEST_STRUCT &&
                    other->split.strides[planner->depth] == load->split.strides[planner->depth];
    const struct form *distance =
        is_alike ? form_add(&nest->forms, load->address, -1, other->address) : NULL;
    if (other->is_write &&
        (!is_alike || other->array == load->array || !is_within_struct(distance)))
      return;
    if (other->is_write)
      PUSH(nest->arena, distances, distance);
    else if (!first && is_alike && form_is_constant(distance) && is_within_struct(distance) &&
             !plan_of(planner, other)->beside)
      first = other;
  }
  if (!distances.count)
    return;
  EACH (distance, distances)
    add_clearance(nest, distance);
  struct lane_access *plan = plan_of(planner, load);
  plan->beside = first;
  plan->offset = form_constant_part(form_add(&nest->forms, load->address, -1, first->address));
  plan->only_inside = true;
}

static void load_structs(struct planner *planner) {
  EACH (load, planner->nest->accesses) {
    bool leads = false;
    EACH (other, planner->nest->accesses)
      leads |= plan_of(planner, other)->beside == load;
    if (!load->is_write && load->address && !load->split.terms.count && !leads &&
        !plan_of(planner, load)->beside && LLVMGetTypeKind(load->type) != LLVMPointerTypeKind &&
        load->size <= LONGEST_STRUCT && accesses_constant_stride(load, planner->depth) > load->size)
      load_with_struct(planner, load);
  }
}

// Looks through the choices that the presumed tests make.
static LLVMValueRef resolve(const struct planner *planner, LLVMValueRef value) {
  const struct loop *loop = opcode_of(value) ? nest_loop_of(planner->nest, block_of(value)) : NULL;
  if (opcode_of(value) == LLVMSelect && truth_of(planner, operand(value, 0), 0) != UNKNOWN)
    return resolve(planner, operand(value, 2 - (int)truth_of(planner, operand(value, 0), 0)));
  if (opcode_of(value) == LLVMPHI && loop && block_of(value) != loop->header)
    for (unsigned i = 0; i < LLVMCountIncoming(value); i++)
      if (may_take(planner, LLVMGetIncomingBlock(value, i), block_of(value)))
        return resolve(planner, operand(value, (int)i));
  return value;
}

static bool is_in_channel(const struct planner *planner, const struct access *first,
                          const struct access *access, int channel) {
  struct forms *forms = &planner->nest->forms;
  const struct lane_access *plan = plan_of(planner, first);
  return first->type == access->type && first->array == access->array && plan->has_step &&
         access->address && plan->step == (int64_t)planner->lanes->channels * first->size &&
         form_add(forms, access->address, -1, first->address) ==
             form_constant(forms, (int64_t)channel * first->size);
}

// Whether `b` is computed for this channel as `a` is for the first. `twins` has the known pairs.
static bool is_twin(struct planner *planner, struct map *twins, LLVMValueRef a, LLVMValueRef b,
                    int channel, int depth) {
  struct nest *nest = planner->nest;
  a = resolve(planner, a);
  b = resolve(planner, b);
  if (a == b && !moves(planner, a))
    return true;
  if (map_get(twins, a))
    return map_get(twins, a) == b;
  if (!opcode_of(a) || !opcode_of(b) || depth == MAX_RECURSION)
    return false;
  map_put(nest->arena, twins, a, b);
  if (nest_access(nest, a) && nest_access(nest, b)) {
    plan_of(planner, nest_access(nest, a))->is_flat = true;
    return is_in_channel(planner, nest_access(nest, a), nest_access(nest, b), channel);
  }
  if (!bridge_is_same_operation(a, b) || !(bridge_is_speculatable(a) || LLVMIsABinaryOperator(a)))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(a); i++)
    if (!is_twin(planner, twins, operand(a, i), operand(b, i), channel, depth + 1))
      return false;
  return true;
}

// A flat row makes neighbouring channels independent, which the runtime does not check. But the
// channels of each load, and of the store, cover the row without a gap; and two such runs of three
// points or more that meet at no different points are either apart or the same.
static bool is_flat(struct planner *planner) {
  struct nest *nest = planner->nest;
  access_list stores = {0};
  EACH (access, nest->accesses)
    if (access->is_write && !plan_of(planner, access)->is_dead)
      PUSH(nest->arena, stores, access);
  EACH (source, nest->errors)
    if (moves(planner, operand(source, 0)))
      return false;
  if (!planner->is_straight || stores.count < 2 || stores.count > MOST_CHANNELS)
    return false;
  planner->lanes->channels = stores.count;
  const struct access *first = stores.items[0];
  plan_of(planner, first)->is_flat = true;
  EACH (store, stores)
    if (store_at && !(is_in_channel(planner, first, store, store_at) &&
                      is_twin(planner, &(struct map){0}, operand(first->instruction, 0),
                              operand(store->instruction, 0), store_at, 0)))
      return false;
  return true;
}

// LLVM fills a vector with the widest values, and so wastes most of each narrow load. Two registers
// of floats are as many as it keeps from spilling.
static int choose_bytes(const struct planner *planner) {
  struct nest *nest = planner->nest;
  int narrowest = sizeof(float), widest = 0;
  EACH (access, nest->accesses) {
    const struct lane_access *plan = plan_of(planner, access);
    if (plan->is_dead || !(accesses_mask(nest, access) >> planner->depth & 1))
      continue;
    if (!plan->has_step || plan->step % access->size || plan->step < -access->size ||
        plan->step > (int64_t)MOST_CHANNELS * access->size ||
        !(access->always || planner->is_straight || plan->beside) ||
        LLVMGetTypeKind(access->type) == LLVMVectorTypeKind ||
        (plan->step != access->size && planner->lanes->channels == 1))
      return 0;
    narrowest = access->size < narrowest ? access->size : narrowest;
    widest = access->size > widest ? access->size : widest;
  }
  value_list instructions = ir_instructions(nest->arena, nest->body);
  EACH (value, instructions) {
    if (!map_get(&nest->needed, value))
      continue;
    if ((maths_is_call(value) && !bridge_is_speculatable(value)) ||
        (is_division(value) && slice_of(nest, value).reads_memory &&
         !is_small_constant(operand(value, 1)) && !lanes_is_quotient(value)))
      return 0;
    int size = kind_of(value) == LLVMFloatTypeKind ||
                       (lanes_is_quotient(value) && slice_of(nest, value).reads_memory)
                   ? (int)sizeof(float)
               : kind_of(value) == LLVMDoubleTypeKind ? (int)sizeof(double)
                                                      : 0;
    widest = size > widest ? size : widest;
  }
  if (narrowest > 2 || widest > (int)sizeof(double))
    return 0;
  return widest > 2 * narrowest ? widest / 2 : narrowest;
}

static bool may_redo(const struct planner *planner) {
  struct nest *nest = planner->nest;
  int loads = 0, stores = 0;
  EACH (access, nest->accesses) {
    const struct lane_access *plan = plan_of(planner, access);
    if ((access->array->is_read && access->array->is_written) || !can_locate(nest, access) ||
        !plan->has_step || plan->step < 0)
      return false;
    ++*(access->is_write ? &stores : &loads);
  }
  return loads * stores <= MOST_REDONE * planner->lanes->channels * planner->lanes->channels;
}

static void plan_widening(struct planner *planner) {
  struct nest *nest = planner->nest;
  struct lanes *lanes = planner->lanes;
  const struct widening *widening = widening_plan(nest, &lanes->why_not_widened);
  if (!widening || !widening_pays(nest, widening, true)) {
    for (int i = 0; widening && i < nest->accesses.count; i++)
      lanes->stays_scalar |= widening->accesses[i].looked_up.count && !lanes->accesses[i].is_dead;
    return;
  }
  lanes->widening = widening;
  lanes->needs_short_steps = !widening_pays(nest, widening, false);
  EACH (access, nest->accesses)
    plan_of(planner, access)->beside = NULL;
  if (!nest->plan->borders) // what is left of a row is taken as a border
    nest->plan->borders = NEW(nest->arena, struct borders);
}

// LLVM's own vectoriser is the better one for a body without branches whose accesses all have short
// steps.
static bool suits_llvm(const struct planner *planner) {
  struct nest *nest = planner->nest;
  bool suits = planner->is_straight && !nest->orders_errors;
  EACH (access, nest->accesses)
    suits &= plan_of(planner, access)->has_step || plan_of(planner, access)->is_dead;
  return suits || planner->lanes->bytes || planner->lanes->channels > 1;
}

static void plan_vectorising(struct planner *planner) {
  struct nest *nest = planner->nest;
  struct lanes *lanes = planner->lanes;
  find_live(planner);
  EACH (access, nest->accesses)
    lanes->accesses[access_at].is_dead = !map_get(&planner->live, block_of(access->instruction));
  struct sample sample = borders_sample(nest);
  EACH (access, nest->accesses)
    if (!access->always && !access->is_write && access->size <= 2 && !planner->is_straight &&
        lanes->accesses[access_at].has_step && !lanes->accesses[access_at].is_dead)
      speculate(planner, access, &sample);
  if (nest->results.count || !is_flat(planner))
    lanes->channels = 1;
  else if (!nest->plan->borders) // short rows are taken as a border
    nest->plan->borders = NEW(nest->arena, struct borders);
  lanes->bytes = choose_bytes(planner);
  lanes->may_redo = lanes->bytes && !nest->results.count && may_redo(planner);
}

static void plan_quotients(struct nest *nest) {
  bool divides = false, raises = false;
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (value, block) {
      divides |= lanes_is_quotient(value);
      raises |=
          maths_is_call(value) || (kind_of(value) != LLVMVoidTypeKind &&
                                   opcode_of(value) != LLVMLoad && errors_may_raise_flags(value));
    }
  nest->plan->hides_flags = divides && !raises;
  nest->plan->divides_as_reals = divides && !(raises && errors_flags_are_read(nest));
}

// The lanes can take turns at a histogram of integers, since its order does not matter.
static bool has_own_arrays(const struct nest *nest) {
  EACH (array, nest->arrays)
    if (array->private_index != STENCIL_NONE && !widening_is_histogram(array))
      return true;
  return nest->private_pointers.count;
}

void lanes_plan(struct nest *nest) {
  plan_quotients(nest);
  struct lanes *lanes = NEW(nest->arena, struct lanes);
  struct planner planner = {
      .nest = nest, .depth = nest->plan->order[nest->band - 1], .lanes = lanes};
  lanes->accesses = NEW_ARRAY(nest->arena, struct lane_access, nest->accesses.count);
  lanes->channels = 1;
  nest->plan->lanes = lanes;
  bool may_widen = !nest->is_huge && !nest->wavefront && !has_own_arrays(nest);
  EACH (result, nest->results)
    may_widen &= result->kind != RESULT_FAILURE;
  bool is_plain = may_widen && !nest->private_count;
  EACH (access, nest->accesses) {
    struct lane_access *plan = &lanes->accesses[access_at];
    plan->has_step = is_plain && find_step(&planner, access, &plan->step);
  }
  bool has_loops = nest->loops.count > nest->band;
  if (is_plain && !has_loops)
    plan_vectorising(&planner);
  if (may_widen && !nest->is_long && (has_loops || (!nest->results.count && !suits_llvm(&planner))))
    plan_widening(&planner);
  if (is_plain && !has_loops && !lanes->widening && lanes->channels == 1 && !lanes->bytes &&
      !nest->is_long)
    load_structs(&planner);
  if (has_loops && !lanes->widening)
    nest->plan->borders = NULL;
}

bool lanes_has_long_run(struct nest *nest, const struct loop *loop, int depth) {
  enum { LONG_RUN = 8 };
  const struct access *first = NULL;
  int neighbours = 0;
  EACH (load, nest->accesses) {
    int64_t stride = accesses_constant_stride(load, depth);
    if (load->loop != loop || load->is_write || !load->address || !is_integer(load->instruction) ||
        load->size > 2 || is_zero(load->split.strides[depth]) ||
        (stride && stride <= (int64_t)MOST_CHANNELS * load->size))
      continue;
    first = first ? first : load;
    const struct form *distance = form_add(&nest->forms, load->address, -1, first->address);
    neighbours += form_is_constant(distance) &&
                  (uint64_t)form_constant_part(distance) < (uint64_t)LONG_RUN * load->size;
  }
  return neighbours >= LONG_RUN;
}

int lanes_fewest_in_piece(const struct nest *nest) {
  const struct widening *widening = nest->plan->lanes->widening;
  if (nest->is_interchanged && nest->plan->turned)
    return STENCIL_ALL_LANES;
  return !widening ? 1 : widening->has_strides ? STRIDED_LANES : LINE_BYTES / widening->bytes;
}

const char *lanes_why_scalar(struct nest *nest) {
  const struct lanes *lanes = nest->plan->lanes;
  if (nest->wavefront)
    return "each point needs the one before";
  if (nest->is_huge)
    return "it has too many stores";
  if (nest->private_count || nest->private_pointers.count)
    return "its points use an array of their own, or add to a shared one";
  EACH (result, nest->results)
    if (result->kind == RESULT_FAILURE)
      return "each point makes a check that may fail";
  value_list instructions = ir_instructions(nest->arena, nest->body);
  EACH (call, instructions)
    if (map_get(&nest->needed, call) && maths_is_call(call) && !ir_calls(call, "llvm.") &&
        !nest->clauses->approx)
      return arena_print(nest->arena, "it calls %s, which has no exact vector form",
                         ir_callee_name(call));
  if (lanes->why_not_widened)
    return lanes->why_not_widened;
  EACH (access, nest->accesses)
    if (!lanes->accesses[access_at].has_step ||
        lanes->accesses[access_at].step > (int64_t)MOST_CHANNELS * access->size)
      return arena_print(nest->arena, "the elements of %s are not side by side",
                         spell_access(nest, access->instruction));
  return nest->results.count ? "it combines the results of its points in turn"
                             : "vectors would cost more than they save";
}
