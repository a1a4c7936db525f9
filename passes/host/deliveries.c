#include "passes/host/deliveries.h"

#include "passes/describe/growth.h"
#include "passes/host/late_tests.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/maths.h"
#include "passes/normalise/trust.h"

static bool is_root(LLVMValueRef call) {
  return opcode_of(call) == LLVMCall && maths_is_known(call) &&
         (!strcmp(ir_callee_name(call), "sqrt") || !strcmp(ir_callee_name(call), "sqrtf"));
}

int deliveries_scaled_operand(LLVMValueRef instruction, LLVMValueRef number) {
  LLVMOpcode opcode = opcode_of(instruction);
  if (opcode == LLVMFMul || opcode == LLVMFDiv) {
    int place = operand(instruction, 1) == number;
    return operand(instruction, !place) == number || (place && opcode == LLVMFDiv) ? STENCIL_NONE
                                                                                   : place;
  }
  return opcode == LLVMFPExt || opcode == LLVMFPTrunc || is_root(instruction) ||
                 ir_calls(instruction, "llvm.sqrt") || ir_calls(instruction, "llvm.fabs")
             ? 0
             : STENCIL_NONE;
}

int deliveries_late_operand(const struct delivery *delivery, LLVMValueRef instruction,
                            LLVMValueRef number) {
  return delivery->shows_error && is_root(instruction)
             ? STENCIL_NONE
             : deliveries_scaled_operand(instruction, number);
}

bool deliveries_may_be_variable(LLVMValueRef address) {
  return opcode_of(address) != LLVMGetElementPtr ||
         LLVMIsAConstant(operand(address, LLVMGetNumOperands(address) - 1));
}

bool deliveries_is_passed_on(LLVMValueRef user, LLVMValueRef number) {
  return opcode_of(user) == LLVMStore && operand(user, 0) == number && is_real(number) &&
         !LLVMGetVolatile(user) && LLVMGetOrdering(user) == LLVMAtomicOrderingNotAtomic;
}

static struct result *result_of(const struct nest *nest, LLVMValueRef value) {
  while (LLVMIsAPHINode(value) && LLVMCountIncoming(value) == 1)
    value = operand(value, 0);
  EACH (result, nest->results)
    if (result->phi == value)
      return result;
  return NULL;
}

// Of a value after the loop.
static bool uses_result(const struct nest *nest, LLVMValueRef value) {
  if (result_of(nest, value))
    return true;
  if (nest_is_invariant(nest, value) ||
      (LLVMIsAPHINode(value) && block_of(value) == nest_root(nest)->header))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (uses_result(nest, operand(value, i)))
      return true;
  return false;
}

// Whether the host reads it after each launch. Notes the functions that it goes through otherwise.
static bool is_always_read(struct nest *nest, const struct flow *flow, LLVMValueRef value,
                           struct delivery *delivery) {
  struct flow_loop *loop = flow_loop_of(flow, nest->host_exit);
  EACH_USER (user, value) {
    LLVMBasicBlockRef block = block_of(user);
    if (deliveries_late_operand(delivery, user, value) != STENCIL_NONE) {
      trust_note(nest, user);
      if (is_always_read(nest, flow, user, delivery))
        return true;
    } else if (deliveries_is_passed_on(user, value) &&
               deliveries_may_be_variable(ir_address(user))) {
      delivery->is_stored = true;
    } else if (opcode_of(user) != LLVMPHI && opcode_of(user) != LLVMSelect &&
               !(opcode_of(user) == LLVMRet && nest->may_return_late) &&
               !(delivery->growth && late_tests_orders(user)) &&
               (block == nest->host_exit || (!loop && opcode_of(user) == LLVMRet) ||
                (loop && flow_latch(loop) && flow_dominates(flow, block, flow_latch(loop))))) {
      return true;
    }
  }
  return false;
}

static bool add_deliveries(struct nest *nest) {
  for (int i = 0; i < flow_block_count(nest->flow); i++)
    EACH_INSTRUCTION (marker, flow_block(nest->flow, i)) {
      bool is_output = ir_calls(marker, OUTPUT_MARKER);
      if (!is_output && !ir_calls(marker, WRITE_BACK_MARKER))
        continue;
      struct result *result = result_of(nest, operand(marker, 1));
      if (result ? ir_size_of(nest->module, result->type) > SLOT_WORDS * (int64_t)sizeof(int64_t)
                 : uses_result(nest, operand(marker, 1)))
        return false;
      if (result)
        PUSH(nest->arena, nest->deliveries,
             {result, marker, is_output ? (int)constant_of(operand(marker, 0)) : STENCIL_NONE,
              growth_of(result), false,
              errors_file_reads_errno(nest) && growth_may_be_negative(nest, result)});
    }
  return nest->deliveries.count <= STENCIL_MAX_DELIVERIES;
}

static bool is_called_near_region(LLVMValueRef function) {
  EACH_USER (call, function)
    if (ir_callee(call) == function && block_of(call) &&
        region_is_in(LLVMGetBasicBlockParent(block_of(call))))
      return true;
  return false;
}

// Its caller may take one.
static void trust_roots(struct nest *nest) {
  static const char *const names[] = {"sqrt", "sqrtf"};
  for (int i = 0; i < 2; i++) {
    LLVMValueRef function = LLVMGetNamedFunction(nest->module, names[i]);
    if (function)
      EACH_USER (call, function)
        if (is_root(call))
          trust_note(nest, call);
  }
}

// A variable of the program's may be reset by a loop that another file has.
static bool may_gain(struct nest *nest) {
  struct flow *flow = flow_analyse(nest->host);
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(nest->host)));
  nest->may_return_late = (nest->repeats || is_called_near_region(nest->host)) &&
                          !flow_loop_of(flow, nest->host_exit) &&
                          (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind);
  if (nest->may_return_late)
    trust_roots(nest);
  bool gains = true;
  for (struct delivery *at = nest->deliveries.items;
       at < nest->deliveries.items + nest->deliveries.count; at++)
    gains &= at->output == STENCIL_NONE
                 ? nest->repeats || ir_tag(at->marker, SURE_TAG) < 0
                 : !is_always_read(nest, flow, nest->outputs.items[at->output], at) &&
                       (nest->repeats || nest->may_return_late || at->is_stored);
  flow_free(flow);
  return gains && (nest->repeats || nest->deliveries.count);
}

// A result that is never computed raises no flag.
void deliveries_find(struct nest *nest) {
  if (!nest->state_words || nest->private_count || nest->is_long || errors_or_flags_are_read(nest))
    return;
  EACH (result, nest->results)
    if (result->kind == RESULT_FAILURE)
      return;
  nest->may_wait = add_deliveries(nest) && may_gain(nest);
  if (!nest->may_wait)
    nest->deliveries.count = 0;
}

bool deliveries_has_growing_cell(const struct nest *nest) {
  EACH (delivery, nest->deliveries)
    if (delivery.growth && (delivery.output == STENCIL_NONE || delivery.is_stored))
      return true;
  return false;
}
