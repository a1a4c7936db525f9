#include "targets/ir/optimiser.h"

#include "targets/ir/managers.h"

#include <llvm/IR/Module.h>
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
  Managers managers(machine, options);
  PassBuilder &builder = managers.builder;
  builder.registerVectorizerStartEPCallback([&](FunctionPassManager &passes, OptimizationLevel) {
    passes.addPass(Prepare{{}, prepare});
    passes.addPass(EarlyCSEPass());
  });
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2)
      .run(*unwrap(module), managers.modules);
}
