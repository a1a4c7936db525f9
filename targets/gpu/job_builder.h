// Short names for building IR at the position of a job's builder, and for its types.
#ifndef STENCIL_TARGETS_GPU_JOB_BUILDER_H
#define STENCIL_TARGETS_GPU_JOB_BUILDER_H

#include "targets/gpu/job.h"
#include "targets/ir/bindings.h"
#include "targets/ir/ir.h"
#include "targets/ir/maths_table.h"

enum { MAX_CALL_ARGUMENTS = 4 };

static inline bool is_kind(LLVMTypeRef type, LLVMTypeKind kind) {
  return LLVMGetTypeKind(type) == kind;
}

static inline bool has_kind(LLVMValueRef value, LLVMTypeKind kind) {
  return is_kind(LLVMTypeOf(value), kind);
}

static inline unsigned space_of(LLVMValueRef pointer) {
  return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

static inline uint64_t size_of(const struct job *job, LLVMTypeRef type) {
  return LLVMABISizeOfType(LLVMGetModuleDataLayout(job->module), type);
}

// `name` has no type suffix: "llvm.abs".
static inline bool calls_intrinsic(LLVMValueRef instruction, const char *name) {
  return strcmp(called_intrinsic(instruction), name) == 0;
}

// The same for any of a list, which has spaces around each name and no "llvm.": " abs smin ".
static inline bool calls_one_of(LLVMValueRef instruction, const char *list) {
  const char *name = strchr(called_intrinsic(instruction), '.');
  return name && is_listed(list, name + 1, strlen(name + 1));
}

// The low bits of `value`, in the type of `like`.
static inline LLVMValueRef constant_like(LLVMValueRef like, uint64_t value) {
  unsigned width = bits_of(like);
  return LLVMConstInt(LLVMTypeOf(like), width < 64 ? value & ~(UINT64_MAX << width) : value, false);
}

static inline LLVMValueRef emit_op(struct job *job, LLVMOpcode opcode, LLVMValueRef a,
                                   LLVMValueRef b) {
  return LLVMBuildBinOp(job->builder, opcode, a, b, "");
}

static inline LLVMValueRef emit_op_constant(struct job *job, LLVMOpcode opcode, LLVMValueRef a,
                                            uint64_t b) {
  return emit_op(job, opcode, a, constant_like(a, b));
}

static inline LLVMValueRef emit_compare(struct job *job, LLVMIntPredicate predicate, LLVMValueRef a,
                                        LLVMValueRef b) {
  return LLVMBuildICmp(job->builder, predicate, a, b, "");
}

static inline LLVMValueRef emit_select(struct job *job, LLVMValueRef condition, LLVMValueRef a,
                                       LLVMValueRef b) {
  return LLVMBuildSelect(job->builder, condition, a, b, "");
}

// Truncates, or extends with zeros.
static inline LLVMValueRef emit_resize(struct job *job, LLVMValueRef integer, LLVMTypeRef type) {
  return LLVMBuildIntCast2(job->builder, integer, type, false, "");
}

static inline LLVMValueRef emit_bitcast(struct job *job, LLVMValueRef value, LLVMTypeRef type) {
  return LLVMBuildBitCast(job->builder, value, type, "");
}

static inline LLVMValueRef emit_byte_offset(struct job *job, LLVMValueRef pointer,
                                            LLVMValueRef offset) {
  return LLVMBuildGEP2(job->builder, job->i8, pointer, &offset, 1, "");
}

static inline LLVMValueRef emit_pair(struct job *job, LLVMTypeRef type, LLVMValueRef first,
                                     LLVMValueRef second) {
  LLVMValueRef pair = LLVMBuildInsertValue(job->builder, LLVMGetPoison(type), first, 0, "");
  return LLVMBuildInsertValue(job->builder, pair, second, 1, "");
}

// Calls the function `name`, which is declared if need be.
static inline LLVMValueRef emit_call(struct job *job, const char *name, LLVMTypeRef result,
                                     LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef parameters[MAX_CALL_ARGUMENTS];
  for (unsigned i = 0; i < count; i++)
    parameters[i] = LLVMTypeOf(arguments[i]);
  LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
  LLVMValueRef function = LLVMGetNamedFunction(job->module, name);
  if (!function)
    function = LLVMAddFunction(job->module, name, type);
  return LLVMBuildCall2(job->builder, type, function, arguments, count, "");
}

// Calls a function of OpenCL C by its mangled name.
static inline LLVMValueRef emit_opencl_call(struct job *job, const char *name, LLVMTypeRef result,
                                            LLVMValueRef *arguments, unsigned count) {
  LLVMValueRef call = emit_call(job, name, result, arguments, count);
  LLVMSetFunctionCallConv(LLVMGetCalledValue(call), job->backend->function_convention);
  LLVMSetInstructionCallConv(call, job->backend->function_convention);
  return call;
}

// Calls an intrinsic that is overloaded on the type of its first argument.
static inline LLVMValueRef emit_intrinsic(struct job *job, const char *name,
                                          LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef type = LLVMTypeOf(arguments[0]);
  LLVMValueRef function =
      LLVMGetIntrinsicDeclaration(job->module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
  return LLVMBuildCall2(job->builder, LLVMGlobalGetValueType(function), function, arguments, count,
                        "");
}

static inline void position_at_entry(struct job *job) {
  LLVMPositionBuilderBefore(job->builder,
                            LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(job->kernel)));
}

#endif
