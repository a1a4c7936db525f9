#include "passes/kernel/result_state.h"

struct partial *result_state_new(const struct nest *nest) {
  return NEW_ARRAY(nest->arena, struct partial, nest->results.count);
}

struct partial *result_state_identity(const struct nest *nest) {
  struct partial *state = result_state_new(nest);
  EACH (result, nest->results)
    state[result_at] = (struct partial){
        result->identity, result->flags_word == STENCIL_NONE ? NULL : build_int(nest->builder, 0)};
  return state;
}

static LLVMValueRef is_set(LLVMBuilderRef builder, LLVMValueRef value) {
  return build_compare(builder, LLVMIntNE, value, LLVMConstNull(LLVMTypeOf(value)));
}

static LLVMValueRef replaces(LLVMBuilderRef builder, const struct result *result,
                             struct partial earlier, struct partial later) {
  if (LLVMGetTypeKind(result->type) == LLVMIntegerTypeKind)
    return build_compare(builder, result->predicate, later.value, earlier.value);
  LLVMValueRef wins = LLVMBuildFCmp(builder, result->predicate, later.value, earlier.value, "");
  if (!later.flags)
    return wins;
  LLVMValueRef updated = is_set(builder, later.flags);
  LLVMValueRef restarted =
      build_compare(builder, LLVMIntNE, later.flags,
                    LLVMBuildZExt(builder, updated, LLVMTypeOf(later.flags), ""));
  return build_op(builder, LLVMOr, restarted, build_op(builder, LLVMAnd, updated, wins));
}

static LLVMValueRef combine_values(const struct nest *nest, int index,
                                   const struct partial *earlier, const struct partial *later) {
  LLVMBuilderRef builder = nest->builder;
  const struct result *result = nest->results.items[index];
  struct partial a = earlier[index], b = later[index];
  switch (result->kind) {
  case RESULT_LAST: {
    LLVMValueRef takes = is_set(builder, b.flags);
    EACH (leader, nest->results)
      if (leader == result->leader)
        takes = build_op(builder, LLVMAnd, takes,
                         replaces(builder, leader, earlier[leader_at], later[leader_at]));
    return LLVMBuildSelect(builder, takes, b.value, a.value, "");
  }
  case RESULT_SERIAL:
  case RESULT_TERM:
    return a.value;
  case RESULT_COMPARE:
    return LLVMBuildSelect(builder, replaces(builder, result, a, b), b.value, a.value, "");
  case RESULT_LOGICAL: {
    LLVMValueRef truth =
        build_op(builder, result->opcode, is_set(builder, a.value), is_set(builder, b.value));
    return LLVMBuildSelect(builder, is_set(builder, b.flags),
                           LLVMBuildZExt(builder, truth, LLVMTypeOf(a.value), ""), a.value, "");
  }
  default:
    return result->intrinsic ? build_intrinsic(builder, result->intrinsic, VALUES(a.value, b.value))
                             : build_op(builder, result->opcode, a.value, b.value);
  }
}

struct partial *result_state_combine(const struct nest *nest, const struct partial *earlier,
                                     const struct partial *later) {
  struct partial *state = result_state_new(nest);
  for (int i = 0; i < nest->results.count; i++) {
    if (!later[i].value)
      continue;
    state[i].value = combine_values(nest, i, earlier, later);
    if (later[i].flags)
      state[i].flags = build_op(nest->builder, LLVMOr, earlier[i].flags, later[i].flags);
  }
  return state;
}

struct partial *result_state_load(const struct nest *nest, LLVMValueRef words, int first) {
  struct partial *state = result_state_new(nest);
  EACH (result, nest->results) {
    state[result_at].value =
        build_load_value(nest->builder, result->type, words, first + result->word);
    if (result->flags_word != STENCIL_NONE)
      state[result_at].flags = build_load_value(nest->builder, build_int_type(nest->builder), words,
                                                first + result->flags_word);
  }
  return state;
}

void result_state_store(const struct nest *nest, const struct partial *state, LLVMValueRef words,
                        int first) {
  EACH (result, nest->results) {
    if (state[result_at].value)
      build_store_value(nest->builder, state[result_at].value, words, first + result->word);
    if (state[result_at].flags)
      build_store_value(nest->builder, state[result_at].flags, words, first + result->flags_word);
  }
}
