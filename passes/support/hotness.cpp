#include "passes/support/hotness.h"

#include "passes/support/analyses.h"
#include "targets/ir/managers.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Transforms/IPO/SampleProfile.h>

using namespace llvm;

void hotness_apply_samples(LLVMModuleRef module, const char *file) {
  Managers analyses;
#if LLVM_VERSION_MAJOR >= 20
  SampleProfileLoaderPass(file, "", ThinOrFullLTOPhase::None, vfs::getRealFileSystem(),
                          /*DisableSampleProfileInlining=*/true, /*UseFlattenedProfile=*/true)
      .run(*unwrap(module), analyses.modules);
#else
  auto &keeps_calls =
      *static_cast<cl::opt<bool> *>(cl::getRegisteredOptions()["disable-sample-loader-inlining"]);
  SaveAndRestore setting(keeps_calls.getValue(), true);
  SampleProfileLoaderPass(file, "", ThinOrFullLTOPhase::None, vfs::getRealFileSystem())
      .run(*unwrap(module), analyses.modules);
#endif
}

int64_t hotness_of_loop(const flow *flow, flow_loop *loop) {
  const Function &function = *unwrap(flow_header(loop))->getParent();
  if (!function.getEntryCount())
    return -1;
  BranchProbabilityInfo probabilities(function, flow->loops);
  BlockFrequencyInfo frequencies(function, probabilities, flow->loops);
  uint64_t most = 0;
  for (const BasicBlock *block : flow->loops.getLoopFor(unwrap(flow_header(loop)))->blocks())
    most = std::max(most, frequencies.getBlockProfileCount(block).value_or(0));
  return static_cast<int64_t>(std::min<uint64_t>(most, INT64_MAX));
}

void hotness_remark(LLVMValueRef function, LLVMMetadataRef location, int64_t hotness,
                    const char *name, const char *message) {
  Function &host = *unwrap<Function>(function);
  OptimizationRemarkAnalysis remark(OptimizationRemarkAnalysis::AlwaysPrint, name,
                                    DebugLoc(cast<DILocation>(unwrap(location))),
                                    &host.getEntryBlock());
  if (hotness >= 0)
    remark.setHotness(hotness);
  if (remark.getHotness().value_or(0) >= host.getContext().getDiagnosticsHotnessThreshold())
    host.getContext().diagnose(remark << message);
}
