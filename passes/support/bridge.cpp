#include "passes/support/bridge.h"

#include "targets/ir/analyses.h"
#include "targets/ir/managers.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

void bridge_run_passes(LLVMValueRef function, const char *pipeline) {
  Managers managers;
  FunctionPassManager passes;
  cantFail(managers.builder.parsePassPipeline(passes, pipeline));
  passes.run(*unwrap<Function>(function), managers.functions);
}

void bridge_remove_unreachable_blocks(LLVMValueRef function) {
  EliminateUnreachableBlocks(*unwrap<Function>(function));
}

LLVMValueRef bridge_clone(LLVMValueRef instruction) {
  Instruction *clone = unwrap<Instruction>(instruction)->clone();
  clone->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
  return wrap(clone);
}

bool bridge_is_inlinable(LLVMValueRef function) {
  return isInlineViable(*unwrap<Function>(function)).isSuccess();
}

bool bridge_inline(LLVMValueRef call, void (*found)(void *context, LLVMValueRef call),
                   void *context) {
  InlineFunctionInfo info;
  CallBase &site = *unwrap<CallBase>(call);
  if (!bridge_is_inlinable(wrap(site.getCalledFunction())) ||
      !InlineFunction(site, info).isSuccess())
    return false;
  for (size_t i = 0; found && i < info.InlinedCallSites.size(); i++)
    found(context, wrap(info.InlinedCallSites[i]));
  return true;
}

bool bridge_inline_for_good(LLVMValueRef call, LLVMValueRef callee,
                            void (*found)(void *context, LLVMValueRef call), void *context) {
  CallBase *site = unwrap<CallBase>(call);
  Function *caller = site->getCaller(), *function = unwrap<Function>(callee);
  if (site->getCalledFunction() != function) {
    if (!isLegalToPromote(*site, function))
      return false;
    site = &promoteCallWithIfThenElse(*site, function);
  }
  if (!bridge_inline(wrap(site), found, context))
    return false;
  AttributeFuncs::mergeAttributesForInlining(*caller, *function);
  return true;
}

void bridge_delete_if_unused(LLVMValueRef function) {
  if (unwrap<Function>(function)->isDefTriviallyDead())
    unwrap<Function>(function)->eraseFromParent();
}

static bool can_copy(const Function &function) {
  return !function.hasFnAttribute(Attribute::Naked) && !function.isPresplitCoroutine() &&
         none_of(function, [](const BasicBlock &block) {
           return block.hasAddressTaken() || block.getTerminatingMustTailCall();
         });
}

LLVMValueRef bridge_clone_function(LLVMValueRef function) {
  Function *original = unwrap<Function>(function);
  if (!can_copy(*original))
    return nullptr;
  ValueToValueMapTy map;
  Function *clone = CloneFunction(original, map);
  clone->setLinkage(GlobalValue::InternalLinkage);
  clone->setComdat(nullptr);
  clone->removeFnAttr(Attribute::Memory);
  return wrap(clone);
}

bool bridge_can_copy_callee(LLVMValueRef call) {
  const Function *callee = unwrap<CallBase>(call)->getCalledFunction();
  return callee && !callee->isInterposable() && can_copy(*callee);
}

void bridge_redirect_call(LLVMValueRef call, LLVMValueRef callee) {
  unwrap<CallBase>(call)->setCalledOperand(unwrap(callee));
  unwrap<CallBase>(call)->removeFnAttr(Attribute::Memory);
}

void bridge_copy_target(LLVMValueRef function, LLVMValueRef host) {
  for (Attribute attribute : unwrap<Function>(host)->getAttributes().getFnAttrs())
    if (attribute.isStringAttribute() &&
        any_of(ArrayRef<StringRef>{"target-", "tune-", "min-legal-", "denormal-", "no-builtin"},
               [&](StringRef start) { return attribute.getKindAsString().starts_with(start); }))
      unwrap<Function>(function)->addFnAttr(attribute);
}

bool bridge_is_interposable(LLVMValueRef global) {
  return unwrap<GlobalValue>(global)->isInterposable();
}

bool bridge_is_library_function(LLVMValueRef function) {
  const Function *own = unwrap<Function>(function);
  LibFunc which;
  return library_facts_of(*own->getParent()).getLibFunc(*own, which);
}

