#include "passes/support/enclose.h"

#include "passes/support/marker.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace {

class Enclosure {
public:
  // The region begins before `first`.
  Enclosure(Instruction *first, DILocation *location)
      : function(*first->getFunction()), ir(&*function.getEntryBlock().begin()), location(location),
        token(ir.CreateAlloca(ir.getInt32Ty())) {
    Type *number = ir.getInt32Ty();
    auto *type = FunctionType::get(number, {number, number, ir.getPtrTy(), number, number}, true);
    Value *arguments[MARKER_FIXED_ARGUMENTS];
    for (unsigned i = 0; i < MARKER_FIXED_ARGUMENTS; i++)
      arguments[i] = Constant::getNullValue(type->getParamType(i));
    arguments[MARKER_CONDITION] = ir.getInt32(1);
    CallInst *begin = call(first, MARKER_BEGIN, type, arguments);
    begin->getCalledFunction()->setCannotDuplicate();
    begin->setMetadata(IMPLIED_TAG,
                       MDNode::get(ir.getContext(), ConstantAsMetadata::get(ir.getInt32(1))));
    ir.CreateStore(begin, token);
  }

  void end_before(Instruction *place) {
    call(place, MARKER_END, FunctionType::get(ir.getVoidTy(), ir.getPtrTy(), false), token);
  }

  // An exception from a plain call would leave the function without passing an end.
  void end_on_exceptions(ArrayRef<BasicBlock *> blocks) {
    SmallVector<CallInst *> calls;
    for (BasicBlock *block : blocks)
      for (Instruction &instruction : *block)
        if (auto *call = dyn_cast<CallInst>(&instruction);
            call && call->mayThrow() && !call->isInlineAsm() && !call->getIntrinsicID())
          calls.push_back(call);
    if (calls.empty() || function.doesNotThrow())
      return;
    if (!function.hasPersonalityFn())
      function.setPersonalityFn(personality());
    BasicBlock *cleanup = BasicBlock::Create(ir.getContext(), "", &function);
    ir.SetInsertPoint(cleanup);
    LandingPadInst *pad = ir.CreateLandingPad(StructType::get(ir.getPtrTy(), ir.getInt32Ty()), 0);
    pad->setCleanup(true);
    end_before(ir.CreateResume(pad));
    for (CallInst *call : reverse(calls))
      changeToInvokeAndSplitBasicBlock(call, cleanup);
  }

private:
  CallInst *call(Instruction *place, StringRef name, FunctionType *type,
                 ArrayRef<Value *> arguments) {
    FunctionCallee marker = function.getParent()->getOrInsertFunction(name, type);
    cast<Function>(marker.getCallee())->setDoesNotThrow();
    ir.SetInsertPoint(place);
    ir.SetCurrentDebugLocation(location);
    return ir.CreateCall(marker, arguments);
  }

  // Functions are inlined only into those with the same. C's serves any language for a cleanup.
  Constant *personality() {
    Module &module = *function.getParent();
    if (Function *own = module.getFunction("__gxx_personality_v0"))
      return own;
    return cast<Constant>(
        module.getOrInsertFunction("__gcc_personality_v0", FunctionType::get(ir.getInt32Ty(), true))
            .getCallee());
  }

  Function &function;
  IRBuilder<> ir;
  DILocation *location;
  Value *token;
};

// Such as the report of a failed assert, which the passes know by its exact form.
bool is_dead_end(const BasicBlock *block) {
  if (block->size() == 1 && block->getSingleSuccessor())
    block = block->getSingleSuccessor();
  return isa<UnreachableInst>(block->getTerminator());
}

bool is_at(const Loop *loop, unsigned line, unsigned column) {
  DebugLoc start = loop->getStartLoc();
  return start && start.getLine() == line && start.getCol() == column;
}

void find_headers(ArrayRef<Loop *> loops, unsigned line, unsigned column, int rank,
                  SmallVectorImpl<BasicBlock *> &headers) {
  for (Loop *loop : loops) {
    size_t before = headers.size();
    bool matches = is_at(loop, line, column);
    if (!matches || rank)
      find_headers(loop->getSubLoops(), line, column, rank - matches, headers);
    if (matches && headers.size() == before)
      headers.push_back(loop->getHeader());
  }
}

void enclose_loop_at(BasicBlock *header) {
  DominatorTree dominators(*header->getParent());
  LoopInfo loops(dominators);
  Loop *loop = loops.getLoopFor(header);
  DILocation *location = loop->getStartLoc().get();
  if (!loop->getLoopPreheader() &&
      !InsertPreheaderForLoop(loop, &dominators, &loops, nullptr, false))
    return;
  formDedicatedExitBlocks(loop, &dominators, &loops, nullptr, false);
  SmallVector<BasicBlock *> exits;
  loop->getUniqueExitBlocks(exits);
  Enclosure region(loop->getLoopPreheader()->getTerminator(), location);
  for (BasicBlock *exit : exits)
    if (!is_dead_end(exit))
      region.end_before(&*exit->getFirstInsertionPt());
  region.end_on_exceptions(loop->getBlocks());
}

} // namespace

const char *enclose_obstacle(LLVMValueRef function) {
  const Function &own = *unwrap<Function>(function);
  if (own.hasFnAttribute(Attribute::Naked) || own.isPresplitCoroutine())
    return "its function is naked or a coroutine";
  for (const Instruction &instruction : instructions(own)) {
    if (isa<IndirectBrInst, CallBrInst>(instruction) || instruction.getParent()->hasAddressTaken())
      return "its function has a computed 'goto' or an 'asm goto'";
    auto *call = dyn_cast<CallBase>(&instruction);
    if (call && call->isMustTailCall())
      return "its function has a 'musttail' call";
    if (own.getName().contains(".omp_") ||
        (call && call->getCalledOperand()->getName().starts_with("__kmpc_")))
      return "its function has OpenMP directives, and stays OpenMP's";
  }
  return nullptr;
}

void enclose_function(LLVMValueRef function) {
  Function &own = *unwrap<Function>(function);
  DISubprogram *scope = own.getSubprogram();
  SmallVector<BasicBlock *> blocks(make_pointer_range(own));
  Enclosure region(&*own.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(),
                   DILocation::get(own.getContext(), scope->getLine(), 0, scope));
  for (BasicBlock *block : blocks)
    if (isa<ReturnInst, ResumeInst>(block->getTerminator()))
      region.end_before(block->getTerminator());
  region.end_on_exceptions(blocks);
}

void enclose_loop(LLVMValueRef function, unsigned line, unsigned column, int rank) {
  DominatorTree dominators(*unwrap<Function>(function));
  LoopInfo loops(dominators);
  SmallVector<BasicBlock *> headers;
  find_headers(loops.getTopLevelLoops(), line, column, rank, headers);
  for (BasicBlock *header : headers)
    enclose_loop_at(header);
}
