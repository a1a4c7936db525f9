// What LLVM's passes need to run outside a pipeline, for the C++ files.
#ifndef STENCIL_PASSES_SUPPORT_MANAGERS_H
#define STENCIL_PASSES_SUPPORT_MANAGERS_H

#include <llvm/Passes/PassBuilder.h>

struct Managers {
  Managers() {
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
