// A load after its point's own store gives the stored value. One before it gives what memory held
// at the launch, because the runtime checks that no other iteration of a parallel loop writes
// there. Either way, it must also check that the point's other stores go elsewhere.
#include "passes/describe/cold_tests.h"

#include "passes/describe/accesses.h"
#include "passes/describe/slice.h"
#include "passes/normalise/cold_paths.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/maths.h"

// What the values need within an iteration.
static value_list find_needs(struct nest *nest, value_list values) {
  value_list found = {0};
  struct map seen = {0};
  EACH (value, values) {
    if (nest_is_invariant(nest, value) || map_get(&seen, value))
      continue;
    map_put(nest->arena, &seen, value, value);
    PUSH(nest->arena, found, value);
    const struct loop *loop = nest_loop_of(nest, block_of(value));
    if (!loop || (LLVMIsAPHINode(value) && block_of(value) == loop->header))
      continue;
    value_list sources = slice_sources(nest, value);
    EACH (source, sources)
      PUSH(nest->arena, values, source);
  }
  return found;
}

// Of the test and its guards.
static value_list find_sources(struct nest *nest, LLVMValueRef marker) {
  value_list values = {0};
  condition_list guards = slice_conditions(nest, block_of(marker));
  PUSH(nest->arena, values, operand(marker, 0));
  EACH (guard, guards)
    PUSH(nest->arena, values, guard.value);
  return find_needs(nest, values);
}

static access_list find_loads(struct nest *nest, value_list sources) {
  access_list loads = {0};
  EACH (source, sources)
    if (nest_access(nest, source) && nest_access(nest, source)->array->is_written)
      PUSH(nest->arena, loads, nest_access(nest, source));
  return loads;
}

static bool precedes(const struct nest *nest, const struct access *a, const struct access *b) {
  return flow_precedes(nest->flow, a->instruction, b->instruction);
}

// The last store to the load's place that is sure to come before it; or else any, or null.
static struct access *find_own_store(const struct nest *nest, const struct access *load) {
  struct access *own = NULL;
  EACH (store, nest->accesses)
    if (store->is_write && store->address == load->address && store->type == load->type &&
        store->loop == load->loop &&
        (!own || (precedes(nest, store, load) &&
                  (!precedes(nest, own, load) || precedes(nest, own, store)))))
      own = store;
  return own;
}

// Has the runtime check that what is stored before the load, and since `own` if that comes first,
// misses `own`. Returns false if that cannot be.
static bool keep_others_away(struct nest *nest, const struct access *load, struct access *own) {
  access_list others = {0};
  bool is_after = precedes(nest, own, load);
  EACH (store, nest->accesses) {
    if (!store->is_write || precedes(nest, load, store) || accesses_are_apart(nest, store, load) ||
        (is_after && (store == own || precedes(nest, store, own))))
      continue;
    if (store->address == load->address ||
        !(is_after || own->always || block_of(own->instruction) == block_of(load->instruction)))
      return false;
    PUSH(nest->arena, others, store);
  }
  EACH (store, others)
    store->distinct = own->distinct = true;
  return true;
}

// Returns whether it has removed the load.
static bool foresee_load(struct nest *nest, struct access *load) {
  struct access *own = find_own_store(nest, load);
  load->frozen |= !own;
  if (own && !keep_others_away(nest, load, own))
    return false;
  if (!own || !precedes(nest, own, load)) {
    map_put(nest->arena, &nest->foreseen, load->instruction, load);
    return false;
  }
  EACH (subscript, load->subscripts)
    PUSH(nest->arena, own->subscripts, subscript);
  LLVMReplaceAllUsesWith(load->instruction, operand(own->instruction, 0));
  accesses_remove(nest, load);
  nest->forms.known = (struct map){0};
  return true;
}

// The forms of the addresses would go on naming a load that was removed.
static bool is_in_address(const struct nest *nest, const struct access *load) {
  EACH (access, nest->accesses) {
    EACH (term, access->split.terms)
      if (term.value == load->instruction)
        return true;
    EACH (subscript, access->subscripts)
      EACH (term, subscript.split.terms)
        if (term.value == load->instruction)
          return true;
  }
  return false;
}

// It is then made twice, which no subscript is worth.
static void foresee_call(struct nest *nest, LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (is_pointer(operand(call, (int)i)))
      return;
  map_put(nest->arena, &nest->foreseen, call, call);
}

