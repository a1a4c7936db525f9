// A `_Float16` is computed on by converting it to `float` and rounding the result back. A float has
// over twice its digits, so that gives IEEE's bits, whether or not the host computes so too. The
// conversions are the exact library's: OpenCL devices need not have halves, and AMDGPU folds its
// own conversions into the neighbouring multiplication.
#include "targets/gpu/lowering.h"

static bool is_half(LLVMValueRef value) {
  return has_kind(value, LLVMHalfTypeKind);
}

static LLVMValueRef extend(struct job *job, LLVMValueRef value) {
  if (!is_half(value))
    return value;
  LLVMValueRef bits = emit_resize(job, emit_bitcast(job, value, job->i16), job->i32);
  return call_exact_library(job, "from_half", job->f32, job->f32, &bits, 1);
}

static LLVMValueRef round_to_half(struct job *job, LLVMValueRef value) {
  LLVMValueRef bits = call_exact_library(job, "to_half", LLVMTypeOf(value), job->i32, &value, 1);
  return emit_bitcast(job, emit_resize(job, bits, job->i16), LLVMHalfTypeInContext(job->context));
}

// Every half is a normal float, so its class is read from its bits.
static LLVMValueRef classify(struct job *job, LLVMValueRef call) {
  LLVMValueRef arguments[] = {
      emit_resize(job, emit_bitcast(job, operand(call, 0), job->i16), job->i32), operand(call, 1)};
  return call_exact_library(job, "half_has_class", job->f32, job->i1, arguments, 2);
}

// These round once, or so that rounding twice is harmless.
static LLVMValueRef call_on_floats(struct job *job, LLVMValueRef call) {
  if (!calls_one_of(call, " fabs copysign sqrt floor ceil trunc rint nearbyint round roundeven "
                          "minnum maxnum minimumnum maximumnum minimum maximum ")) {
    job_refuse(job, "it calls '%s' on _Float16", ir_callee_name(call));
    return NULL;
  }
  LLVMValueRef arguments[MAX_CALL_ARGUMENTS] = {extend(job, operand(call, 0))};
  unsigned count = LLVMGetNumArgOperands(call);
  if (count == 2)
    arguments[1] = extend(job, operand(call, 1));
  return emit_intrinsic(job, called_intrinsic(call), arguments, count);
}

// The instruction's value, before any rounding to half; null if it does not compute.
static LLVMValueRef compute(struct job *job, LLVMValueRef instruction) {
  LLVMBuilderRef builder = job->builder;
  LLVMOpcode opcode = opcode_of(instruction);
  LLVMValueRef a = operand(instruction, 0);
  switch (opcode) {
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
  case LLVMFDiv:
  case LLVMFRem:
    a = extend(job, a);
    return emit_op(job, opcode, a, extend(job, operand(instruction, 1)));
  case LLVMFCmp:
    a = extend(job, a);
    return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), a,
                         extend(job, operand(instruction, 1)), "");
  case LLVMFNeg:
    return LLVMBuildFNeg(builder, extend(job, a), "");
  case LLVMFPTrunc:
    return a;
  case LLVMFPExt:
  case LLVMFPToSI:
  case LLVMFPToUI:
    return LLVMBuildCast(builder, opcode, extend(job, a), LLVMTypeOf(instruction), "");
  case LLVMSIToFP:
  case LLVMUIToFP:
    // An integer that a float must round is infinite as a half.
    return LLVMBuildCast(builder, opcode, a, job->f32, "");
  case LLVMCall:
    return calls_intrinsic(instruction, "llvm.is.fpclass") ? classify(job, instruction)
                                                           : call_on_floats(job, instruction);
  default:
    return NULL;
  }
}

void lower_halves(struct job *job, LLVMValueRef instruction) {
  if (LLVMGetNumOperands(instruction) == 0 ||
      !(is_half(instruction) || is_half(operand(instruction, 0))))
    return;
  LLVMValueRef value = compute(job, instruction);
  if (value)
    ir_replace(instruction, is_half(instruction) ? round_to_half(job, value) : value);
}
