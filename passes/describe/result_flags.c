// A point must tell not only its value of a result, but whether it touched the result at all. The
// flags for that follow the web through the same phis and selects.
#include "passes/describe/result_web.h"
#include "passes/describe/results.h"
#include "passes/describe/serial.h"

static LLVMValueRef build_flags(struct nest *nest, struct result *result, struct map *twins,
                                LLVMValueRef value) {
  LLVMBuilderRef builder = nest->builder;
  LLVMValueRef flags = map_get(twins, value);
  if (flags || !in_web(result, value))
    return flags ? flags : build_int(nest->builder, FLAG_UPDATED);
  if (result->kind == RESULT_LOGICAL && (is_update(result, value) || is_truth_test(value))) {
    flags = build_int(nest->builder, FLAG_UPDATED);
  } else if (is_update(result, value)) {
    int kept = in_web(result, operand(value, 1)) ? 1 : 2;
    LLVMValueRef old = build_flags(nest, result, twins, operand(value, kept));
    LLVMValueRef taken = operand(value, 3 - kept);
    build_before(builder, value);
    flags = build_op(builder, LLVMOr, old,
                     LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, taken, taken, ""),
                                     build_int(nest->builder, FLAG_UPDATED | FLAG_RESTARTED),
                                     build_int(nest->builder, FLAG_UPDATED), ""));
  } else if (opcode_of(value) == LLVMPHI) {
    build_before(builder, value);
    flags = LLVMBuildPhi(builder, build_int_type(builder), "flags");
    map_put(nest->arena, twins, value, flags);
    for (unsigned i = 0; i < LLVMCountIncoming(value); i++) {
      LLVMBasicBlockRef from = LLVMGetIncomingBlock(value, i);
      ir_add_incoming(flags,
                      from == nest_root(nest)->preheader
                          ? build_int(nest->builder, 0)
                          : build_flags(nest, result, twins, operand(value, i)),
                      from);
    }
  } else if (opcode_of(value) == LLVMSelect) {
    LLVMValueRef yes = build_flags(nest, result, twins, operand(value, 1));
    LLVMValueRef no = build_flags(nest, result, twins, operand(value, 2));
    build_before(builder, value);
    flags = LLVMBuildSelect(builder, operand(value, 0), yes, no, "");
  } else {
    flags = build_flags(nest, result, twins, operand(value, 0));
  }
  map_put(nest->arena, twins, value, flags);
  return flags;
}

// What the last point is sure to assign it, or null.
static LLVMValueRef always_assigned(const struct nest *nest, const struct result *result) {
  LLVMValueRef value = ir_incoming(result->phi, nest_root(nest)->latch);
  for (int steps = 0; in_web(result, value); steps++) {
    const struct loop *loop = nest_loop_of(nest, block_of(value));
    if (opcode_of(value) != LLVMPHI || value == result->phi || steps > 2 * STENCIL_MAX_DEPTH)
      return NULL;
    if (LLVMCountIncoming(value) == 1)
      value = operand(value, 0);
    else if (block_of(value) == loop->header && loop->depth < nest->band)
      value = ir_incoming(value, loop->latch);
    else
      return NULL;
  }
  return value;
}

// What the kernels need not compute, so that the launch can be queued: the last value of an inner
// loop's counter, for one.
static void settle_invariants(struct nest *nest) {
  int count = 0;
  EACH (result, nest->results) {
    LLVMValueRef value =
        result->kind == RESULT_LAST && !result->leader ? always_assigned(nest, result) : NULL;
    if (value && nest_is_invariant(nest, value))
      PUSH(nest->arena, nest->settled, {result->phi, value});
    else
      nest->results.items[count++] = result;
  }
  nest->results.count = count;
}

static void add_failure_result(struct nest *nest) {
  EACH (marker, nest->asserts) {
    if (map_get(&nest->checked_asserts, marker))
      continue;
    struct result *result = NEW(nest->arena, struct result);
    LLVMValueRef none = build_int(nest->builder, 0);
    *result = (struct result){.kind = RESULT_FAILURE,
                              .type = LLVMTypeOf(none),
                              .identity = none,
                              .intrinsic = "llvm.umax"};
    PUSH(nest->arena, nest->results, result);
    return;
  }
}

void results_finish(struct nest *nest) {
  settle_invariants(nest);
  add_failure_result(nest);
  EACH (result, nest->results)
    if (result->kind == RESULT_SERIAL)
      serial_add_terms(nest, result);
  build_before(nest->builder, terminator_of(nest_root(nest)->preheader));
  EACH (result, nest->results) {
    bool is_float = LLVMGetTypeKind(result->type) != LLVMIntegerTypeKind;
    bool sometimes = result->kind == RESULT_LAST && !always_assigned(nest, result);
    if (sometimes || result->kind == RESULT_LOGICAL ||
        (result->kind == RESULT_COMPARE && is_float && (result->predicate & UNORDERED)))
      result->flags_phi = build_flags(nest, result, &(struct map){0}, result->phi);
    result->ordered |=
        result->kind == RESULT_LAST ? sometimes : is_float && !result_is_serial(result);
    result->word = nest->state_words;
    nest->state_words += build_words_for(nest->builder, result->type);
    result->flags_word =
        result->flags_phi || result->kind == RESULT_LAST ? nest->state_words++ : STENCIL_NONE;
  }
}
