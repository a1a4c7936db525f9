// `memcpy`, `memmove` and `memset` as loops over the widest integer that their alignment allows.
// Each loop is built in a function of its own, for the caller to inline.
#include "targets/gpu/lowering.h"

static bool is_fill(LLVMValueRef call) {
  return calls_one_of(call, " memset memset.inline ");
}

bool is_copy_intrinsic(LLVMValueRef call) {
  return is_fill(call) || calls_one_of(call, " memcpy memcpy.inline memmove ");
}

static unsigned step_of(LLVMValueRef call) {
  LLVMValueRef size = operand(call, 2);
  if (!LLVMIsAConstantInt(size))
    return 1;
  uint64_t all = 8 | LLVMConstIntGetZExtValue(size) | ir_argument_alignment(call, 0) |
                 (is_fill(call) ? 0 : ir_argument_alignment(call, 1));
  return all & -all;
}

//   for (done = 0; done != size; done += step) {
//     at = backwards ? size - step - done : done;
//     *(unit *)(to + at) = fill ? from * 0x0101... : *(unit *)(from + at);
//   }
static void build_loop(struct job *job, LLVMValueRef function, LLVMValueRef call) {
  LLVMBuilderRef builder = job->builder;
  LLVMValueRef to = LLVMGetParam(function, 0), from = LLVMGetParam(function, 1);
  LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(job->context, function, "copy");
  LLVMBasicBlockRef test = LLVMAppendBasicBlockInContext(job->context, function, "copy.test");
  LLVMBasicBlockRef body = LLVMAppendBasicBlockInContext(job->context, function, "copy.body");
  LLVMBasicBlockRef exit = LLVMAppendBasicBlockInContext(job->context, function, "copy.exit");
  unsigned step = step_of(call);
  LLVMTypeRef unit = LLVMIntTypeInContext(job->context, 8 * step);

  LLVMPositionBuilderAtEnd(builder, entry);
  LLVMValueRef size = emit_resize(job, LLVMGetParam(function, 2), job->i64);
  bool may_overlap = calls_intrinsic(call, "llvm.memmove") && LLVMTypeOf(to) == LLVMTypeOf(from);
  LLVMValueRef backwards =
      may_overlap ? emit_compare(job, LLVMIntUGT, to, from) : LLVMConstNull(job->i1);
  LLVMBuildBr(builder, test);

  LLVMPositionBuilderAtEnd(builder, test);
  LLVMValueRef done = LLVMBuildPhi(builder, job->i64, "done");
  LLVMBuildCondBr(builder, emit_compare(job, LLVMIntNE, done, size), body, exit);

  LLVMPositionBuilderAtEnd(builder, body);
  LLVMValueRef next = emit_op_constant(job, LLVMAdd, done, step), value;
  LLVMValueRef at = emit_select(job, backwards, emit_op(job, LLVMSub, size, next), done);
  if (is_fill(call)) {
    value = emit_op_constant(job, LLVMMul, emit_resize(job, from, unit), UINT64_MAX / 0xff);
  } else {
    value = LLVMBuildLoad2(builder, unit, emit_byte_offset(job, from, at), "");
    LLVMSetAlignment(value, step);
  }
  LLVMSetAlignment(LLVMBuildStore(builder, value, emit_byte_offset(job, to, at)), step);
  LLVMBuildBr(builder, test);
  LLVMAddIncoming(done, (LLVMValueRef[]){LLVMConstNull(job->i64), next},
                  (LLVMBasicBlockRef[]){entry, body}, 2);

  LLVMPositionBuilderAtEnd(builder, exit);
  LLVMBuildRetVoid(builder);
}

void lower_to_mem_loop(struct job *job, LLVMValueRef call) {
  if (!is_copy_intrinsic(call))
    return;
  LLVMValueRef function = LLVMAddFunction(job->module, "", LLVMGetCalledFunctionType(call));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  ir_add_attribute(function, "alwaysinline", 0);
  LLVMValueRef arguments[MAX_CALL_ARGUMENTS];
  for (unsigned i = 0; i < MAX_CALL_ARGUMENTS; i++)
    arguments[i] = operand(call, i);
  LLVMBuildCall2(job->builder, LLVMGetCalledFunctionType(call), function, arguments,
                 MAX_CALL_ARGUMENTS, "");
  build_loop(job, function, call);
  ir_replace(call, NULL);
}
