// The grammar of the pragma's clauses.
#ifndef STENCIL_PLUGIN_CLAUSES_H
#define STENCIL_PLUGIN_CLAUSES_H

#include "plugin/tokens.h"

namespace stencil {

struct Clauses {
  std::string items;  // the letters of annotation.h
  Tokens expressions; // each after a comma
};

// `line` is what read_line gives. The result is empty once an error has been reported.
std::optional<Clauses> parse_clauses(clang::Preprocessor &preprocessor,
                                     llvm::ArrayRef<clang::Token> line);

} // namespace stencil

#endif
