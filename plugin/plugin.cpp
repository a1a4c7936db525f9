// The plugin's entry: it reads the flags, and hooks the other parts into clang.
//
//   version.cpp        on loading: another version of clang is turned away
//   preprocess.cpp     under -E, in place of all that follows: the pragma is printed
//   pragma.cpp         while parsing: what clauses.cpp reads becomes an annotation on the statement
//   assumption.cpp     for that: what stands for the annotation in clang 19
//   function_head.cpp  for that: finds the body of a function after the pragma
//   near_misses.cpp    while parsing: warnings of pragmas that are misspelt
//   regions.cpp        after each function: annotations become the calls that marker.cpp builds
//   uses.cpp           just before that: warnings of sections that are used without `host`
//   passes/            at the start of LLVM's pipeline: the calls become launches
//   spell.cpp          when the passes ask: source text for their diagnostics
//   system_headers.cpp when they choose loops themselves: which files are not the user's
#include "passes/pipeline.h"
#include "passes/support/stack.h"
#include "plugin/diagnostic.h"
#include "plugin/near_misses.h"
#include "plugin/pragma.h"
#include "plugin/preprocess.h"
#include "plugin/regions.h"
#include "plugin/registration.h"
#include "plugin/spell.h"
#include "plugin/system_headers.h"

#include <clang/AST/DeclGroup.h>
#include <clang/Basic/SourceManagerInternals.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/GlobPattern.h>

using namespace clang;

namespace stencil {
namespace {

struct Flags {
  gpu_target_list targets = {};
  stencil_cpu_level widest = STENCIL_WIDEST;
  std::string dump_directory;
  bool strict = false, surveys = false;
  std::vector<std::string> functions;
};

// What the passes may ask about.
struct Source {
  Speller speller;
  std::optional<SystemHeaders> system_headers;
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

// Clang shows a pass's diagnostic at its line only in a file that it has opened. Line markers, as
// in the output of -E or of a generator, name others.
void open_files_of_line_markers(SourceManager &sources) {
  if (!sources.hasLineTable())
    return;
  const LineTableInfo &markers = sources.getLineTable();
  for (unsigned i = 0; i < markers.getNumFilenames(); i++) {
    OptionalFileEntryRef file = sources.getFileManager().getOptionalFileRef(markers.getFilename(i));
    if (file && file->getSize() > 0 && sources.translateFile(*file).isInvalid())
      sources.createFileID(*file, {}, SrcMgr::C_User);
  }
}

struct StencilPass : llvm::PassInfoMixin<StencilPass> {
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
    return change(module) ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
  }

  static bool isRequired() {
    return true;
  }

  std::function<bool(llvm::Module &)> change;
};

Output output_of(const CompilerInstance &compiler) {
  switch (compiler.getFrontendOpts().ProgramAction) {
  case frontend::EmitLLVM: // with the passes disabled, this is the input of stencil-passes.so
  case frontend::EmitBC:
    return Output::WithPasses;
  case frontend::EmitAssembly:
  case frontend::EmitCodeGenOnly:
  case frontend::EmitLLVMOnly:
  case frontend::EmitObj:
    return compiler.getCodeGenOpts().DisableLLVMPasses ? Output::WithoutPasses : Output::WithPasses;
  default:
    return Output::None;
  }
}

llvm::OptimizationLevel level_of(const CodeGenOptions &options) {
  using Level = llvm::OptimizationLevel;
  if (options.OptimizeSize)
    return options.OptimizeSize == 1 ? Level::Os : Level::Oz;
  return std::array{Level::O0, Level::O1, Level::O2, Level::O3}[options.OptimizationLevel];
}

bool locates_whole_macros([[maybe_unused]] const CodeGenOptions &options) {
#if LLVM_VERSION_MAJOR >= 22
  return options.DebugInfoMacroExpansionLoc;
#else
  return true;
#endif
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
    if (this->flags.surveys)
      compiler.getDiagnostics().setSeverity(diag::remark_fe_backend_optimization_remark_analysis,
                                            diag::Severity::Remark, {});
    // This cannot wait for a pragma: code generation decides before parsing starts whether to keep
    // locations. Under --coverage it keeps them anyway, for a pass of its own.
    owns_locations = options.getDebugInfo() == llvm::codegenoptions::NoDebugInfo && !has_gcov();
    if (owns_locations)
      options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    options.PassBuilderCallbacks.push_back(
        [this](llvm::PassBuilder &builder) { add_pass(builder); });
  }

  // A precompiled header has replaced the predefined macros by now.
  void Initialize(ASTContext &context) override {
    Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.setPredefines(
        (Twine("#define ") + STENCIL_MACRO + " 1\n" + preprocessor.getPredefines()).str());
    regions = std::make_unique<RegionMarker>(context, output, flags.strict);
  }

