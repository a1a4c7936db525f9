// The functions of LLVM's C interface that not all supported versions have. Where one is missing,
// newer_llvm.cpp defines it, so C code is written for the newest version alone.
#ifndef STENCIL_TARGETS_IR_NEWER_LLVM_H
#define STENCIL_TARGETS_IR_NEWER_LLVM_H

#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-redundant-declaration, readability-inconsistent-*)
void LLVMCantFail(LLVMErrorRef);
LLVMErrorRef LLVMRunPassesOnFunction(LLVMValueRef, const char *, LLVMTargetMachineRef,
                                     LLVMPassBuilderOptionsRef);
LLVMContextRef LLVMGetBuilderContext(LLVMBuilderRef);
LLVMContextRef LLVMGetValueContext(LLVMValueRef);
LLVMValueRef LLVMGetNamedFunctionWithLength(LLVMModuleRef, const char *, size_t);
LLVMValueRef LLVMGetNamedGlobalWithLength(LLVMModuleRef, const char *, size_t);
unsigned LLVMGetSyncScopeID(LLVMContextRef, const char *, size_t);
void LLVMSetAtomicSyncScopeID(LLVMValueRef, unsigned);
LLVMValueRef LLVMBuildFenceSyncScope(LLVMBuilderRef, LLVMAtomicOrdering, unsigned, const char *);
LLVMValueRef LLVMConstDataArray(LLVMTypeRef, const char *, size_t);
LLVMValueRef LLVMGetSwitchCaseValue(LLVMValueRef, unsigned);
LLVMBool LLVMParseIRInContext2(LLVMContextRef, LLVMMemoryBufferRef, LLVMModuleRef *, char **);
// NOLINTEND(readability-redundant-declaration, readability-inconsistent-*)

#ifdef __cplusplus
}
#endif
#endif
