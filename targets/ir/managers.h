// What LLVM's passes need to run outside a pipeline, for the C++ files.
#ifndef STENCIL_TARGETS_IR_MANAGERS_H
#define STENCIL_TARGETS_IR_MANAGERS_H

#include <llvm-c/TargetMachine.h>
#include <llvm/Passes/PassBuilder.h>

struct Managers {
  explicit Managers(LLVMTargetMachineRef machine = nullptr,
                    const llvm::PipelineTuningOptions &options = {})
      : builder(reinterpret_cast<llvm::TargetMachine *>(machine), options) {
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(graphs);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, graphs, modules);
  }

  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager graphs;
  llvm::ModuleAnalysisManager modules;
};

#endif
