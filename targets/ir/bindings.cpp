#include "targets/ir/bindings.h"

#include "targets/ir/managers.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>

using namespace llvm;

void clear_fast_math_flags(LLVMValueRef instruction) {
  if (isa<FPMathOperator>(unwrap(instruction)))
    unwrap<Instruction>(instruction)->copyFastMathFlags(FastMathFlags());
}

void remove_function_attributes(LLVMValueRef function) {
  auto *unwrapped = unwrap<Function>(function);
  unwrapped->setAttributes(unwrapped->getAttributes().removeFnAttributes(unwrapped->getContext()));
}

void set_module_flag(LLVMModuleRef module, const char *name, LLVMMetadataRef value) {
  unwrap(module)->setModuleFlag(Module::Error, name, unwrap(value));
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

void split_vectors(LLVMValueRef function) {
  ScalarizerPassOptions options;
  options.ScalarizeLoadStore = true;
  Managers managers;
  ScalarizerPass(options).run(*unwrap<Function>(function), managers.functions);
}

bool may_know_processor(const char *triple, const char *name) {
#if LLVM_VERSION_MAJOR >= 22
  const Triple machine(triple);
#else
  const StringRef machine(triple);
#endif
  std::string ignored;
  const Target *target = TargetRegistry::lookupTarget(machine, ignored);
  std::unique_ptr<MCSubtargetInfo> facts(target ? target->createMCSubtargetInfo(machine, "", "")
                                                : nullptr);
  return !facts || facts->isCPUStringValid(name);
}

void show_encodings(LLVMTargetMachineRef machine) {
  MCTargetOptions &options = reinterpret_cast<TargetMachine *>(machine)->Options.MCOptions;
  options.AsmVerbose = options.ShowMCEncoding = true;
}

int llvm_major(void) {
  return LLVM_VERSION_MAJOR;
}
