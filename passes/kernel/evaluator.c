#include "passes/kernel/evaluator.h"

#include "passes/host/sync_calls.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/maths.h"
#include "passes/support/branches.h"
#include "passes/support/bridge.h"

enum { PAGE_SHIFT = 12 };

static LLVMValueRef new_page_variable(LLVMBuilderRef ir) {
  LLVMBasicBlockRef here = LLVMGetInsertBlock(ir);
  LLVMValueRef page = build_variable(ir, build_word_type(ir), "page");
  build_before(ir, terminator_of(block_of(page)));
  LLVMBuildStore(ir, build_word(ir, -1), page);
  LLVMPositionBuilderAtEnd(ir, here);
  return page;
}

// Gives zero where the address would fault; the nest cannot be making that load.
static LLVMValueRef build_load(struct evaluator *evaluator, LLVMValueRef original) {
  LLVMBuilderRef ir = evaluator->copier.builder;
  LLVMTypeRef type = LLVMTypeOf(original);
  LLVMValueRef pointer =
      LLVMBuildFreeze(ir, copier_value(&evaluator->copier, operand(original, 0)), "");
  LLVMValueRef address = build_to_word(ir, pointer);
  LLVMValueRef first = build_op_constant(ir, LLVMLShr, address, PAGE_SHIFT);
  if (evaluator->on_host)
    sync_touch_value(ir, pointer, type, false);
  bool sure = evaluator->is_sure(evaluator, original);
  if (evaluator->shares_page ? !evaluator->page : !sure)
    evaluator->page = new_page_variable(ir);

  LLVMBasicBlockRef unreadable = NULL, after = NULL;
  if (!sure) {
    int64_t size = ir_size_of(evaluator->nest->module, type);
    LLVMValueRef known = LLVMBuildLoad2(ir, build_word_type(ir), evaluator->page, "");
    LLVMValueRef last = build_op_constant(
        ir, LLVMLShr, build_op_constant(ir, LLVMAdd, address, size - 1), PAGE_SHIFT);
    LLVMValueRef is_new = build_op(ir, LLVMOr, build_compare(ir, LLVMIntNE, first, known),
                                   build_compare(ir, LLVMIntNE, last, known));
    LLVMBasicBlockRef load = build_if(ir, is_new, "ask");
    LLVMValueRef answer = evaluator->readable(evaluator, address, build_word(ir, size));
    unreadable = LLVMGetInsertBlock(ir);
    after = build_block(ir, "loaded");
    LLVMBuildCondBr(ir, LLVMBuildIsNotNull(ir, answer, ""), load, after);
    LLVMPositionBuilderAtEnd(ir, load);
  }
  LLVMValueRef value = LLVMBuildLoad2(ir, type, pointer, "");
  LLVMSetAlignment(value, 1);
  if (!sure || evaluator->shares_page)
    LLVMBuildStore(ir, first, evaluator->page);
  if (sure)
    return value;
  LLVMBasicBlockRef loaded = LLVMGetInsertBlock(ir);
  build_fall_into(ir, after);
  LLVMValueRef phi = LLVMBuildPhi(ir, type, "");
  ir_add_incoming(phi, value, loaded);
  ir_add_incoming(phi, LLVMConstNull(type), unreadable);
  return phi;
}

// Whether the body goes from one block to the next, given that it is in `top`.
static LLVMValueRef build_takes_edge(struct evaluator *evaluator, LLVMBasicBlockRef top,
                                     LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  LLVMBuilderRef ir = evaluator->copier.builder;
  LLVMValueRef taken =
      branches_build_taken(ir, terminator_of(from), to, copier_callback, evaluator);
  if (from == top)
    return taken;
  LLVMValueRef reached = build_truth(ir, false);
  value_list branches = branches_into(evaluator->nest->arena, from);
  EACH (branch, branches)
    reached =
        build_op(ir, LLVMOr, reached, build_takes_edge(evaluator, top, block_of(branch), from));
  return build_op(ir, LLVMAnd, reached, taken);
}

LLVMValueRef evaluator_takes_edge(struct evaluator *evaluator, LLVMValueRef phi, unsigned index) {
  return build_takes_edge(evaluator, flow_dominator(evaluator->nest->flow, block_of(phi)),
                          LLVMGetIncomingBlock(phi, index), block_of(phi));
}

