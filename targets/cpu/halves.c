#include "targets/cpu/halves.h"

#include "targets/ir/ir.h"

static bool has_few_halves(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind && LLVMGetVectorSize(type) % 4)
    type = LLVMGetElementType(type);
  return LLVMGetTypeKind(type) == LLVMHalfTypeKind;
}

static LLVMValueRef text_value(LLVMContextRef context, const char *text) {
  return LLVMMetadataAsValue(context, LLVMMDStringInContext2(context, text, strlen(text)));
}

void halves_clear_idle_lanes(LLVMBuilderRef builder, LLVMBasicBlockRef block) {
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(block));
  LLVMContextRef context = LLVMGetModuleContext(module);
  EACH_INSTRUCTION (cast, block) {
    bool narrows = opcode_of(cast) == LLVMFPTrunc;
    if (!narrows && opcode_of(cast) != LLVMFPExt)
      continue;
    LLVMTypeRef types[] = {LLVMTypeOf(cast), LLVMTypeOf(operand(cast, 0))};
    if (!has_few_halves(types[!narrows]))
      continue;
    const char *name =
        narrows ? "llvm.experimental.constrained.fptrunc" : "llvm.experimental.constrained.fpext";
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), types, 2);
    LLVMValueRef strict = text_value(context, "fpexcept.strict");
    LLVMValueRef arguments[] = {operand(cast, 0),
                                narrows ? text_value(context, "round.dynamic") : strict, strict};
    LLVMPositionBuilderBefore(builder, cast);
    ir_replace(cast, LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments,
                                    2 + narrows, ""));
  }
}
