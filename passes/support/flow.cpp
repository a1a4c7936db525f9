#include "passes/support/flow.h"

#include "passes/support/analyses.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

static Loop *unwrap(flow_loop *loop) {
  return reinterpret_cast<Loop *>(loop);
}
static flow_loop *wrap(Loop *loop) {
  return reinterpret_cast<flow_loop *>(loop);
}

void flow::simplify_loops() {
  for (Loop *loop : SmallVector<Loop *>(loops.begin(), loops.end()))
    simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
  for (Loop *loop : loops)
    formLCSSARecursively(*loop, dominators, &loops, nullptr);
}

bool flow_has_cycle(LLVMValueRef function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> edges;
  FindFunctionBackedges(*unwrap<Function>(function), edges);
  return !edges.empty();
}

flow *flow_analyse(LLVMValueRef function) {
  return new flow(*unwrap<Function>(function));
}
void flow_free(flow *flow) {
  delete flow;
}

int flow_block_count(const flow *flow) {
  return flow->order.end() - flow->order.begin();
}
LLVMBasicBlockRef flow_block(const flow *flow, int index) {
  return wrap(flow->order.begin()[index]);
}
bool flow_is_irreducible(const flow *flow) {
  return containsIrreducibleCFG<const BasicBlock *>(flow->order, flow->loops);
}

flow_loop *flow_loop_of(const flow *flow, LLVMBasicBlockRef block) {
  return wrap(flow->loops.getLoopFor(unwrap(block)));
}
flow_loop *flow_root(const flow *flow) {
  BasicBlock *entry = *flow->order.begin(), *header = entry->getSingleSuccessor();
  Loop *loop = header ? flow->loops.getLoopFor(header) : nullptr;
  return loop && loop->getLoopPreheader() == entry && loop->getLoopLatch() ? wrap(loop) : nullptr;
}
flow_loop *flow_parent(flow_loop *loop) {
  return wrap(unwrap(loop)->getParentLoop());
}
bool flow_contains(flow_loop *loop, LLVMBasicBlockRef block) {
  return unwrap(loop)->contains(unwrap(block));
}
LLVMBasicBlockRef flow_header(flow_loop *loop) {
  return wrap(unwrap(loop)->getHeader());
}
LLVMBasicBlockRef flow_preheader(flow_loop *loop) {
  return wrap(unwrap(loop)->getLoopPreheader());
}
LLVMBasicBlockRef flow_latch(flow_loop *loop) {
  return wrap(unwrap(loop)->getLoopLatch());
}
LLVMBasicBlockRef flow_exiting_block(flow_loop *loop) {
  return wrap(unwrap(loop)->getExitingBlock());
}
LLVMMetadataRef flow_location(flow_loop *loop) {
  return wrap(unwrap(loop)->getStartLoc().get());
}
int64_t flow_most_trips(flow *flow, flow_loop *loop) {
  unsigned most = flow->evolution.getSmallConstantMaxTripCount(unwrap(loop));
  return most ? most : INT64_MAX;
}
bool flow_is_forced(flow_loop *loop) {
  std::optional<int> width = getOptionalIntLoopAttribute(unwrap(loop), "llvm.loop.vectorize.width");
  return width ? *width > 1 : getBooleanLoopAttribute(unwrap(loop), "llvm.loop.vectorize.enable");
}

LLVMBasicBlockRef flow_dominator(const flow *flow, LLVMBasicBlockRef block) {
  const DomTreeNode *parent = flow->dominators.getNode(unwrap(block))->getIDom();
  return parent ? wrap(parent->getBlock()) : nullptr;
}
bool flow_dominates(const flow *flow, LLVMBasicBlockRef a, LLVMBasicBlockRef b) {
  return flow->dominators.dominates(unwrap(a), unwrap(b));
}
bool flow_edge_dominates(const flow *flow, LLVMBasicBlockRef from, LLVMBasicBlockRef to,
                         LLVMBasicBlockRef block) {
  return flow->dominators.dominates(BasicBlockEdge(unwrap(from), unwrap(to)), unwrap(block));
}
bool flow_precedes(const flow *flow, LLVMValueRef a, LLVMValueRef b) {
  const Instruction *first = unwrap<Instruction>(a), *second = unwrap<Instruction>(b);
  if (first->getParent() == second->getParent())
    return first->comesBefore(second);
  return flow->dominators.dominates(first->getParent(), second->getParent());
}

static void give_range(ConstantRange range, int64_t *low, int64_t *high) {
  if (range.isEmptySet())
    range = ConstantRange::getFull(range.getBitWidth());
  *low = range.getSignedMin().getSExtValue();
  *high = range.getSignedMax().getSExtValue();
}

void flow_range(flow *flow, LLVMValueRef value, int64_t *low, int64_t *high) {
  give_range(flow->evolution.getSignedRange(flow->evolution.getSCEV(unwrap(value)))
                 .intersectWith(computeConstantRange(unwrap(value), true), ConstantRange::Signed),
             low, high);
}

void flow_range_at(flow *flow, LLVMValueRef value, LLVMValueRef place, int64_t *low,
                   int64_t *high) {
  give_range(flow->values.getConstantRange(unwrap(value), unwrap<Instruction>(place),
                                           /*UndefAllowed=*/false),
             low, high);
}
