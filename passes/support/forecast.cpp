// The inliner's choices depend on sizes after simplifying, on constant arguments and on the number
// of callers, so only the pipeline itself can tell them. It runs on a copy of the module, whose
// debug locations are made up: a function's line is its number, and a call's line is its tag.
// Afterwards each instruction's location lists the calls through which it was inlined. For the
// vectoriser's choices, an instruction's line is the number of its loop.
#include "passes/support/forecast.h"

#include "passes/support/marker.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/AlwaysInliner.h>

#include <map>

extern "C" {
#include "targets/ir/ir.h"
}

using namespace llvm;

struct forecast_body {
  LLVMValueRef function = nullptr;
  std::map<unsigned, forecast_body> inlined; // by tag
  DenseSet<LLVMValueRef> callees;
};

struct forecast {
  std::vector<LLVMValueRef> functions; // by number
  std::map<LLVMValueRef, forecast_body> bodies;
};

namespace {

constexpr char CALL_TAG[] = "stencil.call";

// In a context of its own, so that the build's remarks do not hear of it.
std::unique_ptr<Module> copy_into(LLVMContext &context, const Module &module) {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  WriteBitcodeToFile(module, stream, /*ShouldPreserveUseListOrder=*/true);
  context.setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
  return cantFail(parseBitcodeFile(MemoryBufferRef(bytes, module.getName()), context));
}

void remove_markers(Module &module) {
  for (StringRef name : {MARKER_BEGIN, MARKER_END, MARKER_OPEN, MARKER_CLOSE, MARKER_DIRECTIVE})
    for (Function *marker = module.getFunction(name); marker && !marker->use_empty();) {
      auto *call = cast<Instruction>(marker->user_back());
      if (!call->use_empty())
        call->replaceAllUsesWith(Constant::getNullValue(call->getType()));
      call->eraseFromParent();
    }
}

struct Place {
  unsigned line, column;
};

void make_up_locations(Module &module, function_ref<Place(Instruction &)> place_of) {
  StripDebugInfo(module);
  DIBuilder builder(module);
  DIFile *file = builder.createFile("forecast", "");
  builder.createCompileUnit(dwarf::DW_LANG_C, file, "", true, "", 0);
  DISubroutineType *type = builder.createSubroutineType({});
  for (auto [number, function] : enumerate(module)) {
    if (function.isDeclaration())
      continue;
    DISubprogram *scope = builder.createFunction(file, "", "", file, number, type, 0,
                                                 DINode::FlagZero, DISubprogram::SPFlagDefinition);
    function.setSubprogram(scope);
    for (Instruction &instruction : instructions(function)) {
      auto [line, column] = place_of(instruction);
      instruction.setDebugLoc(DILocation::get(module.getContext(), line, column, scope));
    }
  }
  builder.finalize();
}

void optimise(Module &module, const plain_pipeline *pipeline, bool vectorises) {
  LoopAnalysisManager loop_analyses;
  FunctionAnalysisManager function_analyses;
  CGSCCAnalysisManager graph_analyses;
  ModuleAnalysisManager module_analyses;
  // The first to be registered counts, and the builder's own would call the compiler back.
  auto unwatched = [] { return PassInstrumentationAnalysis(); };
  loop_analyses.registerPass(unwatched);
  function_analyses.registerPass(unwatched);
  graph_analyses.registerPass(unwatched);
  module_analyses.registerPass(unwatched);
  PassBuilder bare, &builder = pipeline ? pipeline->builder : bare;
  builder.registerModuleAnalyses(module_analyses);
  builder.registerCGSCCAnalyses(graph_analyses);
  builder.registerFunctionAnalyses(function_analyses);
  builder.registerLoopAnalyses(loop_analyses);
  builder.crossRegisterProxies(loop_analyses, function_analyses, graph_analyses, module_analyses);
  ModulePassManager passes;
  if (pipeline && pipeline->level != OptimizationLevel::O0)
    passes = builder.buildModuleSimplificationPipeline(pipeline->level, ThinOrFullLTOPhase::None);
  else
    passes.addPass(AlwaysInlinerPass());
  if (vectorises)
    passes.addPass(
        builder.buildModuleOptimizationPipeline(pipeline->level, ThinOrFullLTOPhase::None));
  passes.run(module, module_analyses);
}

// Reads one function of the optimised copy. Its specialisations all count as the function.
class Reader {
public:
  Reader(forecast &forecast, const Function &function)
      : functions(forecast.functions), whole(forecast.bodies[original(function.getSubprogram())]) {
    whole.function = original(function.getSubprogram());
  }

  void read(const Instruction &instruction) {
    if (const DILocation *location = instruction.getDebugLoc())
      body_around(location);
    auto *call = dyn_cast<CallBase>(&instruction);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    if (callee && callee->getSubprogram())
      whole.callees.insert(original(callee->getSubprogram()));
  }

private:
  LLVMValueRef original(const DISubprogram *scope) const {
    return functions[scope->getLine()];
  }

  forecast_body &body_around(const DILocation *location) {
    const DILocation *call = location->getInlinedAt();
    if (!call)
      return whole;
    if (forecast_body *body = known.lookup(call))
      return *body;
    forecast_body &body = body_around(call).inlined[call->getLine()];
    body.function = original(location->getScope()->getSubprogram());
    known[call] = &body;
    return body;
  }

