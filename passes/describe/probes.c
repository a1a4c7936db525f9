#include "passes/describe/probes.h"

#include "passes/describe/accesses.h"
#include "passes/describe/cold_tests.h"
#include "passes/describe/loose.h"
#include "passes/describe/slice.h"
#include "passes/normalise/cold_paths.h"
#include "passes/support/counters.h"

enum { ENOUGH_GUARDS = 96, MAX_PROBES = 400, NULL_PAGE_BYTES = 4096 };

static bool is_same_probe(const struct probe *a, const struct probe *b) {
  if (a->value != b->value || a->has_only_bounds != b->has_only_bounds ||
      a->is_pointer != b->is_pointer || a->conditions.count != b->conditions.count)
    return false;
  EACH (condition, a->conditions)
    if (condition.value != b->conditions.items[condition_at].value ||
        condition.holds != b->conditions.items[condition_at].holds)
      return false;
  return true;
}

// What an inspector reads must be what the nest will read.
static void include(struct nest *nest, struct probe *probe, LLVMValueRef value) {
  probe->mask |= slice_of(nest, value).mask;
  access_list loads = slice_loads(nest, value);
  EACH (load, loads) {
    load->frozen |= !nest_foresees(nest, load->instruction);
    PUSH(nest->arena, probe->loads, load);
  }
}

static int add_unless_known(struct nest *nest, struct probe probe) {
  EACH (old, nest->probes)
    if (is_same_probe(&old, &probe))
      return old_at;
  PUSH(nest->arena, nest->probes, probe);
  return nest->probes.count - 1;
}

static int add_probe(struct nest *nest, LLVMValueRef value, condition_list conditions) {
  struct probe probe = {.value = value, .conditions = conditions};
  if (value)
    include(nest, &probe, value);
  EACH (condition, conditions)
    include(nest, &probe, condition.value);
  return add_unless_known(nest, probe);
}

static bool is_count_test(const struct nest *nest, LLVMValueRef test) {
  const struct loop *loop = LLVMIsAInstruction(test) ? nest_loop_of(nest, block_of(test)) : NULL;
  return loop && loop->counter && block_of(test) == loop->header;
}

static bool reads_no_more(struct nest *nest, LLVMValueRef test, LLVMValueRef value) {
  access_list wanted = slice_loads(nest, test), known = slice_loads(nest, value);
  int found = 0;
  EACH (load, wanted)
    EACH (other, known)
      found += load == other;
  return found == wanted.count;
}

// The value where the block runs, as far as that can be told without more loops or more loads.
static int add_value_probe(struct nest *nest, LLVMValueRef value, LLVMBasicBlockRef block) {
  condition_list all = slice_conditions(nest, block), kept = {0};
  EACH (condition, all) {
    struct slice slice = slice_of(nest, condition.value);
    if (slice.inspectable && !(slice.mask & ~slice_of(nest, value).mask) &&
        (is_count_test(nest, condition.value) || reads_no_more(nest, condition.value, value)))
      PUSH(nest->arena, kept, condition);
  }
  return add_probe(nest, value, kept);
}

void probes_add_counts(struct nest *nest) {
  EACH (loop, nest->loops)
    if (loop->count && !loop->rectangular && slice_of(nest, loop->count).inspectable)
      loop->count_probe = add_value_probe(nest, loop->count, loop->preheader);
}

// An integer assert most likely guards an access, which no kernel may make if it fails. One about
// floating-point data is cheaper to test where the data is used.
static bool can_inspect_assert(struct nest *nest, LLVMValueRef marker, condition_list guards) {
  struct slice slice = slice_of(nest, operand(marker, 0));
  bool is_assumption = constant_of(operand(marker, 1)) < 0;
  if (!slice.inspectable || is_assumption)
    return slice.inspectable;
  EACH (guard, guards)
    if (!slice_of(nest, guard.value).inspectable && (slice.reads_memory || !slice.mask))
      return false;
  return !(slice.has_floats && slice.reads_memory);
}

