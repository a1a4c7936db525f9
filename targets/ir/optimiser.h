// LLVM's -O2 pipeline, with a place for a pass of our own, which its C interface lacks.
#ifndef STENCIL_TARGETS_IR_OPTIMISER_H
#define STENCIL_TARGETS_IR_OPTIMISER_H

#include <llvm-c/TargetMachine.h>

#ifdef __cplusplus
extern "C" {
#endif

// `prepare` gets each function once it is simplified, just before the vectoriser does.
void optimiser_run(LLVMModuleRef module, LLVMTargetMachineRef machine,
                   void (*prepare)(LLVMValueRef function));

#ifdef __cplusplus
}
#endif
#endif
