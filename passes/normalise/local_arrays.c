#include "passes/normalise/local_arrays.h"

#include "passes/support/bridge.h"
#include "passes/support/unroll.h"

enum { MOST_CHOICES = 600, MOST_ADOPTED_BYTES = 4096 };

// `element` is null if they may have any types.
static bool find_accesses(struct arena *arena, LLVMValueRef pointer, LLVMTypeRef element,
                          value_list *accesses) {
  EACH_USER (user, pointer) {
    if (opcode_of(user) == LLVMGetElementPtr) {
      if (!is_pointer(user) || !find_accesses(arena, user, element, accesses))
        return false;
    } else if (is_access(user)) {
      if (ir_address(user) != pointer || (element && ir_accessed_type(user) != element) ||
          (opcode_of(user) == LLVMStore && operand(user, 0) == pointer) || LLVMGetVolatile(user) ||
          LLVMGetOrdering(user) != LLVMAtomicOrderingNotAtomic)
        return false;
      PUSH(arena, *accesses, user);
    } else if (!ir_calls(user, "llvm.lifetime")) {
      return false;
    }
  }
  return true;
}

static LLVMValueRef build_offset(LLVMBuilderRef ir, LLVMValueRef pointer) {
  if (opcode_of(pointer) != LLVMGetElementPtr)
    return build_word(ir, 0);
  LLVMValueRef earlier = build_offset(ir, operand(pointer, 0));
  return build_op(ir, LLVMAdd, earlier, bridge_build_offset(ir, pointer));
}

static void expand(struct nest *nest, LLVMValueRef access, LLVMValueRef array, int count) {
  LLVMBuilderRef ir = nest->builder;
  LLVMTypeRef type = ir_accessed_type(access);
  build_before(ir, access);
  LLVMValueRef offset = build_offset(ir, ir_address(access)), chosen = NULL;
  for (int i = 0; i < count; i++) {
    LLVMValueRef pointer = build_element(ir, type, array, build_word(ir, i));
    LLVMValueRef old = LLVMBuildLoad2(ir, type, pointer, "");
    LLVMValueRef is_here =
        build_compare(ir, LLVMIntEQ, offset, build_word(ir, i * ir_size_of(nest->module, type)));
    if (opcode_of(access) == LLVMStore)
      LLVMBuildStore(ir, LLVMBuildSelect(ir, is_here, operand(access, 0), old, ""), pointer);
    else
      chosen = chosen ? LLVMBuildSelect(ir, is_here, old, chosen, "") : old;
  }
  if (chosen)
    LLVMReplaceAllUsesWith(access, chosen);
  LLVMInstructionEraseFromParent(access);
}

static bool fix_array(struct nest *nest, const struct flow *flow, LLVMValueRef array) {
  LLVMTypeRef type = LLVMGetAllocatedType(array), element = LLVMGetElementType(type);
  value_list accesses = {0}, computed = {0};
  if (!find_accesses(nest->arena, array, element, &accesses))
    return false;
  int64_t size = ir_size_of(nest->module, element), offset;
  EACH (access, accesses) {
    if (flow_loop_of(flow, block_of(access)) != flow_loop_of(flow, block_of(accesses.items[0])) ||
        LLVMGetAlignment(access) < size || size & (size - 1))
      return false;
    if (bridge_strip_offsets(ir_address(access), nest->module, &offset) != array)
      PUSH(nest->arena, computed, access);
  }
  int count = (int)LLVMGetArrayLength2(type);
  if (!count || computed.count * count > MOST_CHOICES || LLVMGetAlignment(array) < size)
    return false;
  EACH (access, computed)
    expand(nest, access, array, count);
  return computed.count;
}

static bool is_short_array(LLVMValueRef value) {
  if (opcode_of(value) != LLVMAlloca || !is_small_constant(operand(value, 0)) ||
      constant_of(operand(value, 0)) != 1)
    return false;
  LLVMTypeRef type = LLVMGetAllocatedType(value);
  if (LLVMGetTypeKind(type) != LLVMArrayTypeKind || LLVMGetArrayLength2(type) > SHORT_ARRAY)
    return false;
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMGetElementType(type));
  return kind == LLVMIntegerTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

// The marker at which a short array's life starts, or null for any other value.
static LLVMValueRef start_of(LLVMValueRef array) {
  if (is_short_array(array))
    EACH_USER (user, array)
      if (ir_calls(user, "llvm.lifetime.start"))
        return user;
  return NULL;
}

