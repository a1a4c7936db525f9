#include "passes/describe/relaxation.h"

#include "passes/describe/accesses.h"
#include "passes/describe/slice.h"

enum { MOST_VALUES = 100 };

// As slice_loads, but through the array that the nest writes. Fails unless an inspector can follow.
static bool add_loads(struct nest *nest, LLVMValueRef value, struct probe *probe, int *budget) {
  if (slice_of(nest, value).inspectable) {
    access_list loads = slice_loads(nest, value);
    EACH (load, loads)
      PUSH(nest->arena, probe->loads, load);
    return true;
  }
  if (--*budget < 0 || nest_is_invariant(nest, value) || form_is_counter(value))
    return false;
  if (nest_access(nest, value)) {
    PUSH(nest->arena, probe->loads, nest_access(nest, value));
    return slice_of(nest, operand(value, 0)).inspectable &&
           add_loads(nest, operand(value, 0), probe, budget);
  }
  value_list sources = {0};
  bool follows = slice_find_sources(nest, value, &sources);
  EACH (source, sources)
    follows = follows && add_loads(nest, source, probe, budget);
  return follows;
}

// Whether the old value is compared, or is an operand of an operation that may give it back.
static bool may_be_kept(LLVMValueRef old) {
  EACH_USER (user, old) {
    LLVMOpcode opcode = opcode_of(user);
    if (opcode == LLVMICmp || opcode == LLVMFCmp || opcode == LLVMOr || opcode == LLVMAnd ||
        opcode == LLVMSelect || opcode == LLVMCall ||
        ((opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc) && may_be_kept(user)))
      return true;
  }
  return false;
}

// The load of the stored element, if the array is also read along a row or a column; or null.
static LLVMValueRef find_old_value(struct nest *nest, const struct access *store) {
  LLVMValueRef old = NULL;
  bool reads_line = false;
  EACH (load, nest->accesses) {
    if (load->is_write || load->array != store->array)
      continue;
    reads_line |= accesses_mask(nest, load) != accesses_mask(nest, store);
    if (load->address == store->address && load->type == store->type &&
        flow_precedes(nest->flow, load->instruction, store->instruction) &&
        may_be_kept(load->instruction))
      old = load->instruction;
  }
  return reads_line ? old : NULL;
}

static void add_condition(struct nest *nest, struct probe *probe, struct condition condition) {
  int known = probe->loads.count;
  if (add_loads(nest, condition.value, probe, &(int){MOST_VALUES}))
    PUSH(nest->arena, probe->conditions, condition);
  else
    probe->loads.count = known;
}

void relaxation_find(struct nest *nest) {
  LLVMBuilderRef ir = nest->builder;
  struct access *store = accesses_only_store(nest);
  if (!store || !store->address || store->loop->depth == 0 || nest->wavefront ||
      nest->private_count || accesses_is_computed(store))
    return;
  LLVMValueRef old = find_old_value(nest, store);
  if (!old)
    return;
  struct probe probe = {.mask = (2u << store->loop->depth) - 1};
  PUSH(nest->arena, probe.loads, store);
  condition_list guards = slice_conditions(nest, block_of(store->instruction));
  EACH (guard, guards)
    add_condition(nest, &probe, guard);
  LLVMTypeKind kind = LLVMGetTypeKind(store->type);
  if (kind == LLVMIntegerTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind) {
    LLVMTypeRef bits = kind == LLVMIntegerTypeKind
                           ? store->type
                           : LLVMIntTypeInContext(build_context(ir), 8 * (unsigned)store->size);
    build_before(ir, store->instruction);
    old = LLVMBuildBitCast(ir, old, bits, "");
    LLVMValueRef stored = LLVMBuildBitCast(ir, operand(store->instruction, 0), bits, "");
    add_condition(nest, &probe,
                  (struct condition){build_compare(ir, LLVMIntNE, old, stored), true});
  }
  PUSH(nest->arena, nest->probes, probe);
  nest->relaxes = true;
}