bool bridge_calls_setjmp(LLVMValueRef function) {
  return unwrap<Function>(function)->callsFunctionThatReturnsTwice();
}

bool bridge_may_throw(LLVMValueRef function) {
  return any_of(instructions(unwrap<Function>(function)),
                [](const Instruction &instruction) { return instruction.mayThrow(true); });
}

void bridge_make_call(LLVMValueRef invoke) {
  changeToCall(unwrap<InvokeInst>(invoke));
}

bool bridge_only_rounds(LLVMValueRef call) {
  auto *operation = dyn_cast<ConstrainedFPIntrinsic>(unwrap(call));
  return operation && operation->getExceptionBehavior() == fp::ebIgnore &&
         is_contained({RoundingMode::Dynamic, RoundingMode::NearestTiesToEven},
                      operation->getRoundingMode().value_or(RoundingMode::Dynamic));
}

LLVMValueRef bridge_build_unconstrained(LLVMBuilderRef builder, LLVMValueRef call) {
  auto *operation = unwrap<ConstrainedFPIntrinsic>(call);
  IRBuilder<> &ir = *unwrap(builder);
  SmallVector<Value *> inputs(operation->arg_begin(),
                              operation->arg_begin() + operation->getNonMetadataArgCount());
  if (auto *compare = dyn_cast<ConstrainedFPCmpIntrinsic>(operation))
    return wrap(ir.CreateFCmp(compare->getPredicate(), inputs[0], inputs[1]));
  unsigned opcode = 0;
  Intrinsic::ID function = Intrinsic::not_intrinsic;
  Intrinsic::ID constrained = operation->getIntrinsicID();
#define INSTRUCTION(name, count, rounds, id)                                                       \
  opcode = constrained == Intrinsic::id ? Instruction::name : opcode;
#define FUNCTION(name, count, rounds, id)                                                          \
  function = constrained == Intrinsic::id ? Intrinsic::name : function;
#include <llvm/IR/ConstrainedOps.def>
  if (Instruction::isCast(opcode))
    return wrap(
        ir.CreateCast(static_cast<Instruction::CastOps>(opcode), inputs[0], operation->getType()));
  return wrap(opcode ? ir.CreateNAryOp(opcode, inputs)
                     : ir.CreateIntrinsic(operation->getType(), function, inputs));
}

LLVMBasicBlockRef bridge_split_block(LLVMValueRef instruction) {
  Instruction *first = unwrap<Instruction>(instruction);
  return wrap(first->getParent()->splitBasicBlock(first));
}

void bridge_move_before(LLVMValueRef instruction, LLVMValueRef place) {
  move_before(*unwrap<Instruction>(instruction), *unwrap<Instruction>(place));
}

LLVMValueRef bridge_insertion_point(LLVMBuilderRef builder) {
  BasicBlock::iterator point = unwrap(builder)->GetInsertPoint();
  return point == unwrap(builder)->GetInsertBlock()->end() ? nullptr : wrap(&*point);
}

void bridge_set_unlikely(LLVMValueRef branch) {
  Instruction *instruction = unwrap<Instruction>(branch);
  instruction->setMetadata(LLVMContext::MD_prof,
                           MDBuilder(instruction->getContext()).createUnlikelyBranchWeights());
}

void bridge_remove_edges(LLVMValueRef terminator, LLVMBasicBlockRef removed) {
  Instruction *branch = unwrap<Instruction>(terminator);
  BasicBlock *from = branch->getParent(), *gone = unwrap(removed), *kept = nullptr;
  for (BasicBlock *successor : successors(branch))
    kept = successor == gone ? kept : successor;
  for (unsigned i = 0; kept && i < branch->getNumSuccessors(); i++) {
    if (branch->getSuccessor(i) != gone)
      continue;
    gone->removePredecessor(from, /*KeepOneInputPHIs=*/true);
    for (PHINode &phi : kept->phis())
      phi.addIncoming(phi.getIncomingValueForBlock(from), from);
    branch->setSuccessor(i, kept);
  }
}

bool bridge_is_speculatable(LLVMValueRef instruction) {
  const Instruction *value = unwrap<Instruction>(instruction);
  return !value->mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(value);
}

bool bridge_is_same_operation(LLVMValueRef a, LLVMValueRef b) {
  return unwrap<Instruction>(a)->isSameOperationAs(unwrap<Instruction>(b)) &&
         unwrap(a)->hasSameSubclassOptionalData(unwrap(b));
}

