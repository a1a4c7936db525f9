// How clang 19 carries a pragma to the end of its function, templates and precompiled headers
// included. It lets a plugin put no attribute on a statement, and instantiates the arguments of
// only one of its own. So there the pragma passes for an assumption that is never evaluated:
//
//   [[__stencil_region(1 || ((void)"__stencil_region ti", (void)(8), (void)(n > 9), 1))]]
#ifndef STENCIL_PLUGIN_ASSUMPTION_H
#define STENCIL_PLUGIN_ASSUMPTION_H

#include "plugin/annotation.h"
#include "plugin/clauses.h"

#include <llvm/Config/llvm-config.h>

namespace stencil {

constexpr bool PRAGMAS_ARE_ASSUMPTIONS = LLVM_VERSION_MAJOR < 20;

void write_assumption(TokenWriter &out, const Clauses &clauses);

// The annotation that an assumption stands for, or null if it is not ours.
clang::AnnotateAttr *read_assumption(clang::ASTContext &context, clang::Expr *assumed,
                                     clang::SourceLocation pragma);

// The annotation, if the attribute is such an assumption; or else the attribute.
const clang::Attr *as_annotation(clang::ASTContext &context, const clang::Attr *attribute);

// Puts the annotations in their places, if this is such a statement.
void replace_assumptions(clang::ASTContext &context, clang::Stmt *statement);

} // namespace stencil

#endif
