#include "targets/ir/newer_llvm.h"

#include <llvm/Config/llvm-config.h>

#if LLVM_VERSION_MAJOR < 22
#include "targets/ir/managers.h"

#include <llvm-c/IRReader.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

LLVMValueRef LLVMGetSwitchCaseValue(LLVMValueRef choice, unsigned successor) {
  return wrap((unwrap<SwitchInst>(choice)->case_begin() + (successor - 1))->getCaseValue());
}

LLVMBool LLVMParseIRInContext2(LLVMContextRef context, LLVMMemoryBufferRef text,
                               LLVMModuleRef *module, char **message) {
  auto view = MemoryBuffer::getMemBuffer(unwrap(text)->getMemBufferRef());
  return LLVMParseIRInContext(context, wrap(view.release()), module, message);
}
#endif

#if LLVM_VERSION_MAJOR < 21
LLVMValueRef LLVMConstDataArray(LLVMTypeRef element, const char *bytes, size_t size) {
  size_t count = size / (unwrap(element)->getPrimitiveSizeInBits() / 8);
  return wrap(ConstantDataArray::getRaw({bytes, size}, count, unwrap(element)));
}
#endif

#if LLVM_VERSION_MAJOR < 20
void LLVMCantFail(LLVMErrorRef error) {
  cantFail(unwrap(error));
}

LLVMErrorRef LLVMRunPassesOnFunction(LLVMValueRef function, const char *pipeline,
                                     LLVMTargetMachineRef machine, LLVMPassBuilderOptionsRef) {
  Managers managers(machine);
  FunctionPassManager passes;
  if (Error error = managers.builder.parsePassPipeline(passes, pipeline))
    return wrap(std::move(error));
  passes.run(*unwrap<Function>(function), managers.functions);
  return nullptr;
}

LLVMContextRef LLVMGetBuilderContext(LLVMBuilderRef builder) {
  return wrap(&unwrap(builder)->getContext());
}

LLVMContextRef LLVMGetValueContext(LLVMValueRef value) {
  return wrap(&unwrap(value)->getContext());
}

LLVMValueRef LLVMGetNamedFunctionWithLength(LLVMModuleRef module, const char *name, size_t length) {
  return wrap(unwrap(module)->getFunction({name, length}));
}

LLVMValueRef LLVMGetNamedGlobalWithLength(LLVMModuleRef module, const char *name, size_t length) {
  return wrap(unwrap(module)->getNamedGlobal({name, length}));
}

unsigned LLVMGetSyncScopeID(LLVMContextRef context, const char *name, size_t length) {
  return unwrap(context)->getOrInsertSyncScopeID({name, length});
}

void LLVMSetAtomicSyncScopeID(LLVMValueRef instruction, unsigned scope) {
  if (auto *fence = dyn_cast<FenceInst>(unwrap(instruction)))
    fence->setSyncScopeID(scope);
  else
    unwrap<AtomicRMWInst>(instruction)->setSyncScopeID(scope);
}

LLVMValueRef LLVMBuildFenceSyncScope(LLVMBuilderRef builder, LLVMAtomicOrdering ordering,
                                     unsigned scope, const char *name) {
  LLVMValueRef fence = LLVMBuildFence(builder, ordering, false, name);
  LLVMSetAtomicSyncScopeID(fence, scope);
  return fence;
}
#endif