bool bridge_touches_memory(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayReadOrWriteMemory();
}

bool bridge_types_differ(LLVMValueRef a, LLVMValueRef b) {
  TargetLibraryInfoImpl facts = library_facts_of(*unwrap<Instruction>(a)->getModule());
  TargetLibraryInfo library(facts);
#if LLVM_VERSION_MAJOR >= 20
  TypeBasedAAResult types(/*UsingTypeSanitizer=*/false);
#else
  TypeBasedAAResult types;
#endif
  AAResults analyses(library);
  analyses.addAAResult(types);
  return analyses.isNoAlias(MemoryLocation::get(unwrap<Instruction>(a)),
                            MemoryLocation::get(unwrap<Instruction>(b)));
}

void bridge_drop_poison_flags(LLVMValueRef instruction) {
  unwrap<Instruction>(instruction)->dropPoisonGeneratingAnnotations();
  unwrap<Instruction>(instruction)->dropUBImplyingAttrsAndUnknownMetadata();
}

void bridge_drop_metadata(LLVMValueRef instruction) {
  unwrap<Instruction>(instruction)->eraseMetadataIf([](unsigned, MDNode *) { return true; });
  unwrap<Instruction>(instruction)->setDebugLoc({});
}

void bridge_set_pure(LLVMValueRef function) {
  unwrap<Function>(function)->setDoesNotAccessMemory();
  unwrap<Function>(function)->setWillReturn();
  unwrap<Function>(function)->setSpeculatable();
}

void bridge_set_marker(LLVMValueRef function) {
  unwrap<Function>(function)->setOnlyAccessesInaccessibleMemory();
  unwrap<Function>(function)->setDoesNotThrow();
}

bool bridge_is_static_variable(LLVMValueRef variable) {
  return unwrap<AllocaInst>(variable)->isStaticAlloca();
}

LLVMValueRef bridge_underlying_object(LLVMValueRef pointer) {
  // In a block that cannot be reached, the steps may go round in a circle.
  return wrap(getUnderlyingObject(unwrap(pointer), /*MaxLookup=*/1 << 16));
}

LLVMValueRef bridge_build_offset(LLVMBuilderRef builder, LLVMValueRef element) {
  Instruction *instruction = unwrap<Instruction>(element);
  return wrap(emitGEPOffset(unwrap(builder), instruction->getDataLayout(), instruction));
}

LLVMValueRef bridge_strip_offsets(LLVMValueRef pointer, LLVMModuleRef module, int64_t *offset) {
  return wrap(
      GetPointerBaseWithConstantOffset(unwrap(pointer), *offset, unwrap(module)->getDataLayout()));
}

LLVMMetadataRef bridge_new_access_group(LLVMContextRef context) {
  return wrap(MDNode::getDistinct(*unwrap(context), {}));
}

void bridge_set_loop_properties(LLVMValueRef branch, LLVMMetadataRef *properties, unsigned count) {
  Instruction *instruction = unwrap<Instruction>(branch);
  SmallVector<Metadata *> operands = {nullptr};
  operands.append(unwrap(properties), unwrap(properties) + count);
  MDNode *id = MDNode::getDistinct(instruction->getContext(), operands);
  id->replaceOperandWith(0, id);
  instruction->setMetadata(LLVMContext::MD_loop, id);
}

void bridge_diagnose(enum diagnostic_kind kind, LLVMValueRef function, LLVMMetadataRef location,
                     const char *name, const char *message) {
  Function &host = *unwrap<Function>(function);
  DiagnosticLocation place = DebugLoc(cast_or_null<DILocation>(unwrap(location)));
  const BasicBlock *region = &host.getEntryBlock();
  LLVMContext &context = host.getContext();
  switch (kind) {
  case DIAGNOSE_PASSED:
    return context.diagnose(OptimizationRemark("stencil", name, place, region) << message);
  case DIAGNOSE_MISSED:
    return context.diagnose(OptimizationRemarkMissed("stencil", name, place, region) << message);
  case DIAGNOSE_WARNING:
    return context.diagnose(DiagnosticInfoOptimizationFailure("stencil", name, place, region)
                            << message);
  case DIAGNOSE_ERROR:
    return context.diagnose(DiagnosticInfoUnsupported(host, message, place));
  }
}
