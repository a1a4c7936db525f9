// Finds the user's own words for what an instruction does.
#ifndef STENCIL_PLUGIN_SPELL_H
#define STENCIL_PLUGIN_SPELL_H

#include "passes/support/options.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringSet.h>

namespace clang {
class ASTContext;
class Expr;
class VarDecl;
} // namespace clang

namespace stencil {

class Speller {
public:
  // With `whole_macros`, code from a macro's arguments has the debug location of the macro's name.
  Speller(clang::ASTContext &context, bool whole_macros)
      : context(context), whole_macros(whole_macros) {}

  // As `spell` in passes/support/options.h. The first call reads the whole AST.
  const char *spell(llvm::StringRef file, unsigned line, unsigned column, spelling what);

  // An lvalue or a variable that is being initialised, and what happens to it at `site`.
  struct Mention {
    spelling what;
    const clang::Expr *site;
    const clang::Expr *lvalue;
    const clang::VarDecl *variable;
    const char *file;
  };
  // By line and column.
  using Index = llvm::DenseMap<std::pair<unsigned, unsigned>, llvm::SmallVector<Mention, 1>>;

private:
  clang::ASTContext &context;
  bool whole_macros;
  bool indexed = false;
  Index index;
  llvm::StringSet<> texts;
};

} // namespace stencil

#endif
