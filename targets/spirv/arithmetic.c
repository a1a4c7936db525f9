// OpenCL lets a device lack halves and doubles, and compute on floats inexactly. The runtime
// compares what is found here with what the device promises.
#include "targets/spirv/spirv.h"

static LLVMTypeKind scalar_kind(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(is_kind(type, LLVMVectorTypeKind) ? LLVMGetElementType(type) : type);
}

// A conversion to or from an integer is the same whether or not subnormals are flushed.
static bool computes(LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  return LLVMIsABinaryOperator(instruction) || opcode == LLVMFNeg || opcode == LLVMFCmp ||
         opcode == LLVMFPExt || opcode == LLVMFPTrunc || opcode == LLVMCall;
}

static int64_t use_of(LLVMValueRef instruction, LLVMValueRef value) {
  LLVMTypeKind kind = scalar_kind(value);
  if (kind != LLVMFloatTypeKind || !computes(instruction))
    return kind == LLVMHalfTypeKind     ? STENCIL_USES_HALVES
           : kind == LLVMDoubleTypeKind ? STENCIL_USES_DOUBLES
                                        : 0;
  bool divides = opcode_of(instruction) == LLVMFDiv || strstr(ir_callee_name(instruction), "sqrt");
  return STENCIL_USES_FLOATS | (divides ? STENCIL_USES_FLOAT_DIVISION : 0);
}

int64_t spirv_arithmetic(LLVMValueRef kernel) {
  int64_t uses = 0;
  EACH_BLOCK (block, kernel)
    EACH_INSTRUCTION (at, block)
      uses |= use_of(at, at) | (LLVMGetNumOperands(at) ? use_of(at, operand(at, 0)) : 0);
  return uses;
}
