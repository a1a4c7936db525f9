// LLVM's scalarizer splits all but reductions and the casts between a vector and a scalar, which
// the host's calling convention leaves behind for small structs. Those are done by elements first.
#include "targets/gpu/lowering.h"

static LLVMTypeRef integer_like(struct job *job, LLVMTypeRef type) {
  return LLVMIntTypeInContext(job->context,
                              LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(job->module), type));
}

static LLVMValueRef element_at(struct job *job, LLVMValueRef vector, unsigned index) {
  return LLVMBuildExtractElement(job->builder, vector, LLVMConstInt(job->i32, index, false), "");
}

static LLVMValueRef pack(struct job *job, LLVMValueRef vector, LLVMTypeRef scalar) {
  LLVMTypeRef whole = integer_like(job, scalar);
  LLVMTypeRef part = integer_like(job, LLVMGetElementType(LLVMTypeOf(vector)));
  LLVMValueRef bits = LLVMConstNull(whole);
  for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++) {
    LLVMValueRef element = element_at(job, vector, i);
    // An unset element must not poison the others.
    element = LLVMBuildFreeze(job->builder, emit_bitcast(job, element, part), "");
    element = emit_resize(job, element, whole);
    bits = emit_op(job, LLVMOr, bits,
                   emit_op_constant(job, LLVMShl, element, i * LLVMGetIntTypeWidth(part)));
  }
  return emit_bitcast(job, bits, scalar);
}

static LLVMValueRef unpack(struct job *job, LLVMValueRef scalar, LLVMTypeRef type) {
  LLVMTypeRef element_type = LLVMGetElementType(type), part = integer_like(job, element_type);
  LLVMValueRef bits = emit_bitcast(job, scalar, integer_like(job, type)),
               vector = LLVMGetPoison(type);
  for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
    LLVMValueRef element = emit_op_constant(job, LLVMLShr, bits, i * LLVMGetIntTypeWidth(part));
    element = emit_bitcast(job, emit_resize(job, element, part), element_type);
    vector =
        LLVMBuildInsertElement(job->builder, vector, element, LLVMConstInt(job->i32, i, false), "");
  }
  return vector;
}

static void lower_cast(struct job *job, LLVMValueRef cast) {
  if (!LLVMIsABitCastInst(cast))
    return;
  LLVMValueRef source = operand(cast, 0);
  bool from_vector = has_kind(source, LLVMVectorTypeKind);
  if (from_vector == has_kind(cast, LLVMVectorTypeKind) || is_pointer(cast) || is_pointer(source))
    return;
  ir_replace(cast, (from_vector ? pack : unpack)(job, source, LLVMTypeOf(cast)));
}

static void lower_reduction(struct job *job, LLVMValueRef call) {
  static const struct {
    const char *name, *intrinsic; // the step is the opcode unless there is an intrinsic
    LLVMOpcode opcode;
  } reductions[] = {
      {"llvm.vector.reduce.add", NULL, LLVMAdd},
      {"llvm.vector.reduce.mul", NULL, LLVMMul},
      {"llvm.vector.reduce.and", NULL, LLVMAnd},
      {"llvm.vector.reduce.or", NULL, LLVMOr},
      {"llvm.vector.reduce.xor", NULL, LLVMXor},
      {"llvm.vector.reduce.smin", "llvm.smin", LLVMCall},
      {"llvm.vector.reduce.smax", "llvm.smax", LLVMCall},
      {"llvm.vector.reduce.umin", "llvm.umin", LLVMCall},
      {"llvm.vector.reduce.umax", "llvm.umax", LLVMCall},
  };
  for (size_t i = 0; i < sizeof reductions / sizeof *reductions; i++) {
    if (!calls_intrinsic(call, reductions[i].name) ||
        !has_kind(operand(call, 0), LLVMVectorTypeKind))
      continue;
    LLVMValueRef vector = operand(call, 0), result = element_at(job, vector, 0);
    for (unsigned k = 1; k < LLVMGetVectorSize(LLVMTypeOf(vector)); k++) {
      LLVMValueRef pair[] = {result, element_at(job, vector, k)};
      result = reductions[i].intrinsic ? emit_intrinsic(job, reductions[i].intrinsic, pair, 2)
                                       : emit_op(job, reductions[i].opcode, pair[0], pair[1]);
    }
    ir_replace(call, result);
    return;
  }
}

bool lower_vectors(struct job *job) {
  if (!job_visit(job, lower_reduction) || !job_visit(job, lower_cast))
    return false;
  split_vectors(job->kernel);
  return job_run_passes(job, "function(instsimplify,adce)");
}
