#include "targets/ir/optimiser.h"

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>

using namespace llvm;

namespace {

struct Prepare : PassInfoMixin<Prepare> {
  void (*prepare)(LLVMValueRef);

  PreservedAnalyses run(Function &function, FunctionAnalysisManager & /*analyses*/) const {
    prepare(wrap(&function));
    return PreservedAnalyses::none();
  }
};

} // namespace

void optimiser_run(LLVMModuleRef module, LLVMTargetMachineRef machine,
                   void (*prepare)(LLVMValueRef function)) {
  PipelineTuningOptions options;
  options.LoopVectorization = options.SLPVectorization = true;
  LoopAnalysisManager loop_analyses;
  FunctionAnalysisManager function_analyses;
  CGSCCAnalysisManager graph_analyses;
  ModuleAnalysisManager module_analyses;
  PassBuilder builder(reinterpret_cast<TargetMachine *>(machine), options);
  builder.registerVectorizerStartEPCallback([&](FunctionPassManager &passes, OptimizationLevel) {
    passes.addPass(Prepare{{}, prepare});
    passes.addPass(EarlyCSEPass());
  });
  builder.registerModuleAnalyses(module_analyses);
  builder.registerCGSCCAnalyses(graph_analyses);
  builder.registerFunctionAnalyses(function_analyses);
  builder.registerLoopAnalyses(loop_analyses);
  builder.crossRegisterProxies(loop_analyses, function_analyses, graph_analyses, module_analyses);
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2)
      .run(*unwrap(module), module_analyses);
}
