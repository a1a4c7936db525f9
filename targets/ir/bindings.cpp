#include "targets/ir/bindings.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

void clear_fast_math_flags(LLVMValueRef instruction) {
  if (isa<FPMathOperator>(unwrap(instruction)))
    unwrap<Instruction>(instruction)->copyFastMathFlags(FastMathFlags());
}

void remove_function_attributes(LLVMValueRef function) {
  auto *unwrapped = unwrap<Function>(function);
  unwrapped->setAttributes(unwrapped->getAttributes().removeFnAttributes(unwrapped->getContext()));
}

const char *called_intrinsic(LLVMValueRef instruction) {
  auto *call = dyn_cast<CallBase>(unwrap(instruction));
  // The names are in a table, each followed by a zero.
  return call && call->getIntrinsicID() ? Intrinsic::getBaseName(call->getIntrinsicID()).begin()
                                        : "";
}

unsigned count_instructions(LLVMValueRef function) {
  return unwrap<Function>(function)->getInstructionCount();
}

LLVMValueRef build_bytes_of_offset(LLVMBuilderRef builder, LLVMModuleRef module,
                                   LLVMValueRef offset) {
  return wrap(emitGEPOffset(unwrap(builder), unwrap(module)->getDataLayout(), unwrap<User>(offset),
                            /*NoAssumptions=*/true));
}