  ArrayRef<LLVMValueRef> functions;
  forecast_body &whole;
  DenseMap<const DILocation *, forecast_body *> known;
};

enum Column { OTHER = 1, MULTIPLY_ADD };

// A product that the vectoriser has made has the place of its multiply-add, or none.
bool adds_split_product(Instruction &instruction) {
  using namespace PatternMatch;
  Value *terms;
  if (!match(&instruction, m_Intrinsic<Intrinsic::vector_reduce_fadd>(m_Value(), m_Value(terms))) ||
      instruction.hasAllowReassoc())
    return false;
  while (auto *choice = dyn_cast<SelectInst>(terms))
    terms = choice->getOperand(isa<Constant>(choice->getTrueValue()) ? 2 : 1);
  auto *product = dyn_cast<Instruction>(terms);
  return product && product->getOpcode() == Instruction::FMul &&
         (!product->getDebugLoc() || product->getDebugLoc().getCol() != OTHER);
}

unsigned loop_number_of(const Instruction &instruction) {
  const DILocation *location = instruction.getDebugLoc();
  while (location && !location->getLine())
    location = location->getInlinedAt();
  return location ? location->getLine() : 0;
}

// The innermost loop's number for each block that is in one. A copy of the module gets the same.
DenseMap<const BasicBlock *, unsigned> number_loops(Module &module) {
  DenseMap<const BasicBlock *, unsigned> numbers;
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    DenseMap<const Loop *, unsigned> own;
    for (const BasicBlock &block : function)
      if (const Loop *loop = loops.getLoopFor(&block)) {
        unsigned number = own.try_emplace(loop, numbers.size() + 1).first->second;
        numbers[&block] = number;
      }
  }
  return numbers;
}

DenseSet<unsigned> find_split_loops(const Module &module, const plain_pipeline *pipeline) {
  LLVMContext context;
  std::unique_ptr<Module> copy = copy_into(context, module);
  remove_markers(*copy);
  auto numbers = number_loops(*copy);
  make_up_locations(*copy, [&](Instruction &instruction) {
    return Place{numbers.lookup(instruction.getParent()),
                 ir_calls(wrap(&instruction), "llvm.fmuladd") ? MULTIPLY_ADD : OTHER};
  });
  optimise(*copy, pipeline, /*vectorises=*/true);
  DenseSet<unsigned> split;
  for (Function &function : *copy)
    for (BasicBlock &block : function)
      if (any_of(block, adds_split_product))
        for (const Instruction &instruction : block)
          if (instruction.getType()->isFPOrFPVectorTy())
            split.insert(loop_number_of(instruction));
  split.erase(0);
  return split;
}

} // namespace

void forecast_tag_split_sums(LLVMModuleRef module, const plain_pipeline *pipeline) {
  if (!pipeline || pipeline->level.getSpeedupLevel() < 2 ||
      none_of(*unwrap(module), [](const Function &function) {
        return function.getIntrinsicID() == Intrinsic::fmuladd;
      }))
    return;
  DenseSet<unsigned> split = find_split_loops(*unwrap(module), pipeline);
  SetVector<const BasicBlock *> blocks;
  for (auto [block, number] : number_loops(*unwrap(module)))
    if (split.contains(number))
      blocks.insert(block);
  for (size_t i = 0; i < blocks.size(); i++)
    for (const Instruction &instruction : *blocks[i]) {
      LLVMValueRef callee = ir_callee(wrap(&instruction));
      if (ir_calls(wrap(&instruction), "llvm.fmuladd"))
        ir_set_tag(wrap(&instruction), SPLIT_SUM_TAG, 1);
      else if (callee)
        for (const BasicBlock &block : *unwrap<Function>(callee))
          blocks.insert(&block);
    }
}

forecast *forecast_make(LLVMModuleRef module, const plain_pipeline *pipeline) {
  auto *result = new forecast;
  int tag = 0;
  for (Function &function : *unwrap(module)) {
    result->functions.push_back(wrap(&function));
    for (Instruction &instruction : instructions(function))
      if (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction))
        ir_set_tag(wrap(&instruction), CALL_TAG, ++tag);
  }
  LLVMContext context;
  std::unique_ptr<Module> copy = copy_into(context, *unwrap(module));
  remove_markers(*copy);
  make_up_locations(*copy, [](Instruction &instruction) {
    return Place{static_cast<unsigned>(std::max(ir_tag(wrap(&instruction), CALL_TAG), 0)), 0};
  });
  optimise(*copy, pipeline, /*vectorises=*/false);
  for (const Function &function : *copy) {
    if (!function.getSubprogram())
      continue;
    Reader reader(*result, function);
    for (const Instruction &instruction : instructions(function))
      reader.read(instruction);
  }
  return result;
}

void forecast_free(forecast *forecast) {
  delete forecast;
}

const forecast_body *forecast_of(const forecast *forecast, LLVMValueRef function) {
  auto found = forecast->bodies.find(function);
  return found == forecast->bodies.end() ? nullptr : &found->second;
}

bool forecast_still_calls(const forecast_body *body, LLVMValueRef callee) {
  return body->callees.contains(callee);
}

const forecast_body *forecast_at(const forecast_body *body, LLVMValueRef call) {
  auto found = body->inlined.find(ir_tag(call, CALL_TAG));
  return found == body->inlined.end() ? nullptr : &found->second;
}

LLVMValueRef forecast_function(const forecast_body *body) {
  return body->function;
}
