#include "passes/describe/slice.h"

#include "passes/describe/accesses.h"
#include "passes/support/branches.h"
#include "passes/support/bridge.h"

enum { MAX_JOIN_BLOCKS = 24, MAX_RECURSION = 300, MOST_CONDITIONS = 16 };

// Adds the values tested on the ways from `top` to `block`, all of which must be in one iteration.
static bool add_tests(struct nest *nest, LLVMBasicBlockRef top, LLVMBasicBlockRef block,
                      value_list *values, int *budget) {
  struct loop *loop = nest_loop_of(nest, block);
  if (block == top)
    return true;
  if (--*budget < 0 || !loop || block == loop->header)
    return false;
  value_list branches = branches_into(nest->arena, block);
  EACH (branch, branches) {
    if (nest_loop_of(nest, block_of(branch)) != loop ||
        !add_tests(nest, top, block_of(branch), values, budget))
      return false;
    if (LLVMGetNumSuccessors(branch) > 1)
      PUSH(nest->arena, *values,
           opcode_of(branch) == LLVMBr ? LLVMGetCondition(branch) : operand(branch, 0));
  }
  return true;
}

// What an instruction's value follows from. Returns false if that is more than values.
static bool find_sources(struct nest *nest, LLVMValueRef value, value_list *sources) {
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    PUSH(nest->arena, *sources, operand(value, i));
  if (nest_foresees(nest, value))
    return true;
  switch (opcode_of(value)) {
  case LLVMPHI:
    return add_tests(nest, flow_dominator(nest->flow, block_of(value)), block_of(value), sources,
                     &(int){MAX_JOIN_BLOCKS});
  case LLVMLoad:
    return nest_access(nest, value) && accesses_avoids_stores(nest, nest_access(nest, value));
  case LLVMSDiv:
  case LLVMUDiv:
  case LLVMSRem:
  case LLVMURem:
    return is_integer(value);
  default:
    return bridge_is_speculatable(value) && !nest_is_private(nest, value);
  }
}

static struct slice find_slice(struct nest *nest, LLVMValueRef value, int depth) {
  if (nest_is_invariant(nest, value))
    return (struct slice){.inspectable = !nest_is_private(nest, value)};
  struct slice *slice = map_get(&nest->slices, value);
  if (slice)
    return *slice;
  slice = NEW(nest->arena, struct slice);
  struct loop *loop = nest_loop_of(nest, block_of(value));
  value_list sources = {0};
  if (form_is_counter(value)) {
    *slice = (struct slice){.inspectable = loop_has_extent(loop), .mask = 1u << loop->depth};
  } else if (depth < MAX_RECURSION && find_sources(nest, value, &sources)) {
    *slice = (struct slice){true, opcode_of(value) == LLVMLoad, opcode_of(value) == LLVMFCmp, 0};
    EACH (source, sources) {
      struct slice part = find_slice(nest, source, depth + 1);
      slice->inspectable &= part.inspectable;
      slice->reads_memory |= part.reads_memory;
      slice->has_floats |= part.has_floats;
      slice->mask |= part.mask;
    }
  } else {
    *slice = (struct slice){.reads_memory = true, .mask = loop ? (2u << loop->depth) - 1 : 0};
  }
  map_put(nest->arena, &nest->slices, value, slice);
  return *slice;
}

struct slice slice_of(struct nest *nest, LLVMValueRef value) {
  return find_slice(nest, value, 0);
}

value_list slice_sources(struct nest *nest, LLVMValueRef value) {
  value_list sources = {0};
  find_sources(nest, value, &sources);
  return sources;
}

access_list slice_loads(struct nest *nest, LLVMValueRef value) {
  access_list loads = {0};
  value_list values = {0};
  struct map seen = {0};
  PUSH(nest->arena, values, value);
  EACH (next, values) {
    if (map_get(&seen, next) || !slice_of(nest, next).reads_memory)
      continue;
    map_put(nest->arena, &seen, next, next);
    if (opcode_of(next) == LLVMLoad)
      PUSH(nest->arena, loads, nest_access(nest, next));
    find_sources(nest, next, &values);
  }
  return loads;
}

static bool is_truth(LLVMValueRef value, bool truth) {
  return is_small_constant(value) && (constant_of(value) != 0) == truth;
}

static void split(struct nest *nest, condition_list *list, struct condition condition, int depth) {
  LLVMValueRef value = condition.value;
  LLVMOpcode opcode = opcode_of(value);
  int second = 0;
  if (opcode == LLVMXor && is_truth(operand(value, 1), true)) {
    split(nest, list, (struct condition){operand(value, 0), !condition.holds}, depth + 1);
    return;
  }
  if (opcode == (condition.holds ? LLVMAnd : LLVMOr))
    second = 1;
  else if (opcode == LLVMSelect &&
           is_truth(operand(value, condition.holds ? 2 : 1), !condition.holds))
    second = condition.holds ? 1 : 2;
  if (!second || list->count >= MOST_CONDITIONS || depth == MOST_CONDITIONS / 2) {
    PUSH(nest->arena, *list, condition);
    return;
  }
  split(nest, list, (struct condition){operand(value, 0), condition.holds}, depth + 1);
  split(nest, list, (struct condition){operand(value, second), condition.holds}, depth + 1);
}

void slice_split_condition(struct nest *nest, condition_list *list, struct condition condition) {
  split(nest, list, condition, 0);
}

condition_list slice_conditions(struct nest *nest, LLVMBasicBlockRef block) {
  condition_list list = {0};
  const struct loop *inner = nest_loop_of(nest, block);
  for (LLVMBasicBlockRef at = block;
       list.count < MOST_CONDITIONS && (at = flow_dominator(nest->flow, at));) {
    const struct loop *loop = nest_loop_of(nest, at);
    LLVMValueRef branch = terminator_of(at);
    if (!loop || !loop_contains(loop, inner) || !is_conditional_branch(branch) ||
        (at == loop->header && loop->rectangular) ||
        LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1))
      continue;
    for (unsigned side = 0; side < 2; side++)
      if (flow_edge_dominates(nest->flow, at, LLVMGetSuccessor(branch, side), block))
        slice_split_condition(nest, &list, (struct condition){LLVMGetCondition(branch), side == 0});
  }
  return list;
}