static LLVMValueRef build_phi(struct evaluator *evaluator, LLVMValueRef phi) {
  LLVMValueRef value = copier_value(&evaluator->copier, operand(phi, 0));
  for (unsigned i = 1; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef comes = evaluator_takes_edge(evaluator, phi, i);
    LLVMValueRef other = copier_value(&evaluator->copier, operand(phi, i));
    value = LLVMBuildSelect(evaluator->copier.builder, comes, other, value, "");
  }
  return value;
}

// Dividing by one instead of by zero, and negating instead of dividing by minus one.
static LLVMValueRef build_division(struct evaluator *evaluator, LLVMValueRef division) {
  LLVMBuilderRef ir = evaluator->copier.builder;
  LLVMOpcode opcode = opcode_of(division);
  LLVMValueRef a = copier_value(&evaluator->copier, operand(division, 0));
  LLVMValueRef b = copier_value(&evaluator->copier, operand(division, 1));
  LLVMTypeRef type = LLVMTypeOf(a);
  LLVMValueRef negates = build_compare(ir, LLVMIntEQ, b, LLVMConstAllOnes(type));
  LLVMValueRef unsafe = LLVMBuildIsNull(ir, b, "");
  if (opcode == LLVMSDiv || opcode == LLVMSRem)
    unsafe = build_op(ir, LLVMOr, unsafe, negates);
  LLVMValueRef one = LLVMConstInt(type, 1, false);
  LLVMValueRef result = build_op(ir, opcode, a, LLVMBuildSelect(ir, unsafe, one, b, ""));
  return opcode == LLVMSDiv ? LLVMBuildSelect(ir, negates, LLVMBuildNeg(ir, a, ""), result, "")
                            : result;
}

// The original loop may not get to the call, so it is the kernel that sets errno.
static LLVMValueRef build_library_call(struct evaluator *evaluator, LLVMValueRef call) {
  LLVMBuilderRef ir = evaluator->copier.builder;
  static const char swap[] = STENCIL_PREFIX "swap_errno";
  for (int i = 0; i < LLVMGetNumOperands(call); i++)
    copier_value(&evaluator->copier, operand(call, i));
  LLVMValueRef saved = build_call(ir, swap, build_int_type(ir), VALUES(build_int(ir, 0)));
  LLVMValueRef copy = copier_copy(&evaluator->copier, call);
  map_put(evaluator->nest->arena, &evaluator->codes, call,
          build_call(ir, swap, build_int_type(ir), VALUES(saved)));
  bridge_drop_poison_flags(copy);
  return LLVMBuildFreeze(ir, copy, "");
}

static LLVMValueRef evaluate(struct copier *copier, LLVMValueRef value) {
  struct evaluator *evaluator = (struct evaluator *)copier;
  LLVMValueRef given = evaluator->given(evaluator, value);
  if (given)
    return given;
  if (opcode_of(value) == LLVMLoad || ir_calls(value, CELL_MARKER))
    return build_load(evaluator, value);
  if (opcode_of(value) == LLVMPHI)
    return build_phi(evaluator, value);
  if (is_division(value))
    return build_division(evaluator, value);
  if (ir_calls(value, CODE_MARKER)) {
    copier_value(copier, operand(value, 0));
    return map_get(&evaluator->codes, operand(value, 0));
  }
  if (evaluator->before_arithmetic && errors_may_raise_flags(value))
    evaluator->before_arithmetic(evaluator);
  if (maths_is_call(value) && bridge_touches_memory(value))
    return build_library_call(evaluator, value);
  LLVMValueRef copy = copier_copy(copier, value);
  bridge_drop_poison_flags(copy);
  switch (opcode_of(value)) {
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr:
  case LLVMFPToSI:
  case LLVMFPToUI:
  case LLVMCall:
    return LLVMBuildFreeze(copier->builder, copy, "");
  default:
    return copy;
  }
}

void evaluator_start(struct evaluator *evaluator, struct nest *nest) {
  evaluator->copier =
      (struct copier){.arena = nest->arena, .builder = nest->builder, .find = evaluate};
  evaluator->nest = nest;
  evaluator->page = NULL;
}
