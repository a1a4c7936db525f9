// Warns where a function visibly breaks the promise of its own data directives.
#ifndef STENCIL_PLUGIN_USES_H
#define STENCIL_PLUGIN_USES_H

#include "plugin/marker.h"

namespace stencil {

// The pragmas of each annotated statement, the outermost first.
using PragmaMap = llvm::DenseMap<const clang::Stmt *, llvm::SmallVector<Pragma, 1>>;

// `body` has no markers yet.
void warn_of_uses(clang::ASTContext &context, const clang::Stmt *body, const PragmaMap &pragmas);

} // namespace stencil

#endif