static const char *print_reason(const struct nest *nest, LLVMValueRef marker) {
  static const char *const words[][2] = {
      {"the assert", "may fail"},
      [-WRAP_INDEX] = {"the counter of the loop", "may wrap around or never reach its bound"},
      [-TRAP_INDEX] = {"a sanitizer's check", "may fail"},
      [-COLD_INDEX] = {"the call or the jump", "may be reached"},
      [-FRESH_INDEX] = {"a variable", "may hold what an earlier iteration left in it"},
      [-ALIGNED_INDEX] = {"a row of the swapped bytes", "starts inside a word"},
      [-HEAP_INDEX] = {"the allocation", "may be empty, or too large for a stack"}};
  int64_t index = constant_of(operand(marker, 1));
  const char *const *own = words[index < 0 ? -index : 0];
  return arena_print(nest->arena, "%s on line %u %s", own[0],
                     location_line(LLVMInstructionGetDebugLoc(marker)), own[1]);
}

// Each part is inspected over its own counters. But one pass over the data is better than several.
static condition_list split_test(struct nest *nest, LLVMValueRef test) {
  condition_list parts = {0}, whole = {0};
  PUSH(nest->arena, whole, {test, true});
  slice_split_condition(nest, &parts, whole.items[0]);
  EACH (part, parts)
    if (!slice_of(nest, part.value).reads_memory ||
        slice_of(nest, part.value).mask != slice_of(nest, test).mask)
      return parts;
  return whole;
}

static void add_hazards(struct nest *nest, LLVMValueRef marker, condition_list guards) {
  const char *reason = print_reason(nest, marker);
  bool is_cold = cold_paths_is_marker(marker);
  condition_list parts = split_test(nest, operand(marker, 0));
  EACH (part, parts) {
    if (is_small_constant(part.value) && (constant_of(part.value) != 0) == part.holds)
      continue;
    uint32_t mask = slice_of(nest, part.value).mask;
    condition_list fails = {0};
    PUSH(nest->arena, fails, {part.value, !part.holds});
    EACH (guard, guards) {
      struct slice slice = slice_of(nest, guard.value);
      if (slice.inspectable && (is_cold || !mask || !slice.mask || (slice.mask & mask)))
        PUSH(nest->arena, fails, guard);
    }
    struct hazard hazard = {add_probe(nest, NULL, fails), nest_loop_of(nest, block_of(marker)),
                            reason};
    bool known = false;
    EACH (old, nest->hazards)
      known |= old.probe == hazard.probe && old.loop == hazard.loop;
    if (!known)
      PUSH(nest->arena, nest->hazards, hazard);
  }
}

bool probes_add_hazards(struct nest *nest) {
  EACH (marker, nest->asserts) {
    condition_list guards = slice_conditions(nest, block_of(marker));
    if (can_inspect_assert(nest, marker, guards)) {
      add_hazards(nest, marker, guards);
      if (!cold_paths_is_marker(marker) || !cold_tests_raise_flags(nest, marker))
        map_put(nest->arena, &nest->checked_asserts, marker, marker);
    } else if (constant_of(operand(marker, 1)) == HEAP_INDEX) {
      return refuse(nest, "call", marker,
                    "it allocates a size that it computes as it goes; allocate the largest");
    } else if (constant_of(operand(marker, 1)) < 0 || !nest_loop_of(nest, block_of(marker))) {
      return refuse(nest, "uncounted", marker,
                    "the counter of an inner loop may wrap around; make it an int or a long");
    }
  }
  return true;
}

// Whether asking that the loads behind a value stay unwritten will seldom cost a launch.
static bool is_safe_to_freeze(struct nest *nest, LLVMValueRef value) {
  access_list loads = slice_loads(nest, value);
  EACH (load, loads)
    if (accesses_may_share_point(nest, load))
      return false;
  return true;
}

// The size of the variable that the access must stay within, or zero.
static int64_t object_size(const struct access *access) {
  return accesses_has_one_base(access) ? access->array->object_size : 0;
}

static void bound_loosely(struct nest *nest, const struct access *access, struct term *term) {
  struct probe probe = {.value = loose_subscript(term->value),
                        .conditions = slice_conditions(nest, block_of(access->instruction)),
                        .has_only_bounds = true,
                        .is_pointer =
                            access->split.terms.count == 1 && form_equals(term->factor, 1) &&
                            form_is_constant(access->split.origin) && !accesses_strided(access) &&
                            (uint64_t)form_constant_part(access->split.origin) < NULL_PAGE_BYTES};
  flow_range(nest->flow, probe.value, &term->low, &term->high);
  term->ranged = true;
  term->bounded_by = 1 + add_unless_known(nest, probe);
}

