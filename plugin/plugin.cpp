// The plugin's entry: it reads the flags, and hooks the other parts into clang.
//
//   pragma.cpp    while parsing: the pragma becomes an annotation on its statement
//   regions.cpp   after each function: annotations become the calls that marker.cpp builds
//   passes/       at the start of LLVM's pipeline: the calls become launches
//   spell.cpp     when the passes ask: source text for their diagnostics
#include "passes/pipeline.h"
#include "plugin/diagnostic.h"
#include "plugin/pragma.h"
#include "plugin/regions.h"
#include "plugin/spell.h"

#include <clang/AST/DeclGroup.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

using namespace clang;

namespace stencil {
namespace {

struct Flags {
  gpu_target_list targets = {};
  std::string dump_directory;
  bool strict = false;
};

// Removes the debug locations that only the passes wanted, and the module flag that came with them.
void strip_locations(llvm::Module &module) {
  llvm::StripDebugInfo(module);
  llvm::NamedMDNode *flags = module.getModuleFlagsMetadata();
  if (!flags)
    return;
  SmallVector<llvm::MDNode *> all(flags->operands());
  flags->clearOperands();
  for (llvm::MDNode *flag : all)
    if (cast<llvm::MDString>(flag->getOperand(1))->getString() != "Debug Info Version")
      flags->addOperand(flag);
}

struct StencilPass : llvm::PassInfoMixin<StencilPass> {
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
    pipeline_options options = {};
    options.targets = flags.targets;
    options.dump_directory = flags.dump_directory.empty() ? nullptr : flags.dump_directory.c_str();
    options.strict = flags.strict;
    options.last_stage = STAGE_LAUNCH;
    options.source = speller.get();
    options.spell = [](void *source, const char *file, unsigned line, unsigned column,
                       spelling what) {
      return static_cast<Speller *>(source)->spell(file, line, column, what);
    };
    bool changed = speller && pipeline_run(llvm::wrap(&module), &options);
    if (owns_locations)
      strip_locations(module);
    return changed || owns_locations ? llvm::PreservedAnalyses::none()
                                     : llvm::PreservedAnalyses::all();
  }

  static bool isRequired() {
    return true;
  }

  Flags flags;
  bool owns_locations;
  std::unique_ptr<Speller> speller; // null in a file without a pragma
};

Output output_of(const CompilerInstance &compiler) {
  const CodeGenOptions &options = compiler.getCodeGenOpts();
  switch (compiler.getFrontendOpts().ProgramAction) {
  case frontend::EmitLLVM:
    // Text with the passes disabled keeps its markers: it is the input of stencil-passes.so.
    return Output::WithPasses;
  case frontend::EmitAssembly:
  case frontend::EmitBC:
  case frontend::EmitCodeGenOnly:
  case frontend::EmitLLVMOnly:
  case frontend::EmitObj:
    if (!options.DisableLLVMPasses)
      return Output::WithPasses;
    return options.SaveTempsFilePrefix.empty() ? Output::WithoutPasses : Output::SavedTemps;
  default:
    return Output::None;
  }
}

// Sees each declaration just before code generation does.
class Consumer : public SemaConsumer {
public:
  Consumer(CompilerInstance &compiler, Flags flags)
      : compiler(compiler), options(compiler.getCodeGenOpts()), flags(std::move(flags)),
        output(output_of(compiler)),
        asked_for_use_after_scope(options.SanitizeAddressUseAfterScope) {
    if (output != Output::WithPasses)
      return;
    // This cannot wait for a pragma: code generation reads it once, before parsing starts.
    owns_locations = options.getDebugInfo() == llvm::codegenoptions::NoDebugInfo;
    if (owns_locations)
      options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    options.PassBuilderCallbacks.push_back(
        [this](llvm::PassBuilder &builder) { add_pass(builder); });
  }

  // A precompiled header has replaced the predefined macros by now.
  void Initialize(ASTContext &context) override {
    Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.setPredefines("#define __STENCIL__ 1\n" + preprocessor.getPredefines());
    regions.emplace(context, output, flags.strict);
  }

  void InitializeSema(Sema &sema) override {
    parse_pragmas(sema);
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group)
      mark(declaration);
    return true;
  }

  void HandleInlineFunctionDefinition(FunctionDecl *function) override {
    mark(function);
  }

  void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override {
    mark(variable);
  }

private:
  void mark(Decl *declaration) {
    if (!has_pragma && has_seen_pragma(compiler.getPreprocessor()))
      start_marking();
    if (has_pragma)
      regions->mark_regions(declaration);
  }

  // Code generation reads these options anew for each function.
  void start_marking() {
    has_pragma = true;
    if (output != Output::WithPasses)
      return;
    options.DebugColumnInfo = true;
    options.ClearASTBeforeBackend = false; // for the Speller
    // Gives lifetime markers at -O0. Its one other use is by ASan's pass: see add_pass.
    options.SanitizeAddressUseAfterScope = true;
  }

  // Runs after code generation, and before clang chooses its own passes.
  void add_pass(llvm::PassBuilder &builder) {
    options.SanitizeAddressUseAfterScope = asked_for_use_after_scope;
    builder.registerPipelineStartEPCallback(
        [this](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
          std::unique_ptr<Speller> speller;
          if (has_pragma)
            speller = std::make_unique<Speller>(compiler.getASTContext(),
                                                bool(options.DebugInfoMacroExpansionLoc));
          passes.addPass(StencilPass{{}, flags, owns_locations, std::move(speller)});
        });
  }

  CompilerInstance &compiler;
  CodeGenOptions &options;
  Flags flags;
  Output output;
  bool asked_for_use_after_scope;
  bool owns_locations = false;
  bool has_pragma = false;
  std::optional<RegionMarker> regions;
};

class Action : public PluginASTAction {
  ActionType getActionType() override {
    return AddBeforeMainAction;
  }

  // Goes on after a bad flag, since every pragma would otherwise add a warning to the one error.
  bool ParseArgs(const CompilerInstance &compiler,
                 const std::vector<std::string> &arguments) override {
    char problem[GPU_MESSAGE_SIZE];
    gpu_parse_targets(nullptr, &flags.targets, problem);
    for (const std::string &argument : arguments)
      if (std::optional<std::string> problem = parse_flag(argument))
        error(compiler.getDiagnostics(), {}, "invalid flag '-fplugin-arg-stencil-%0': %1")
            << argument << *problem;
    return true;
  }

  // flag = "targets=" list | "dump=" directory | "strict"
  //
  // Returns what is wrong with it, if anything.
  std::optional<std::string> parse_flag(StringRef flag) {
    auto [name, value] = flag.split('=');
    char problem[GPU_MESSAGE_SIZE];
    if (name == "targets") {
      if (value.empty())
        return "expected a list, as in 'targets=nvptx,spirv' or 'targets=none'";
      if (!gpu_parse_targets(value.str().c_str(), &flags.targets, problem))
        return problem;
    } else if (name == "dump") {
      if (value.empty())
        return "expected a directory, as in 'dump=DIR'";
      flags.dump_directory = value;
    } else if (flag == "strict") {
      flags.strict = true;
    } else {
      return "expected 'targets=LIST', 'dump=DIR' or 'strict'";
    }
    return std::nullopt;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    return std::make_unique<Consumer>(compiler, flags);
  }

  Flags flags;
};

FrontendPluginRegistry::Add<Action> action("stencil", "runs #pragma stencil on CPUs and GPUs");

} // namespace
} // namespace stencil