// Whether it is `count++ < 10`, or the like.
static bool tests_tally(struct nest *nest, LLVMValueRef test) {
  if (opcode_of(test) != LLVMICmp || !nest_is_invariant(nest, operand(test, 1)))
    return false;
  LLVMValueRef tally = operand(test, 0);
  if (opcode_of(tally) == LLVMAdd && is_small_constant(operand(tally, 1)))
    tally = operand(tally, 0);
  const struct loop *loop = LLVMIsAPHINode(tally) ? nest_loop_of(nest, block_of(tally)) : NULL;
  return loop && block_of(tally) == loop->header && tally != loop->counter;
}

// A report that is made only the first few times is taken to be made each time.
static void ignore_limit(struct nest *nest, LLVMValueRef marker) {
  condition_list parts = {0};
  slice_split_condition(nest, &parts, (struct condition){operand(marker, 0), false});
  if (parts.count + slice_conditions(nest, block_of(marker)).count < 2)
    return;
  EACH (part, parts) {
    LLVMValueRef at = tests_tally(nest, part.value) ? part.value : NULL;
    while (at && at != marker && !LLVMIsAPHINode(at))
      at = ir_only_user(at);
    if (at == marker)
      ir_replace(part.value, build_truth(nest->builder, part.holds));
  }
}

void cold_tests_find(struct nest *nest) {
  EACH (marker, nest->asserts)
    if (ir_tag(marker, COLD_TAG) == COLD_PRINTS || ir_tag(marker, COLD_TAG) == COLD_LISTS)
      ignore_limit(nest, marker);
  EACH (marker, nest->asserts)
    for (bool changed = cold_paths_is_marker(marker); changed;) {
      changed = false;
      access_list loads = find_loads(nest, find_sources(nest, marker));
      EACH (load, loads)
        if (!is_pointer(load->instruction) && !is_in_address(nest, load))
          changed |= foresee_load(nest, load);
    }
  EACH (marker, nest->asserts) {
    value_list sources =
        cold_paths_is_marker(marker) ? find_sources(nest, marker) : (value_list){0};
    EACH (call, sources)
      if (maths_is_call(call))
        foresee_call(nest, call);
  }
}

static bool is_safe_from_other_points(const struct access *load) {
  for (const struct loop *loop = load->loop; loop; loop = loop->parent)
    if (load->array->private_index != STENCIL_NONE || !(loop->parallel || load->frozen))
      return false;
  return true;
}

bool cold_tests_hold(struct nest *nest, LLVMValueRef marker) {
  access_list loads = find_loads(nest, find_sources(nest, marker));
  EACH (load, loads)
    if (nest_foresees(nest, load->instruction) && !is_safe_from_other_points(load))
      return false;
  return true;
}

static bool has_first_value(struct nest *nest, const struct access *load) {
  const struct access *own = find_own_store(nest, load);
  return !is_pointer(load->instruction) && !accesses_is_computed(load) &&
         load->array->private_index == STENCIL_NONE &&
         (own ? precedes(nest, load, own) && is_safe_from_other_points(load)
              : accesses_avoids_stores(nest, load));
}

void cold_tests_foresee_subscripts(struct nest *nest) {
  value_list subscripts = {0};
  EACH (access, nest->accesses)
    EACH (term, access->split.terms)
      if (!slice_of(nest, term.value).inspectable && !access->array->object_size &&
          !accesses_has_short_range(nest, term.value))
        PUSH(nest->arena, subscripts, term.value);
  access_list loads = find_loads(nest, find_needs(nest, subscripts));
  EACH (load, loads)
    if (!has_first_value(nest, load))
      return;
  EACH (load, loads)
    foresee_load(nest, load);
  nest->slices = loads.count ? (struct map){0} : nest->slices;
}

static bool is_stored_or_carried(struct nest *nest, LLVMValueRef value) {
  value_list values = {0};
  struct map seen = {0};
  PUSH(nest->arena, values, value);
  EACH (next, values)
    EACH_USER (user, next) {
      const struct loop *loop = nest_loop_of(nest, block_of(user));
      if (opcode_of(user) == LLVMStore ||
          (LLVMIsAPHINode(user) && loop && block_of(user) == loop->header))
        return true;
      if (!map_get(&seen, user))
        PUSH(nest->arena, values, user);
      map_put(nest->arena, &seen, user, user);
    }
  return false;
}

// Whether a comparison raises one is up to the instruction that clang chooses.
bool cold_tests_raise_flags(struct nest *nest, LLVMValueRef marker) {
  value_list sources = find_sources(nest, marker);
  EACH (source, sources)
    if (opcode_of(source) != LLVMLoad && opcode_of(source) != LLVMPHI &&
        opcode_of(source) != LLVMFCmp && !ir_calls(source, "llvm.fabs") &&
        !ir_calls(source, "llvm.is.fpclass") && errors_may_raise_flags(source) &&
        !is_stored_or_carried(nest, source))
      return true;
  return false;
}
