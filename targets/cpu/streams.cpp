#include "targets/cpu/streams.h"

#include "targets/ir/analyses.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace {

constexpr unsigned fewest_accesses = 4;
constexpr int64_t farthest = 1 << 20;

struct Stream {
  const SCEVAddRecExpr *address;
  SmallVector<std::pair<Instruction *, int64_t>> accesses; // with their distances from that
};

SmallVector<Stream> find_streams(const Loop &loop, ScalarEvolution &evolution) {
  SmallVector<Stream> streams;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &access : *block) {
      Value *pointer = getLoadStorePointerOperand(&access);
      const auto *address = pointer && getLoadStoreType(&access)->isVectorTy()
                                ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(pointer))
                                : nullptr;
      if (!address || address->getLoop() != &loop ||
          !isa<SCEVConstant>(address->getStepRecurrence(evolution)))
        continue;
      int64_t distance = 0;
      Stream *stream = find_if(streams, [&](const Stream &known) {
        std::optional<APInt> bytes = evolution.computeConstantDifference(address, known.address);
        distance = bytes ? bytes->getSExtValue() : farthest;
        return -farthest < distance && distance < farthest;
      });
      if (stream == streams.end())
        streams.push_back({address, {{&access, 0}}});
      else
        stream->accesses.push_back({&access, distance});
    }
  return streams;
}

// Later passes cannot see through it.
Value *hide(IRBuilder<> &builder, Value *value) {
  FunctionType *type = FunctionType::get(value->getType(), value->getType(), false);
  CallInst *call = builder.CreateCall(InlineAsm::get(type, "", "=r,0", false), value);
  call->setDoesNotAccessMemory();
  return call;
}

struct Rewriter {
  Loop &loop;
  ScalarEvolution &evolution;
  SmallVectorImpl<WeakTrackingVH> &old;
  scev_expander expander{evolution, "stream"};
  Instruction *before = loop.getLoopPreheader()->getTerminator();
  const SCEV *repeats = evolution.getBackedgeTakenCount(&loop);
  MapVector<const SCEV *, Value *> offsets{};

  // The loop's own counter may then die.
  void count_by(Value *next, const SCEV *step) {
    auto *branch = dyn_cast<BranchInst>(loop.getLoopLatch()->getTerminator());
    if (!branch || loop.getExitingBlock() != loop.getLoopLatch() ||
        isa<SCEVCouldNotCompute>(repeats) || repeats->getType() != step->getType() ||
        !expander.isSafeToExpandAt(repeats, before))
      return;
    const SCEV *last = evolution.getAddExpr(evolution.getMulExpr(repeats, step), step);
    old.push_back(branch->getCondition());
    branch->setCondition(IRBuilder<>(branch).CreateICmp(
        loop.contains(branch->getSuccessor(0)) ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ, next,
        expander.expandCodeFor(last, nullptr, before)));
  }

  Value *offset_for(const SCEVConstant *step) {
    if (Value *known = offsets.lookup(step))
      return known;
    IRBuilder<> builder(loop.getHeader(), loop.getHeader()->begin());
    PHINode *phi = builder.CreatePHI(step->getType(), 2);
    builder.SetInsertPoint(loop.getLoopLatch()->getTerminator());
    Value *next = hide(builder, builder.CreateAdd(phi, step->getValue()));
    phi->addIncoming(next, loop.getLoopLatch());
    phi->addIncoming(Constant::getNullValue(step->getType()), before->getParent());
    if (offsets.empty())
      count_by(next, step);
    return offsets[step] = phi;
  }

  void rewrite(const Stream &stream) {
    if (!expander.isSafeToExpandAt(stream.address->getStart(), before))
      return;
    IRBuilder<> builder(before);
    Value *start =
        hide(builder, expander.expandCodeFor(stream.address->getStart(), nullptr, before));
    Value *offset = offset_for(cast<SCEVConstant>(stream.address->getStepRecurrence(evolution)));
    for (auto [access, distance] : stream.accesses) {
      builder.SetInsertPoint(access);
      Use &pointer = access->getOperandUse(isa<StoreInst>(access));
      old.push_back(pointer.get());
      pointer =
          builder.CreatePtrAdd(builder.CreatePtrAdd(start, offset), builder.getInt64(distance));
    }
  }
};

} // namespace

void streams_share_registers(LLVMValueRef kernel) {
  Function &function = *unwrap<Function>(kernel);
  loop_analyses analyses(function);
  SmallVector<WeakTrackingVH> old;
  for (Loop *loop : analyses.loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->getLoopLatch() ||
        !(loop->getLoopPreheader() ||
          InsertPreheaderForLoop(loop, &analyses.dominators, &analyses.loops, nullptr, false)))
      continue;
    SmallVector<Stream> streams = find_streams(*loop, analyses.evolution);
    size_t count = 0;
    for (const Stream &stream : streams)
      count += stream.accesses.size();
    if (count < fewest_accesses)
      continue;
    Rewriter rewriter{*loop, analyses.evolution, old};
    rewriter.expander.disableCanonicalMode();
    for (const Stream &stream : streams)
      rewriter.rewrite(stream);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(old);
}