static bool bound_term(struct nest *nest, const struct access *access, struct term *term) {
  struct slice slice = slice_of(nest, term->value);
  flow_range(nest->flow, term->value, &term->low, &term->high);
  term->ranged = accesses_has_short_range(nest, term->value);
  bool costly = slice.reads_memory && slice.mask == (2u << access->loop->depth) - 1;
  if (costly && object_size(access) &&
      (!access->is_write || access->array->private_index != STENCIL_NONE))
    return false;
  if (slice.inspectable && (!term->ranged || is_safe_to_freeze(nest, term->value)))
    term->probe = add_value_probe(nest, term->value, block_of(access->instruction));
  else if (loose_subscript(term->value))
    bound_loosely(nest, access, term);
  return term->ranged || term->probe != STENCIL_NONE;
}

static bool bound_split(struct nest *nest, const struct access *access, struct split_form *split) {
  for (const struct loop *loop = access->loop; loop; loop = loop->parent)
    if (!loop_has_extent(loop) && !is_zero(split->strides[loop->depth]))
      return false;
  for (int i = 0; i < split->terms.count; i++)
    if (i == STENCIL_MAX_TERMS || !bound_term(nest, access, &split->terms.items[i]))
      return false;
  return true;
}

// In a flattened loop, `p / m` and `p % m` tell the points apart only together. So all that depends
// on one counter becomes one term, which the runtime can find to be one-to-one.
static void unite_terms(struct nest *nest, struct access *access, struct map *united) {
  const struct loop *loop = access->loop;
  const struct form *part = form_constant(&nest->forms, 0);
  struct split_form rest = access->split;
  rest.terms = (typeof(rest.terms)){0};
  rest.strides[loop->depth] = part;
  EACH (term, access->split.terms) {
    struct slice slice = slice_of(nest, term.value);
    if (slice.inspectable && !slice.reads_memory && slice.mask == 1u << loop->depth)
      part = form_add(&nest->forms, part, 1, form_part(&nest->forms, access->address, term.value));
    else
      PUSH(nest->arena, rest.terms, term);
  }
  int count = access->split.terms.count - rest.terms.count;
  if (count + (count && !is_zero(access->split.strides[loop->depth])) < 2)
    return;
  part = form_add(&nest->forms, part, 1, form_part(&nest->forms, access->address, loop->counter));
  int64_t unit = part->count ? form_divisor(part, 0) : access->size;
  if (!map_get(united, part)) {
    build_before(nest->builder, access->instruction);
    map_put(nest->arena, united, part,
            build_op_constant(nest->builder, LLVMSDiv,
                              form_build(nest->builder, part, ir_same_value, NULL), unit));
  }
  PUSH(nest->arena, rest.terms,
       {.value = map_get(united, part),
        .factor = form_constant(&nest->forms, unit),
        .probe = STENCIL_NONE});
  access->split = rest;
}

// Any address within the variable.
static void bound_by_object(struct nest *nest, struct access *access) {
  access->address = NULL;
  access->subscripts.count = 0;
  access->split = (struct split_form){.origin = form_of(&nest->forms, access->array->base, NULL)};
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    access->split.strides[depth] = form_constant(&nest->forms, 0);
  int64_t step = LLVMGetAlignment(access->instruction) >= (unsigned)access->size &&
                         access->array->object_size % access->size == 0
                     ? access->size
                     : 1;
  PUSH(nest->arena, access->split.terms,
       {.factor = form_constant(&nest->forms, step),
        .ranged = true,
        .high = (access->array->object_size - access->size) / step,
        .probe = STENCIL_NONE});
}

// A test of the place within a window, as for its centre or a disc, would join the tests of the
// rows and of the columns into a guard over all points. `bounded` has the counters of those.
static bool only_shapes_window(struct nest *nest, struct condition test, uint32_t bounded) {
  uint32_t inner = slice_of(nest, test.value).mask >> nest->band;
  return __builtin_popcount(inner) > 1 &&
         (opcode_of(test.value) != LLVMICmp || !(inner & ~(bounded >> nest->band)));
}

