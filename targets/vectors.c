// LLVM's scalarizer splits all but the casts between a vector and a scalar, which the x86-64
// calling convention leaves behind for small structs. Those become shifts first.
#include "targets/emit.h"
#include "targets/steps.h"

static LLVMTypeRef bits_of(struct job *job, LLVMTypeRef type) {
  return LLVMIntTypeInContext(job->context,
                              LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(job->module), type));
}

static LLVMValueRef pack(struct job *job, LLVMValueRef vector, LLVMTypeRef scalar) {
  LLVMTypeRef whole = bits_of(job, scalar);
  LLVMTypeRef part = bits_of(job, LLVMGetElementType(LLVMTypeOf(vector)));
  LLVMValueRef bits = LLVMConstNull(whole);
  for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++) {
    LLVMValueRef element =
        LLVMBuildExtractElement(job->builder, vector, LLVMConstInt(job->i32, i, false), "");
    // An unset element must not poison the others.
    element = LLVMBuildFreeze(job->builder, emit_bitcast(job, element, part), "");
    element = emit_resize(job, element, whole);
    bits = emit_op(job, LLVMOr, bits,
                   emit_op_constant(job, LLVMShl, element, i * LLVMGetIntTypeWidth(part)));
  }
  return emit_bitcast(job, bits, scalar);
}

static LLVMValueRef unpack(struct job *job, LLVMValueRef scalar, LLVMTypeRef type) {
  LLVMTypeRef element_type = LLVMGetElementType(type), part = bits_of(job, element_type);
  LLVMValueRef bits = emit_bitcast(job, scalar, bits_of(job, type)), vector = LLVMGetPoison(type);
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
  LLVMValueRef source = LLVMGetOperand(cast, 0);
  bool from_vector = has_kind(source, LLVMVectorTypeKind);
  if (from_vector == has_kind(cast, LLVMVectorTypeKind) || has_kind(cast, LLVMPointerTypeKind) ||
      has_kind(source, LLVMPointerTypeKind))
    return;
  replace_instruction(cast, (from_vector ? pack : unpack)(job, source, LLVMTypeOf(cast)));
}

bool lower_vectors(struct job *job) {
  return job_visit(job, lower_cast) &&
         job_run_passes(job, "function(scalarizer<load-store>,instsimplify,adce)");
}