  void InitializeSema(Sema &sema) override {
    ArrayRef<FrontendInputFile> inputs = compiler.getFrontendOpts().Inputs;
    parse_pragmas(sema, llvm::any_of(inputs, std::mem_fn(&FrontendInputFile::isPreprocessed)));
    warn_of_near_misses(sema.getPreprocessor());
    // Code generation has decided by now. OpenMP would go on to put locations in its strings.
    if (owns_locations)
      options.setDebugInfo(llvm::codegenoptions::NoDebugInfo);
    // A function that a region calls may be emitted before the region is read.
    if (main_file_has_pragma(sema.getSourceManager(), sema.getLangOpts()))
      start_marking();
    if (output == Output::WithPasses && (flags.surveys || !flags.functions.empty()))
      start_choosing();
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
    auto work = [&] { regions->mark_regions(declaration); };
    if (has_pragma)
      stack_run_on_large([](void *call) { (*static_cast<decltype(work) *>(call))(); }, &work);
  }

  void start_marking() {
    has_pragma = true;
    if (output == Output::WithPasses)
      prepare_for_passes(/*may_change_code=*/true);
  }

  void start_choosing() {
    chooses = is_supported(compiler.getTarget());
    if (chooses)
      prepare_for_passes(!flags.functions.empty());
    else
      warn(compiler.getDiagnostics(), {},
           Twine("no loop is looked at: the host is not ") + pipeline_host_name() + " Linux");
  }

  // Code generation reads these options anew for each function.
  void prepare_for_passes(bool may_change_code) {
    options.DebugColumnInfo = true;
    options.ClearASTBeforeBackend = false; // for the Speller
    // Gives lifetime markers at -O0. Its one other use is by ASan's pass: see add_pass.
    if (may_change_code)
      options.SanitizeAddressUseAfterScope = true;
  }

  // Runs after code generation, and before clang chooses its own passes.
  void add_pass(llvm::PassBuilder &builder) {
    options.SanitizeAddressUseAfterScope = asked_for_use_after_scope;
    plain.emplace(plain_pipeline{builder, level_of(options)});
    llvm::PassInstrumentationCallbacks &callbacks = *builder.getPassInstrumentationCallbacks();
    if (options.DisableLLVMPasses) {
      if (compiler.getFrontendOpts().ProgramAction == frontend::EmitBC)
        run_before_writing(callbacks);
    } else if (options.hasProfileClangInstr() || has_gcov()) {
      run_after_counters(builder, callbacks);
    } else {
      builder.registerPipelineStartEPCallback(
          [this](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
            passes.addPass(StencilPass{{}, [this](llvm::Module &module) { return run(module); }});
          });
    }
  }

  bool has_gcov() const {
    return !options.CoverageNotesFile.empty() || !options.CoverageDataFile.empty();
  }

  // To a nest, the counters of a coverage build are integer sums, so the counts stay exact. But
  // clang's passes that add them come after any that a plugin can add.
  void run_after_counters(llvm::PassBuilder &builder,
                          llvm::PassInstrumentationCallbacks &callbacks) {
    builder.registerAnalysisRegistrationCallback(
        [this](llvm::ModuleAnalysisManager &manager) { analyses = &manager; });
    StringRef last =
        options.hasProfileClangInstr() ? "InstrProfilingLoweringPass" : "GCOVProfilerPass";
    callbacks.registerAfterPassCallback(
        [this, last](StringRef pass, llvm::Any unit, const llvm::PreservedAnalyses &) {
          if (pass != last || !analyses)
            return;
          auto &module = const_cast<llvm::Module &>(*llvm::any_cast<const llvm::Module *>(unit));
          llvm::ModuleAnalysisManager *stale = analyses; // a forecast registers its own
          run(module);
          stale->invalidate(module, llvm::PreservedAnalyses::none());
          analyses = nullptr;
        });
  }

  // Under -save-temps this run of clang only writes bitcode, and the one that optimises it never
  // calls a plugin. With no pipeline to join, the last chance is just before the writer's pass.
  void run_before_writing(llvm::PassInstrumentationCallbacks &callbacks) {
    callbacks.registerBeforeNonSkippedPassCallback(
        [this, done = false](StringRef, llvm::Any unit) mutable {
          auto *module = llvm::any_cast<const llvm::Module *>(&unit);
          if (module && !std::exchange(done, true))
            run(const_cast<llvm::Module &>(**module));
        });
  }

  // Returns whether the module changed.
  bool run(llvm::Module &module) {
    bool changed = (has_pragma || chooses) && accelerate(module);
    if (owns_locations)
      strip_locations(module);
    return changed || owns_locations;
  }