static condition_list find_guarding_tests(struct nest *nest, const struct access *access) {
  condition_list all = slice_conditions(nest, block_of(access->instruction)), fit = {0}, kept = {0};
  uint32_t bounded = 0;
  EACH (condition, all) {
    struct slice slice = slice_of(nest, condition.value);
    if (!slice.inspectable || slice.reads_memory || is_count_test(nest, condition.value))
      continue;
    PUSH(nest->arena, fit, condition);
    bounded |= __builtin_popcount(slice.mask >> nest->band) == 1 ? slice.mask : 0;
  }
  EACH (condition, fit)
    if (access->array->is_written || !only_shapes_window(nest, condition, bounded))
      PUSH(nest->arena, kept, condition);
  return kept;
}

// One guard for each set of tests that share counters.
static void add_guards(struct nest *nest, struct access *access) {
  condition_list left = find_guarding_tests(nest, access);
  while (left.count && access->guards.count < STENCIL_MAX_GUARDS &&
         nest->probes.count < ENOUGH_GUARDS) {
    uint32_t mask = slice_of(nest, left.items[0].value).mask;
    for (int round = 0; round < STENCIL_MAX_DEPTH; round++)
      EACH (condition, left)
        mask |=
            slice_of(nest, condition.value).mask & mask ? slice_of(nest, condition.value).mask : 0;
    condition_list group = {0}, rest = {0};
    EACH (condition, left) {
      uint32_t own = slice_of(nest, condition.value).mask;
      PUSH(nest->arena, *(own == mask || (own & mask) ? &group : &rest), condition);
    }
    PUSH(nest->arena, access->guards, add_probe(nest, NULL, group));
    left = rest;
  }
}

static bool follows_from(const struct nest *nest, LLVMValueRef value, LLVMValueRef term,
                         int steps) {
  bool follows = value == term;
  if (steps && !nest_is_invariant(nest, value) && is_integer(value) &&
      (LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAICmpInst(value)))
    for (int i = 0; !follows && i < LLVMGetNumOperands(value); i++)
      follows = follows_from(nest, operand(value, i), term, steps - 1);
  return follows;
}

// In `j = i + offset[d]; if (j >= 0 && j < n) ... x[j]`, the test bounds only the sum of the parts.
static void bound_whole_address(struct nest *nest, struct access *access) {
  enum { MOST_STEPS = 4 };
  condition_list conditions = slice_conditions(nest, block_of(access->instruction));
  bool is_tested = false;
  EACH (term, access->split.terms) {
    if (term.is_row || !access->address || access->array->is_written)
      return;
    struct slice slice = slice_of(nest, term.value);
    EACH (condition, conditions)
      is_tested |= slice.reads_memory && !term.bounded_by &&
                   (accesses_strided(access) || access->split.terms.count > 1 ||
                    slice_of(nest, condition.value).mask != slice.mask) &&
                   follows_from(nest, condition.value, term.value, MOST_STEPS);
  }
  if (is_tested && nest->probes.count < ENOUGH_GUARDS)
    access->bounded_by =
        1 + add_unless_known(nest,
                             (struct probe){.value = address_word(ir_address(access->instruction)),
                                            .conditions = conditions,
                                            .has_only_bounds = true});
}

bool probes_add_accesses(struct nest *nest) {
  struct map united = {0};
  cold_tests_foresee_subscripts(nest);
  EACH (access, nest->accesses) {
    if (!object_size(access) && !loose_isolate(nest, access))
      return false;
    if (access->array->is_written)
      unite_terms(nest, access, &united);
    bool bounded = bound_split(nest, access, &access->split);
    for (int i = 0; bounded && i < access->subscripts.count; i++)
      bounded = bound_split(nest, access, &access->subscripts.items[i].split);
    if (!bounded && object_size(access) < access->size)
      return accesses_check_chain(nest, access) &&
             refuse(nest, "unbounded-access", access->instruction,
                    "where %s lies depends on values that the loop computes as it goes, so it "
                    "cannot be checked beforehand; compute the subscript from the counters and "
                    "from arrays that the loop does not write",
                    spell_access(nest, access->instruction));
    if (!bounded)
      bound_by_object(nest, access);
    add_guards(nest, access);
    bound_whole_address(nest, access);
  }
  return nest->probes.count <= MAX_PROBES ||
         refuse(nest, "too-large", NULL,
                "it has more than %d computed subscripts and asserts; split it", MAX_PROBES);
}
