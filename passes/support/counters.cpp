#include "passes/support/counters.h"

#include "passes/support/analyses.h"
#include "passes/support/bridge.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

void call_marker(IRBuilder<> &builder, StringRef name, ArrayRef<Value *> arguments) {
  SmallVector<Type *> types = to_vector(map_range(arguments, std::mem_fn(&Value::getType)));
  FunctionType *type = FunctionType::get(builder.getVoidTy(), types, false);
  FunctionCallee marker = builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type);
  bridge_set_marker(wrap(marker.getCallee()));
  builder.CreateCall(marker, arguments);
}

class Rewriter {
public:
  Rewriter(flow &analyses, Loop &loop)
      : evolution(analyses.evolution), loop(loop), header(loop.getHeader()),
        latch(loop.getLoopLatch()), preheader(loop.getLoopPreheader()),
        builder(header->getContext()), word(builder.getInt64Ty()) {}

  void run() {
    hoist_bound();
    hoist_arithmetic();
    hide_long_inputs();
    bool tests_first =
        header != latch && loop.isLoopExiting(header) &&
        all_of(*header, [](const Instruction &instruction) {
          return !instruction.mayReadOrWriteMemory() && !isa<AllocaInst>(instruction);
        });
    if (!(tests_first && find_count(header)) &&
        !(loop.getExitingBlock() == latch && find_count(latch)))
      return;
    expand();
    rewrite_inductions();
    rewrite_carried_indices();
    move_test_to_header();
  }

private:
  struct Induction {
    PHINode *phi;
    Value *step;
    bool no_wrap;
  };

  // What is used after the loop too would else reach its users through a phi, and so be opaque. So
  // would a bound like `row.size()`, which the header computes from loads that have left it.
  void hoist_arithmetic() {
    for (BasicBlock *block : loop.blocks())
      for (Instruction &instruction : make_early_inc_range(*block))
        if (bool changed = false; !loop.isOutermost() && instruction.getType()->isIntOrPtrTy() &&
                                  (block == header || any_of(instruction.users(), [&](User *user) {
                                     return !loop.contains(cast<Instruction>(user));
                                   })))
          loop.makeLoopInvariant(&instruction, changed);
  }

  // A bound may come from an accessor that checks its argument. The header runs at least once.
  bool hoist_cold_test(Instruction &instruction) {
    auto *call = dyn_cast<CallInst>(&instruction);
    bool changed = false;
    if (!call || call->getCalledOperand()->getName() != ASSERT_MARKER ||
        cast<ConstantInt>(call->getArgOperand(1))->getSExtValue() != COLD_INDEX ||
        !loop.makeLoopInvariant(call->getArgOperand(0), changed))
      return false;
    move_before(*call, *preheader->getTerminator());
    return true;
  }

