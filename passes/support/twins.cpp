#include "passes/support/twins.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace {

void connect(const twin_block &block, BasicBlock *start, ValueToValueMapTy &map,
             const SmallPtrSetImpl<BasicBlock *> &twin) {
  BasicBlock *original = unwrap(block.original), *copy = unwrap(block.copy);
  for (PHINode &phi : copy->phis())
    phi.removeIncomingValueIf([&](unsigned i) { return !twin.contains(phi.getIncomingBlock(i)); },
                              false);
  Instruction *branch = copy->getTerminator();
  for (unsigned i = 0; i < branch->getNumSuccessors(); i++) {
    BasicBlock *next = branch->getSuccessor(i);
    if (twin.contains(next))
      continue;
    if (block.restarts) {
      branch->setSuccessor(i, start);
      continue;
    }
    for (PHINode &phi : next->phis()) {
      Value *value = phi.getIncomingValueForBlock(original);
      phi.addIncoming(map.count(value) ? static_cast<Value *>(map[value]) : value, copy);
    }
  }
}

// A use outside the twin may now be reached from either.
void merge(Instruction *value, Instruction *copy) {
  SSAUpdater updater;
  updater.Initialize(value->getType(), "");
  updater.AddAvailableValue(value->getParent(), value);
  updater.AddAvailableValue(copy->getParent(), copy);
  for (Use *use : to_vector(make_pointer_range(value->uses())))
    if (isa<PHINode>(use->getUser()) ||
        cast<Instruction>(use->getUser())->getParent() != value->getParent())
      updater.RewriteUse(*use);
  updater.UpdateDebugValues(value);
}

} // namespace

LLVMValueRef twins_add(twin_block *first, int count) {
  MutableArrayRef<twin_block> blocks(first, count);
  if (any_of(blocks, [](const twin_block &each) {
        BasicBlock *block = unwrap(each.original);
        return block->hasAddressTaken() || block->isEHPad() ||
               isa<IndirectBrInst>(block->getTerminator());
      }))
    return nullptr;

  BasicBlock *header = unwrap(first->original);
  ValueToValueMapTy map;
  SmallVector<BasicBlock *> copies;
  SmallVector<std::pair<Instruction *, Instruction *>> values;
  for (twin_block &block : blocks) {
    BasicBlock *original = unwrap(block.original);
    map[original] = copies.emplace_back(CloneBasicBlock(original, map, "", header->getParent()));
    block.copy = wrap(copies.back());
    for (auto [value, copy] : zip(*original, *copies.back()))
      values.emplace_back(&value, &copy);
  }
  remapInstructionsInBlocks(copies, map);

  BasicBlock *rest = header->splitBasicBlock(header->getFirstNonPHIIt());
  header->getTerminator()->eraseFromParent();
  BranchInst *choice =
      BranchInst::Create(rest, copies.front(), ConstantInt::getTrue(header->getContext()), header);
  first->original = wrap(rest);
  SmallPtrSet<BasicBlock *, 32> twin(copies.begin(), copies.end());
  for (const twin_block &block : blocks)
    connect(block, rest, map, twin);
  for (auto [phi, copy] : zip(header->phis(), copies.front()->phis()))
    copy.addIncoming(&phi, header);
  for (auto [value, copy] : values)
    if (!value->use_empty())
      merge(value, copy);
  return wrap(choice);
}

void twins_hand_over(LLVMBasicBlockRef from, LLVMValueRef copy) {
  BasicBlock *block = unwrap(from);
  Function *function = block->getParent(), *callee = unwrap<Function>(copy);
  changeToUnreachable(&*block->getFirstNonPHIIt());
  block->getTerminator()->eraseFromParent();
  IRBuilder<> builder(block);
  if (DISubprogram *program = function->getSubprogram())
    builder.SetCurrentDebugLocation(
        DILocation::get(block->getContext(), program->getScopeLine(), 0, program));
  CallInst *call =
      builder.CreateCall(callee, to_vector_of<Value *>(make_pointer_range(function->args())));
  call->setCallingConv(callee->getCallingConv());
  call->setAttributes(callee->getAttributes().removeFnAttributes(block->getContext()));
  call->setIsNoInline();
  builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
}
