// Reads the tokens of a pragma, and makes up others for clang to read in their place.
#ifndef STENCIL_PLUGIN_TOKENS_H
#define STENCIL_PLUGIN_TOKENS_H

#include <clang/Lex/Preprocessor.h>

namespace stencil {

using Tokens = std::vector<clang::Token>;

// Appends made-up tokens, all at one place in the source, to a list.
class TokenWriter {
public:
  TokenWriter(clang::Preprocessor &preprocessor, Tokens &tokens, clang::SourceLocation where)
      : preprocessor(preprocessor), tokens(tokens), where(where) {}

  TokenWriter &operator<<(clang::tok::TokenKind kind) {
    clang::Token &token = tokens.emplace_back();
    token.startToken();
    token.setKind(kind);
    token.setLocation(where);
    return *this;
  }

  TokenWriter &operator<<(llvm::ArrayRef<clang::Token> more) {
    llvm::append_range(tokens, more);
    return *this;
  }

  TokenWriter &word(llvm::StringRef name) {
    clang::IdentifierInfo *identifier = preprocessor.getIdentifierInfo(name);
    *this << identifier->getTokenID();
    tokens.back().setIdentifierInfo(identifier);
    return *this;
  }

  TokenWriter &number(llvm::StringRef digits) {
    return literal(clang::tok::numeric_constant, digits);
  }

  TokenWriter &string(llvm::StringRef text) {
    return literal(clang::tok::string_literal, '"' + clang::Lexer::Stringify(text) + '"');
  }

  TokenWriter &pragma(llvm::StringRef text) {
    return (word("_Pragma") << clang::tok::l_paren).string(text) << clang::tok::r_paren;
  }

private:
  TokenWriter &literal(clang::tok::TokenKind kind, llvm::StringRef spelling) {
    *this << kind;
    preprocessor.CreateString(spelling, tokens.back(), where, where);
    return *this;
  }

  clang::Preprocessor &preprocessor;
  Tokens &tokens;
  clang::SourceLocation where;
};

enum class Macros { Expand, Keep };

// Makes `tokens` the next ones that the preprocessor reads.
inline void inject(clang::Preprocessor &preprocessor, llvm::ArrayRef<clang::Token> tokens,
                   Macros macros) {
  auto copy = std::make_unique<clang::Token[]>(tokens.size());
  llvm::copy(tokens, copy.get());
  preprocessor.EnterTokenStream(std::move(copy), tokens.size(), macros == Macros::Keep,
                                /*IsReinject=*/false);
}

// The rest of the pragma with its macros expanded, up to and including the token that ends it.
inline Tokens read_line(clang::Preprocessor &preprocessor) {
  Tokens line;
  do
    preprocessor.Lex(line.emplace_back());
  while (!line.back().isOneOf(clang::tok::eod, clang::tok::eof));
  return line;
}

} // namespace stencil

#endif