  // In `j < length[i]`, only the assumption that the nest does not write it makes a bound
  // invariant.
  void hoist_bound() {
    if (header == latch || !loop.isLoopExiting(header))
      return;
    for (Instruction &instruction : make_early_inc_range(*header)) {
      auto *load = dyn_cast<LoadInst>(&instruction);
      bool changed = false;
      if (hoist_cold_test(instruction))
        continue;
      // ScalarEvolution cannot see through these, as in the size of a std::vector.
      if (is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr},
                       instruction.getOpcode()))
        loop.makeLoopInvariant(&instruction, changed);
      if (!load || loop.isOutermost() || is_written(load->getPointerOperand()) ||
          !loop.makeLoopInvariant(load->getPointerOperand(), changed)) {
        if (instruction.mayHaveSideEffects())
          return;
        continue;
      }
      move_before(*load, *preheader->getTerminator());
      builder.SetInsertPoint(preheader->getTerminator());
      call_marker(builder, BOUND_MARKER, load);
    }
  }

  // SCEVExpander takes the square of an expression's size, and cannot see through a freeze.
  void hide_long_inputs() {
    enum { LONGEST_EXPRESSION = 1000 };
    builder.SetInsertPoint(preheader->getTerminator());
    SmallDenseMap<Value *, Value *> frozen;
    for (BasicBlock *block : loop.blocks())
      for (Instruction &instruction : *block)
        for (Use &input : instruction.operands()) {
          if (!input->getType()->isIntegerTy() || !loop.isLoopInvariant(input) ||
              evolution.getSCEV(input)->getExpressionSize() <= LONGEST_EXPRESSION)
            continue;
          Value *&opaque = frozen[input];
          input = opaque = opaque ? opaque : builder.CreateFreeze(input);
          evolution.forgetValue(&instruction);
        }
  }

  bool is_written(const Value *pointer) const {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
    const Value *object = objects.front();
    return objects.size() > 1 || isa<AllocaInst>(object) ||
           any_of(instructions(header->getParent()), [&](const Instruction &instruction) {
             auto *store = dyn_cast<StoreInst>(&instruction);
             return store && getUnderlyingObject(store->getPointerOperand()) == object;
           });
  }

  bool find_count(BasicBlock *exiting) {
    test = dyn_cast<BranchInst>(exiting->getTerminator());
    if (!test)
      return false;
    bool exits_if = !loop.contains(test->getSuccessor(0));
    Value *whole = test->getCondition(), *left = nullptr, *right = nullptr;
    // C++20 makes an iterator's != of its ==.
    for (Value *opposite; match(whole, m_Not(m_Value(opposite))); whole = opposite)
      exits_if = !exits_if;
    if (exiting != latch && !(exits_if ? match(whole, m_LogicalOr(m_Value(left), m_Value(right)))
                                       : match(whole, m_LogicalAnd(m_Value(left), m_Value(right)))))
      left = right = nullptr;

    for (Value *condition : {whole, left, right}) {
      if (!condition)
        break;
      keeps_test = condition != whole;
      bool only_exit = !keeps_test && loop.getExitingBlock();
      auto limit = evolution.computeExitLimitFromCond(&loop, condition, exits_if, only_exit, true);
      predicates.assign(limit.Predicates.begin(), limit.Predicates.end());
      bool found = !isa<SCEVCouldNotCompute>(limit.ExactNotTaken) &&
                   limit.ExactNotTaken->getType()->getIntegerBitWidth() <= 64 &&
                   scev_expander(evolution).isSafeToExpand(limit.ExactNotTaken);
      count = found ? evolution.getNoopOrZeroExtend(limit.ExactNotTaken, word)
                    : count_unless_wrapping(dyn_cast<ICmpInst>(condition), exits_if);
      if (!count)
        continue;
      if (const SCEV *simpler = count_as_difference(dyn_cast<ICmpInst>(condition), exits_if))
        count = simpler;
      if (exiting == latch)
        count = evolution.getAddExpr(count, evolution.getOne(word));
      if (scev_expander(evolution).isSafeToExpandAt(count, preheader->getTerminator()))
        return true;
    }
    return false;
  }

  const SCEV *extend(const SCEV *value, bool is_signed) {
    if (value->getType()->isPointerTy())
      return evolution.getPtrToIntExpr(value, word);
    return is_signed ? evolution.getNoopOrSignExtend(value, word)
                     : evolution.getNoopOrZeroExtend(value, word);
  }

  void assume_within(const SCEV *value, int64_t low, int64_t high) {
    predicates.push_back(evolution.getComparePredicate(ICmpInst::ICMP_SGE, value,
                                                       evolution.getConstant(word, low, true)));
    predicates.push_back(evolution.getComparePredicate(ICmpInst::ICMP_SLE, value,
                                                       evolution.getConstant(word, high, true)));
  }

  // ScalarEvolution gives up on `i <= n` for an unsigned i, and on a step of unknown sign. They are
  // counted as they were meant, on the assumption that the counter moves towards its bound and ends
  // within its type.
  const SCEV *count_unless_wrapping(ICmpInst *compare, bool exits_if) {
    if (!compare || compare->isEquality() ||
        !evolution.isSCEVable(compare->getOperand(0)->getType()) ||
        evolution.getTypeSizeInBits(compare->getOperand(0)->getType()) > 64)
      return nullptr;
    ICmpInst::Predicate stays = exits_if ? compare->getInversePredicate() : compare->getPredicate();
    const SCEV *moving = evolution.getSCEV(compare->getOperand(0));
    const SCEV *bound = evolution.getSCEV(compare->getOperand(1));
    if (!evolution.isLoopInvariant(bound, &loop)) {
      std::swap(moving, bound);
      stays = ICmpInst::getSwappedPredicate(stays);
    }
    bool is_signed = ICmpInst::isSigned(stays),
         rises = ICmpInst::isLT(stays) || ICmpInst::isLE(stays);
    if (auto *down = dyn_cast<SCEVAddRecExpr>(moving);
        down && down->getLoop() == &loop && stays == ICmpInst::ICMP_ULT &&
        down->getType()->isIntegerTy() && down->getOperand(1)->isAllOnesValue() &&
        evolution.isLoopInvariant(bound, &loop)) {
      // In `for (size_t i = n - 1; i < n; i--)` the wrap is what ends the loop.
      const SCEV *trips = evolution.getAddExpr(down->getStart(), evolution.getOne(down->getType()));
      predicates = {evolution.getComparePredicate(ICmpInst::ICMP_ULE, trips, bound)};
      return extend(trips, false);
    }
    bound = extend(bound, is_signed);
    if (isa<SCEVZeroExtendExpr>(moving) || (isa<SCEVSignExtendExpr>(moving) && is_signed)) {
      is_signed = isa<SCEVSignExtendExpr>(moving);
      moving = cast<SCEVCastExpr>(moving)->getOperand();
    }
    auto *induction = dyn_cast<SCEVAddRecExpr>(moving);
    if (!induction || induction->getLoop() != &loop || !induction->isAffine() ||
        isa<SCEVCouldNotCompute>(bound) || !evolution.isLoopInvariant(bound, &loop))
      return nullptr;

    const SCEV *start = extend(induction->getStart(), is_signed),
               *step = extend(induction->getOperand(1), true);
    const SCEV *forward = rises ? step : evolution.getNegativeSCEV(step);
    const SCEV *stride = evolution.getSMaxExpr(forward, evolution.getOne(word));
    const SCEV *distance =
        rises ? evolution.getMinusSCEV(bound, start) : evolution.getMinusSCEV(start, bound);
    distance = evolution.getAddExpr(
        distance, stride, evolution.getConstant(word, -ICmpInst::isStrictPredicate(stays), true));
    const SCEV *trips =
        evolution.getUDivExpr(evolution.getSMaxExpr(distance, evolution.getZero(word)), stride);

    unsigned bits = std::min<unsigned>(evolution.getTypeSizeInBits(moving->getType()), 60);
    int64_t low = is_signed ? minIntN(bits) : 0, high = is_signed ? maxIntN(bits) : maxUIntN(bits);
    predicates.clear();
    assume_within(forward, 1, maxIntN(60));
    assume_within(bound, ICmpInst::isSigned(stays) ? minIntN(60) : 0, maxIntN(60));
    assume_within(start, low, high);
    assume_within(evolution.getAddExpr(start, evolution.getMulExpr(trips, step)), low, high);
    return trips;
  }

  // The value as a word, with the extension taken through whatever C says cannot overflow.
  const SCEV *widen(Value *value, int depth = 0) {
    Value *a, *b;
    if (value->getType()->isPointerTy())
      return evolution.getPtrToIntExpr(evolution.getSCEV(value), word);
    if (depth < 8 && match(value, m_NSWAdd(m_Value(a), m_Value(b))))
      return evolution.getAddExpr(widen(a, depth + 1), widen(b, depth + 1));
    if (depth < 8 && match(value, m_NSWSub(m_Value(a), m_Value(b))))
      return evolution.getMinusSCEV(widen(a, depth + 1), widen(b, depth + 1));
    return evolution.getNoopOrSignExtend(evolution.getSCEV(value), word);
  }

  // From y - r to y + r, or from p to p + n, the count is the same at every point of the nest.
  // ScalarEvolution keeps y or p in it, in case they wrap.
  const SCEV *count_as_difference(ICmpInst *compare, bool exits_if) {
    auto *phi = compare ? dyn_cast<PHINode>(compare->getOperand(0)) : nullptr;
    if (!phi || phi->getParent() != header || loop.isOutermost() ||
        evolution.isLoopInvariant(count, loop.getOutermostLoop()))
      return nullptr;
    auto *induction = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(phi));
    auto *step = induction ? dyn_cast<SCEVConstant>(induction->getOperand(1)) : nullptr;
    ICmpInst::Predicate stays = exits_if ? compare->getInversePredicate() : compare->getPredicate();
    if (!step || step->isZero() || ICmpInst::isEquality(stays) ||
        !(phi->getType()->isPointerTy() ||
          (ICmpInst::isSigned(stays) && induction->hasNoSignedWrap())))
      return nullptr;
    int64_t stride = step->getAPInt().getSExtValue();
    if ((stride > 0) != (ICmpInst::isLT(stays) || ICmpInst::isLE(stays)))
      return nullptr;
    const SCEV *start = widen(phi->getIncomingValueForBlock(preheader));
    const SCEV *bound = widen(compare->getOperand(1));
    const SCEV *distance =
        stride > 0 ? evolution.getMinusSCEV(bound, start) : evolution.getMinusSCEV(start, bound);
    if (!evolution.isLoopInvariant(distance, loop.getOutermostLoop()))
      return nullptr;
    distance = evolution.getAddExpr(
        distance,
        evolution.getConstant(word, std::abs(stride) - ICmpInst::isStrictPredicate(stays)));
    return evolution.getUDivExpr(evolution.getSMaxExpr(distance, evolution.getZero(word)),
                                 evolution.getConstant(word, std::abs(stride)));
  }

  // Emits, before the loop, all that needs ScalarEvolution.
  void expand() {
    scev_expander expander(evolution);
    Instruction *before = preheader->getTerminator();
    count_value = expander.expandCodeFor(count, word, before);
    for (const SCEVPredicate *predicate : predicates) {
      Value *fails = expander.expandCodeForPredicate(predicate, before);
      builder.SetInsertPoint(before);
      builder.SetCurrentDebugLocation(loop.getStartLoc());
      call_marker(builder, ASSERT_MARKER, {builder.CreateNot(fails), builder.getInt32(WRAP_INDEX)});
    }
    for (PHINode &phi : header->phis()) {
      if (!evolution.isSCEVable(phi.getType()) || evolution.getTypeSizeInBits(phi.getType()) > 64)
        continue;
      auto *induction = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&phi));
      if (!induction || induction->getLoop() != &loop || !induction->isAffine() ||
          !expander.isSafeToExpandAt(induction->getOperand(1), before))
        continue;
      const SCEV *step = evolution.getNoopOrSignExtend(induction->getOperand(1), word);
      inductions.push_back(
          {&phi, expander.expandCodeFor(step, word, before), induction->hasNoSignedWrap()});
    }
  }

  void rewrite_inductions() {
    builder.SetInsertPoint(header->begin());
    counter = builder.CreatePHI(word, 2, "counter");
    counter->setMetadata(COUNTER_TAG, MDNode::get(header->getContext(),
                                                  ConstantAsMetadata::get(builder.getInt32(1))));
    counter->addIncoming(builder.getInt64(0), preheader);
    builder.SetInsertPoint(latch->getTerminator());
    counter->addIncoming(builder.CreateAdd(counter, builder.getInt64(1), "", true, true), latch);

    builder.SetInsertPoint(header->getFirstInsertionPt());
    for (const Induction &induction : inductions) {
      Type *type = induction.phi->getType();
      Value *start = induction.phi->getIncomingValueForBlock(preheader), *value = counter;
      if (!match(induction.step, m_One()))
        value = builder.CreateMul(counter, induction.step);
      if (type->isPointerTy())
        value = builder.CreatePtrAdd(start, value);
      else if (!match(start, m_Zero()))
        value = builder.CreateAdd(builder.CreateSExt(start, word), value);
      if (!type->isPointerTy())
        value = builder.CreateTrunc(value, type, "", false, induction.no_wrap);
      induction.phi->replaceAllUsesWith(value);
      induction.phi->eraseFromParent();
    }
  }

  // Whether `next` is c - x, x ^ c, -x or !x. Each repeats itself after two steps.
  bool is_toggle(PHINode *phi, Value *next) const {
    Value *other = nullptr;
    return (match(next, m_Sub(m_Value(other), m_Specific(phi))) ||
            match(next, m_c_Xor(m_Specific(phi), m_Value(other))) ||
            match(next, m_FNeg(m_Specific(phi))) ||
            match(next,
                  m_ZExt(m_CombineOr(
                      m_SpecificICmp(ICmpInst::ICMP_EQ, m_Specific(phi), m_Zero()),
                      m_Not(m_SpecificICmp(ICmpInst::ICMP_NE, m_Specific(phi), m_Zero())))))) &&
           (!other || loop.isLoopInvariant(other));
  }

  // One that is only kept for after the loop is better left a last value.
  bool is_previous_index(PHINode *phi, Value *next) const {
    return phi->getType()->isIntOrPtrTy() && is_closed(next) &&
           any_of(phi->users(), [&](User *user) {
             return loop.contains(cast<Instruction>(user)) && !isa<PHINode, SelectInst>(user);
           });
  }

  // Old code carries what follows from the counter: `start = 3 - start` for the colours of a board,
  // or `left = j++` for a periodic neighbour.
  void rewrite_carried_indices() {
    for (PHINode &phi : make_early_inc_range(header->phis())) {
      Value *next = phi.getIncomingValueForBlock(latch),
            *steps[3] = {phi.getIncomingValueForBlock(preheader)};
      if (&phi != counter && is_previous_index(&phi, next)) {
        builder.SetInsertPoint(header->getFirstInsertionPt());
        DenseMap<Value *, Value *> known = {
            {counter, builder.CreateSub(counter, builder.getInt64(1))}};
        Value *previous = recompute(next, known);
        phi.replaceAllUsesWith(
            builder.CreateSelect(builder.CreateIsNull(counter), steps[0], previous));
        phi.eraseFromParent();
        continue;
      }
      if (!is_toggle(&phi, next))
        continue;
      builder.SetInsertPoint(preheader->getTerminator());
      for (int i = 1; i < 3; i++) {
        DenseMap<Value *, Value *> known = {{&phi, steps[i - 1]}};
        steps[i] = recompute(next, known);
      }
      builder.SetInsertPoint(header->getFirstInsertionPt());
      if (isa<ZExtInst>(next))
        steps[0] = builder.CreateSelect(builder.CreateIsNull(counter), steps[0], steps[2]);
      phi.replaceAllUsesWith(builder.CreateSelect(
          builder.CreateIsNull(builder.CreateAnd(counter, 1)), steps[0], steps[1]));
      phi.eraseFromParent();
    }
  }

  // Whether `value` follows from the counter and what was there before the loop.
  bool is_closed(Value *value, int depth = 0) const {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || !loop.contains(instruction) || value == counter)
      return true;
    return depth < 6 && !isa<PHINode>(value) && !instruction->mayReadOrWriteMemory() &&
           isSafeToSpeculativelyExecute(instruction) &&
           all_of(instruction->operands(), [&](Value *part) { return is_closed(part, depth + 1); });
  }

  // Computes a value of the loop again at the builder, from the values in `known`.
  Value *recompute(Value *value, DenseMap<Value *, Value *> &known) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (Value *found = known.lookup(value))
      return found;
    if (!instruction || !loop.contains(instruction) || isa<PHINode>(value))
      return value;
    Instruction *copy = instruction->clone();
    for (Use &part : copy->operands())
      part = recompute(part, known);
    return known[value] = builder.Insert(copy);
  }

  // A phi that has, at the top of an iteration, what `value` was in the one before.
  Value *carry(Value *value) {
    for (PHINode &phi : header->phis())
      if (phi.getIncomingValueForBlock(latch) == value)
        return &phi;
    PHINode *phi = PHINode::Create(value->getType(), 2, "", header->getFirstNonPHIIt());
    phi->addIncoming(Constant::getNullValue(value->getType()), preheader);
    phi->addIncoming(value, latch);
    return phi;
  }

  void move_test_to_header() {
    bool tests_last = test->getParent() == latch;
    unsigned leaving = loop.contains(test->getSuccessor(0));
    BasicBlock *exit = test->getSuccessor(leaving), *stay = test->getSuccessor(!leaving);
    BasicBlock *done = BasicBlock::Create(header->getContext(), "done", header->getParent(), exit);
    builder.SetInsertPoint(done);
    DenseMap<Value *, Value *> known;
    known[counter] = tests_last ? builder.CreateSub(count_value, builder.getInt64(1)) : count_value;
    for (PHINode &phi : exit->phis()) {
      Value *value = phi.getIncomingValueForBlock(test->getParent());
      phi.addIncoming(tests_last && !is_closed(value) ? carry(value) : recompute(value, known),
                      done);
    }
    builder.CreateBr(exit);

    BasicBlock *body = header->splitBasicBlock(header->getFirstNonPHIIt(), "body");
    header->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(header);
    builder.CreateCondBr(builder.CreateICmpULT(counter, count_value), body, done);
    if (keeps_test)
      return;
    exit->removePredecessor(test->getParent());
    builder.SetInsertPoint(test);
    builder.CreateBr(stay)->copyMetadata(*test, LLVMContext::MD_loop);
    test->eraseFromParent();
  }

  ScalarEvolution &evolution;
  Loop &loop;
  BasicBlock *header, *latch, *preheader;
  IRBuilder<> builder;
  Type *word;

  BranchInst *test = nullptr;
  bool keeps_test = false; // only part of its condition is counted
  const SCEV *count = nullptr;
  SmallVector<const SCEVPredicate *> predicates;
  Value *count_value = nullptr;
  SmallVector<Induction> inductions;
  PHINode *counter = nullptr;
};

