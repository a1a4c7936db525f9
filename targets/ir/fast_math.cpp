#include "targets/ir/fast_math.h"

#include <llvm/IR/Operator.h>

void clear_fast_math_flags(LLVMValueRef instruction) {
  auto *unwrapped = llvm::unwrap<llvm::Instruction>(instruction);
  if (llvm::isa<llvm::FPMathOperator>(unwrapped))
    unwrapped->copyFastMathFlags(llvm::FastMathFlags());
}
