#include "passes/support/globals.h"

#include <llvm/IR/GlobalVariable.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

void globals_keep(LLVMValueRef variable) {
  auto *global = llvm::unwrap<llvm::GlobalVariable>(variable);
  global->setNoSanitizeMetadata();
  llvm::appendToCompilerUsed(*global->getParent(), {global});
}