  bool accelerate(llvm::Module &module) {
    open_files_of_line_markers(compiler.getSourceManager());
    Source source = {{compiler.getASTContext(), locates_whole_macros(options)}, {}};
    pipeline_options pipeline = {};
    std::vector<const char *> names;
    if (chooses) {
      source.system_headers.emplace(compiler.getSourceManager(), options);
      for (const std::string &glob : flags.functions)
        if (glob != "*")
          names.push_back(glob.c_str());
      pipeline.names = names.data();
      pipeline.name_count = static_cast<int>(names.size());
      pipeline.names_all = names.size() < flags.functions.size();
      pipeline.surveys = flags.surveys;
      if (flags.surveys && !options.SampleProfileFile.empty())
        pipeline.samples = options.SampleProfileFile.c_str();
    }
    pipeline.targets = flags.targets;
    pipeline.widest = flags.widest;
    pipeline.dump_directory = flags.dump_directory.empty() ? nullptr : flags.dump_directory.c_str();
    pipeline.strict = flags.strict;
    // GNU as refuses a line table beside the one that it makes.
    pipeline.lines = !options.DisableIntegratedAS &&
                     options.getDebugInfo() > llvm::codegenoptions::LocTrackingOnly;
    pipeline.validates = std::getenv("STENCIL_VALIDATE") != nullptr; // for developers
    pipeline.last_stage = STAGE_LAUNCH;
    pipeline.plain = plain ? &*plain : nullptr;
    pipeline.source = &source;
    pipeline.spell = [](void *source, const char *file, unsigned line, unsigned column,
                        spelling what) {
      return static_cast<Source *>(source)->speller.spell(file, line, column, what);
    };
    pipeline.is_system_header = [](void *source, const char *directory, const char *file) {
      return static_cast<Source *>(source)->system_headers->has(directory, file);
    };
    return pipeline_run(llvm::wrap(&module), &pipeline);
  }

  CompilerInstance &compiler;
  CodeGenOptions &options;
  Flags flags;
  Output output;
  bool asked_for_use_after_scope;
  bool owns_locations = false;
  bool has_pragma = false;
  bool chooses = false; // the passes look at loops without a pragma
  std::unique_ptr<RegionMarker> regions;
  std::optional<plain_pipeline> plain;             // while clang's passes run
  llvm::ModuleAnalysisManager *analyses = nullptr; // while run_after_counters waits
};

class Action : public PluginASTAction {
  ActionType getActionType() override {
    return AddBeforeMainAction;
  }

  // Goes on after a bad flag, since every pragma would otherwise add a warning to the one error.
  bool ParseArgs(const CompilerInstance &compiler,
                 const std::vector<std::string> &arguments) override {
    char problem[REASON_SIZE];
    target_list_parse(nullptr, &flags.targets, problem);
    choose_host(llvm::Triple(compiler.getTargetOpts().Triple));
    for (const std::string &argument : arguments)
      if (std::optional<std::string> reason = parse_flag(argument))
        error(compiler.getDiagnostics(), {}, "invalid flag '-fplugin-arg-stencil-%0': %1")
            << argument << *reason;
    return true;
  }

  // flag = "targets=" list | "vectors=" level | "dump=" directory | "strict" |
  //        "functions=" glob {"," glob} | "survey"
  //
  // Returns what is wrong with it, if anything.
  std::optional<std::string> parse_flag(StringRef flag) {
    auto [name, value] = flag.split('=');
    char problem[REASON_SIZE];
    if (name == "targets") {
      if (value.empty())
        return "expected a list, as in 'targets=nvptx,spirv' or 'targets=none'";
      if (!target_list_parse(value.str().c_str(), &flags.targets, problem))
        return problem;
    } else if (name == "vectors") {
      return parse_level(value);
    } else if (name == "dump") {
      if (value.empty())
        return "expected a directory, as in 'dump=DIR'";
      flags.dump_directory = value;
    } else if (flag == "strict") {
      flags.strict = true;
    } else if (name == "functions") {
      return parse_globs(value);
    } else if (flag == "survey") {
      flags.surveys = true;
    } else {
      return "expected 'targets=LIST', 'vectors=LEVEL', 'dump=DIR', 'strict', 'functions=GLOB,...' "
             "or 'survey'";
    }
    return std::nullopt;
  }

  std::optional<std::string> parse_level(StringRef name) {
    SmallVector<std::string> choices;
    for (int i = 0; i < STENCIL_CPU_LEVELS; i++) {
      auto level = static_cast<stencil_cpu_level>(i);
      const char *own = pipeline_level_name(level);
      if (own && name == own) {
        flags.widest = level;
        return std::nullopt;
      }
      if (own)
        choices.push_back("'vectors=" + std::string(own) + "'");
    }
    return "expected " + llvm::join(ArrayRef(choices).drop_back(), ", ") + " or " + choices.back();
  }

  std::optional<std::string> parse_globs(StringRef list) {
    SmallVector<StringRef> globs;
    list.split(globs, ',');
    for (StringRef glob : globs) {
      glob = glob.trim();
      if (glob.empty() || glob.find_first_of("'\"") != StringRef::npos)
        return "expected names without quotes, as in 'functions=step,solve_*' or 'functions=*'";
      if (llvm::Error problem = llvm::GlobPattern::create(glob).takeError())
        return llvm::toString(std::move(problem));
      flags.functions.push_back(glob.str());
    }
    return std::nullopt;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    return std::make_unique<Consumer>(compiler, flags);
  }

  Flags flags;
};

Registration<FrontendPluginRegistry, Action> action("stencil",
                                                    "runs #pragma stencil on CPUs and GPUs");

} // namespace
} // namespace stencil