// ScalarEvolution looks for guards in each test on the way to a loop, as far back as blocks have
// one predecessor. The ends of earlier loops are such tests, and it analyses those loops in turn.
// Returns a branch, with both its sides to the preheader, that ends the search.
BranchInst *hide_guards(flow &analyses, Loop &loop) {
  BasicBlock *before = loop.getLoopPreheader();
  BasicBlock *preheader =
      SplitBlock(before, before->getTerminator(), &analyses.dominators, &analyses.loops);
  before->getTerminator()->eraseFromParent();
  return BranchInst::Create(preheader, preheader, ConstantInt::getTrue(before->getContext()),
                            before);
}

void show_guards(BranchInst *branch) {
  BasicBlock *preheader = branch->getSuccessor(0);
  ReplaceInstWithInst(branch, BranchInst::Create(preheader));
  MergeBlockIntoPredecessor(preheader);
}

} // namespace

void counters_rewrite(LLVMValueRef body) {
  enum { MANY_SIBLINGS = 12 };
  Function &function = *unwrap<Function>(body);
  for (Instruction &instruction : instructions(function))
    instruction.setMetadata(COUNTER_TAG, nullptr);
  // Inner loops first, and with fresh analyses for each.
  SmallPtrSet<BasicBlock *, 16> seen;
  for (;;) {
    flow analyses(function);
    analyses.simplify_loops();
    SmallVector<Loop *, 4> loops = analyses.loops.getLoopsInPreorder();
    auto next = find_if(reverse(loops), [&](Loop *loop) { return !seen.count(loop->getHeader()); });
    if (next == loops.rend())
      return;
    seen.insert((*next)->getHeader());
    if (!(*next)->isLoopSimplifyForm())
      continue;
    Loop *parent = (*next)->getParentLoop();
    BranchInst *screen = parent && parent->getSubLoops().size() > MANY_SIBLINGS
                             ? hide_guards(analyses, **next)
                             : nullptr;
    Rewriter(analyses, **next).run();
    if (screen)
      show_guards(screen);
  }
}

void counters_freeze(LLVMBuilderRef builder, LLVMValueRef load) {
  call_marker(*unwrap(builder), BOUND_MARKER, unwrap(load));
}
