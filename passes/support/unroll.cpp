#include "passes/support/unroll.h"

#include "passes/support/analyses.h"
#include "passes/support/counters.h"

#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool is_worth_unrolling(flow &analyses, const Loop &loop, uint64_t trips) {
  enum { ALWAYS = 9, UNLESS_AXIS = 32, AXES = 3, MOST_INSTRUCTIONS = 3000 };
  uint64_t size = 0;
  bool is_axis = false;
  for (BasicBlock *block : loop.blocks()) {
    size += block->size();
    for (Instruction &instruction : *block)
      if (auto *store = dyn_cast<StoreInst>(&instruction))
        is_axis |= !isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand())) &&
                   !analyses.evolution.isLoopInvariant(
                       analyses.evolution.getSCEV(store->getPointerOperand()), &loop);
  }
  return trips <= (is_axis && loop.getLoopDepth() <= AXES ? ALWAYS : UNLESS_AXIS) &&
         trips * size <= MOST_INSTRUCTIONS;
}

// As the inner loop of a sort does.
bool touches_only_variables(const Loop &loop) {
  bool touches = false;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      const Value *pointer = getLoadStorePointerOperand(&instruction);
      if (pointer ? !isa<AllocaInst>(getUnderlyingObject(pointer))
                  : instruction.mayReadOrWriteMemory() && !instruction.isLifetimeStartOrEnd())
        return false;
      touches |= pointer != nullptr;
    }
  return touches;
}

// The most tests that a loop over a short local array makes, or zero for any other.
unsigned count_sorting_tests(flow &analyses, const Loop &loop) {
  unsigned tests = analyses.evolution.getSmallConstantMaxTripCount(&loop);
  return tests <= SHORT_ARRAY + 2 && touches_only_variables(loop) ? tests : 0;
}

bool has_constant_count(const Loop &loop) {
  auto *test = dyn_cast<BranchInst>(loop.getHeader()->getTerminator());
  return test && test->isConditional() &&
         match(test->getCondition(), m_ICmp(m_Value(), m_Constant()));
}

// Such as the triangles of a 3 x 3 solve, whose counts are constants once this loop is unrolled.
bool holds_only_short_loops(flow &analyses, Loop &loop) {
  enum { MOST_TESTS = 6 };
  return all_of(loop.getLoopsInPreorder(), [&](Loop *inner) {
    unsigned tests = analyses.evolution.getSmallConstantMaxTripCount(inner);
    return inner == &loop || (tests && tests <= MOST_TESTS && inner->getExitingBlock()) ||
           (inner->isInnermost() && count_sorting_tests(analyses, *inner));
  });
}

} // namespace

bool unroll_short_loops(LLVMValueRef body) {
  Function &function = *unwrap<Function>(body);
  flow analyses(function);
  analyses.simplify_loops();
  SmallVector<std::pair<Loop *, unsigned>> chosen;
  SmallVector<Loop *, 4> loops = analyses.loops.getLoopsInPreorder();
  for (Loop *loop : reverse(loops)) {
    if (!holds_only_short_loops(analyses, *loop) || (!loop->isInnermost() && !chosen.empty()) ||
        loop->isOutermost() || !loop->isLoopSimplifyForm() ||
        !loop->getHeader()->front().getMetadata(COUNTER_TAG))
      continue;
    unsigned tests =
        loop->getExitingBlock() ? analyses.evolution.getSmallConstantTripCount(loop) : 0;
    if (!tests && loop->isInnermost() && !loop->getExitingBlock() && has_constant_count(*loop))
      tests = count_sorting_tests(analyses, *loop);
    if (tests && is_worth_unrolling(analyses, *loop, tests - 1))
      chosen.emplace_back(loop, tests);
  }
  TargetTransformInfo target(function.getDataLayout());
  bool unrolled = false;
  for (auto [loop, tests] : chosen) {
    UnrollLoopOptions options = {};
    options.Count = tests;
    unrolled |= UnrollLoop(loop, options, &analyses.loops, &analyses.evolution,
                           &analyses.dominators, &analyses.assumptions, &target, nullptr,
                           true) == LoopUnrollResult::FullyUnrolled;
  }
  return unrolled;
}
