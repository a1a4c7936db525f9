// The stages as passes for opt. Each runs the pipeline as far as its stage, and prints what that
// gives; stencil-launch changes the module as clang would. `stencil-launch<spirv>` names targets.
#include "passes/pipeline.h"

#include <llvm-c/Core.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

using namespace llvm;

namespace {

struct StencilPass : PassInfoMixin<StencilPass> {
  plain_pipeline plain;
  pipeline_options options = {};

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    options.plain = &plain;
    pipeline_choose_host(LLVMGetTarget(wrap(&module)));
    return pipeline_run(wrap(&module), &options) ? PreservedAnalyses::none()
                                                 : PreservedAnalyses::all();
  }
  static bool isRequired() {
    return true;
  }
};

bool add_pass(PassBuilder &builder, StringRef name, ModulePassManager &passes) {
  static const StringRef stages[] = {"outline", "normalise", "describe",
                                     "plan",    "kernels",   "launch"};
  if (!name.consume_front("stencil-"))
    return false;
  auto [stage_name, targets] = name.split('<');
  const StringRef *found = find(stages, stage_name);
  StencilPass pass{{}, {builder, OptimizationLevel::O2}};
  char error[REASON_SIZE];
  if (found == std::end(stages) ||
      !target_list_parse(targets.consume_back(">") ? targets.str().c_str() : nullptr,
                         &pass.options.targets, error))
    return false;
  pass.options.widest = static_cast<stencil_cpu_level>(STENCIL_CPU_LEVELS - 1);
  pass.options.validates = true;
  pass.options.last_stage = static_cast<stage>(found - stages);
  passes.addPass(StencilPass(pass));
  return true;
}

} // namespace

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "stencil", "0.1.0", [](PassBuilder &builder) {
            builder.registerPipelineParsingCallback(
                [&builder](StringRef name, ModulePassManager &passes,
                           ArrayRef<PassBuilder::PipelineElement>) {
                  return add_pass(builder, name, passes);
                });
          }};
}
