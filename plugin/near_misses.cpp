// clang ignores an unknown pragma without a word, and the loop stays serial. A handler would take
// such pragmas away from clang, so this only reads ahead in their text.
#include "plugin/near_misses.h"

#include "plugin/diagnostic.h"
#include "plugin/pragma.h"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace stencil {
namespace {

// What to write for a word that is the pragma's name or close to it, or else nothing.
std::optional<std::string> correct(StringRef written) {
  std::string lower = written.lower();
  StringRef word = StringRef(lower).trim('_');
  // Two slips would also reach `pencil`, which is another compiler's pragma.
  if (word.edit_distance(PRAGMA_NAME) <= (word.starts_with("s") ? 2u : 1u))
    return PRAGMA_NAME;
  if (!word.consume_front(PRAGMA_NAME))
    return std::nullopt;
  std::string rest = word.ltrim('_').str();
  std::replace(rest.begin(), rest.end(), '_', ' ');
  bool is_directive =
      llvm::is_contained({"data", "enter", "exit", "enter data", "exit data", "host"}, rest);
  return is_directive ? PRAGMA_NAME + (" " + rest) : PRAGMA_NAME;
}

// Elsewhere the second word may be any name, as in `#pragma weak stencil`.
bool is_namespace(StringRef word) {
  return llvm::is_contained({"clang", "gcc", "llvm", "omp", "acc", "stdc"}, word.lower());
}

class Reader : public PPCallbacks {
public:
  explicit Reader(Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  // The current lexer stands after `#pragma`, or at the start of the text of a _Pragma.
  void PragmaDirective(SourceLocation where, PragmaIntroducerKind introducer) override {
    const auto *current = static_cast<Lexer *>(preprocessor.getCurrentLexer());
    if (introducer == PIK___pragma || !current ||
        preprocessor.getSourceManager().isInSystemHeader(where))
      return;
    Lexer ahead({}, preprocessor.getLangOpts(), current->getBuffer().begin(),
                current->getBufferLocation(), current->getBuffer().end());
    ahead.setParsingPreprocessorDirective(true);
    StringRef first = next_word(ahead), second = is_namespace(first) ? next_word(ahead) : "";
    std::optional<std::string> meant = correct(second.empty() ? first : second);
    if (meant && first != PRAGMA_NAME)
      warn(preprocessor.getDiagnostics(), where,
           "'#pragma " + first + (second.empty() ? "" : " ") + second +
               "' is ignored; did you mean '#pragma " + *meant + "'?");
  }

private:
  // Empty if the next token is none.
  static StringRef next_word(Lexer &lexer) {
    Token token;
    lexer.LexFromRawLexer(token);
    return token.is(tok::raw_identifier) ? token.getRawIdentifier() : "";
  }

  Preprocessor &preprocessor;
};

} // namespace

void warn_of_near_misses(Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<Reader>(preprocessor));
}

} // namespace stencil
