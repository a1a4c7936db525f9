// The plugin under -E and -M, and so under -save-temps, ccache and distcc.
//
// The output defines no macros, so the pragma must be printed with its own expanded, and
// __STENCIL__ must select the same lines as in a direct build. Clang runs no ordinary plugin action
// when it only preprocesses. It does run one that replaces its own, so such an action defines the
// macro and then runs the one that it replaced.
#include "plugin/preprocess.h"

#include "plugin/pragma.h"
#include "plugin/registration.h"
#include "plugin/tokens.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/FrontendTool/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Lex/TokenConcatenation.h>

using namespace clang;

namespace stencil {
namespace {

// The pragma after its `#pragma`, spaced as it was written unless two tokens would then join.
std::string text_of(Preprocessor &preprocessor, const Token &name, ArrayRef<Token> clauses) {
  TokenConcatenation joining(preprocessor);
  std::string text = PRAGMA_NAME;
  Token before_last = name, last = name;
  for (const Token &token : clauses) {
    if (token.hasLeadingSpace() || joining.AvoidConcat(before_last, last, token))
      text += ' ';
    text += preprocessor.getSpelling(token);
    before_last = std::exchange(last, token);
  }
  return text;
}

// Where clang goes on to parse, parse_pragmas replaces this handler.
class PragmaPrinter : public PragmaHandler {
public:
  PragmaPrinter() : PragmaHandler(PRAGMA_NAME) {}

  // Clang prints the pragmas that have no handler, so this one steps aside for a moment.
  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer, Token &name) override {
    Tokens line = read_line(preprocessor), again;
    line.pop_back();
    TokenWriter(preprocessor, again, introducer.Loc).pragma(text_of(preprocessor, name, line))
        << tok::semi;
    preprocessor.RemovePragmaHandler(this);
    inject(preprocessor, again, Macros::Expand);
    Token token;
    do
      preprocessor.Lex(token);
    while (!token.isOneOf(tok::semi, tok::eof));
    preprocessor.AddPragmaHandler(this);
  }
};

// Clang asks whether an action replaces its own before it shows the action any options. A wrong yes
// does no harm, since the replaced action runs whatever it is.
bool may_only_preprocess() {
  auto command = llvm::MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  return command && llvm::any_of(llvm::split((*command)->getBuffer(), '\0'), [](StringRef word) {
           return llvm::is_contained({"-E", "-Eonly", "-M", "-MM", "--preprocess"}, word);
         });
}

// Clang has overwritten its choice of action, but still has the arguments that made it.
void restore_action(CompilerInstance &compiler) {
  SmallVector<const char *> arguments;
  for (const std::string &argument : compiler.getCodeGenOpts().CommandLineArgs)
    arguments.push_back(argument.c_str());
#if LLVM_VERSION_MAJOR >= 21
  DiagnosticOptions options;
#else
  auto options = llvm::makeIntrusiveRefCnt<DiagnosticOptions>();
#endif
  DiagnosticsEngine quiet(llvm::makeIntrusiveRefCnt<DiagnosticIDs>(), options,
                          new IgnoringDiagConsumer);
  CompilerInvocation original;
  CompilerInvocation::CreateFromArgs(original, arguments, quiet);
  compiler.getFrontendOpts().ProgramAction = original.getFrontendOpts().ProgramAction;
  compiler.getFrontendOpts().ActionName = original.getFrontendOpts().ActionName;
}

class PredefiningAction : public PluginASTAction {
  ActionType getActionType() override {
    static const bool needed = may_only_preprocess();
    return needed ? ReplaceAction : CmdlineAfterMainAction;
  }

  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }

  bool PrepareToExecuteAction(CompilerInstance &compiler) override {
    restore_action(compiler);
    replaced = CreateFrontendAction(compiler);
    if (!replaced)
      return false;
    if (replaced->usesPreprocessorOnly()) {
      auto &macros = compiler.getPreprocessorOpts().Macros;
      macros.emplace(macros.begin(), STENCIL_MACRO, /*isUndef=*/false); // first, so that -U works
    }
    return replaced->PrepareToExecute(compiler);
  }

  // False tells clang that nothing is left to do for this input. Only errors make it fail.
  bool BeginInvocation(CompilerInstance &compiler) override {
    if (replaced->BeginSourceFile(compiler, getCurrentInput())) {
      llvm::consumeError(replaced->Execute());
      replaced->EndSourceFile();
    }
    return false;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return nullptr;
  }

  std::unique_ptr<FrontendAction> replaced;
};

Registration<PragmaHandlerRegistry, PragmaPrinter> printer(PRAGMA_NAME,
                                                           "prints #pragma stencil under -E");
Registration<FrontendPluginRegistry, PredefiningAction> action("stencil-preprocess",
                                                               "defines __STENCIL__ under -E");

} // namespace
} // namespace stencil