void local_arrays_clear(struct nest *nest) {
  value_list instructions = ir_instructions(nest->arena, nest->body);
  EACH (array, instructions) {
    if (!start_of(array))
      continue;
    LLVMTypeRef type = LLVMGetAllocatedType(array), element = LLVMGetElementType(type);
    build_before(nest->builder, LLVMGetNextInstruction(start_of(array)));
    for (int64_t i = 0; i < (int64_t)LLVMGetArrayLength2(type); i++)
      LLVMBuildStore(nest->builder, LLVMConstNull(element),
                     build_element(nest->builder, element, array, build_word(nest->builder, i)));
  }
}

void local_arrays_forget_values(LLVMBuilderRef builder, LLVMValueRef function) {
  enum { MOST_BYTES = 256 };
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (start, block) {
      LLVMValueRef variable =
          ir_calls(start, "llvm.lifetime.start") ? lifetime_variable(start) : start;
      if (variable == start || opcode_of(variable) != LLVMAlloca)
        continue;
      LLVMTypeRef type = LLVMGetAllocatedType(variable);
      LLVMValueRef next = LLVMGetNextInstruction(start);
      if (LLVMGetTypeKind(type) == LLVMArrayTypeKind ||
          ir_size_of(LLVMGetGlobalParent(function), type) > MOST_BYTES ||
          (opcode_of(next) == LLVMStore && operand(next, 1) == variable))
        continue;
      build_before(builder, next);
      LLVMSetAlignment(LLVMBuildStore(builder, LLVMGetUndef(type), variable), 1);
    }
}

bool local_arrays_fix_subscripts(struct nest *nest) {
  value_list instructions = ir_instructions(nest->arena, nest->body), arrays = {0};
  EACH (value, instructions)
    if (start_of(value))
      PUSH(nest->arena, arrays, value);
  if (!arrays.count)
    return false;
  struct flow *flow = flow_analyse(nest->body);
  bool changed = false;
  EACH (array, arrays)
    changed |= fix_array(nest, flow, array);
  flow_free(flow);
  return changed;
}

// Its offset in the array, or else -1.
static int64_t fixed_store(const struct nest *nest, LLVMValueRef access, LLVMValueRef array) {
  int64_t offset;
  return opcode_of(access) == LLVMStore &&
                 bridge_strip_offsets(ir_address(access), nest->module, &offset) == array &&
                 offset >= 0
             ? offset
             : -1;
}

// The first of some stores that fill the array before anything reads it, all in one iteration of a
// loop; or null.
static LLVMValueRef find_filling(struct nest *nest, const struct flow *flow, LLVMValueRef array,
                                 int64_t size, value_list accesses) {
  value_list others = {0};
  EACH (access, accesses)
    if (fixed_store(nest, access, array) < 0)
      PUSH(nest->arena, others, access);
  bool *filled = NEW_ARRAY(nest->arena, bool, size);
  LLVMValueRef first = NULL;
  EACH (store, accesses) {
    int64_t offset = fixed_store(nest, store, array);
    int64_t bytes = ir_size_of(nest->module, ir_accessed_type(store));
    bool precedes = offset >= 0 && offset <= size - bytes && others.count;
    EACH (other, others)
      precedes = precedes && flow_precedes(flow, store, other);
    if (!precedes)
      continue;
    memset(filled + offset, true, (size_t)bytes);
    first = !first || flow_precedes(flow, store, first) ? store : first;
  }
  struct flow_loop *loop = first ? flow_loop_of(flow, block_of(first)) : NULL;
  EACH (access, accesses)
    if (!loop || !flow_contains(loop, block_of(access)) ||
        (access != first && !flow_precedes(flow, first, access)))
      return NULL;
  return memchr(filled, false, (size_t)size) ? NULL : first;
}

int local_arrays_adopt(struct nest *nest) {
  LLVMBuilderRef ir = nest->builder;
  int count = 0;
  EACH (input, nest->inputs) {
    LLVMValueRef array = LLVMGetParam(nest->body, input_at);
    value_list accesses = {0};
    if (!input.dead_after || !input.object_size || input.object_size > MOST_ADOPTED_BYTES ||
        !find_accesses(nest->arena, array, NULL, &accesses) || !accesses.count)
      continue;
    struct flow *flow = flow_analyse(nest->body);
    LLVMValueRef first = find_filling(nest, flow, array, input.object_size, accesses);
    flow_free(flow);
    if (!first)
      continue;
    LLVMValueRef own = bridge_clone(input.value);
    build_before(ir, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(nest->body)));
    LLVMInsertIntoBuilder(ir, own);
    bridge_drop_metadata(own);
    LLVMReplaceAllUsesWith(array, own);
    build_before(ir, first);
    build_lifetime_start(ir, own);
    count++;
  }
  return count;
}
