// Turns a pragma's clauses into the calls of passes/marker.h.
#ifndef STENCIL_PLUGIN_MARKER_H
#define STENCIL_PLUGIN_MARKER_H

namespace clang {
class AnnotateAttr;
class ASTContext;
class DeclContext;
class Expr;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace stencil {

class MarkerBuilder {
public:
  explicit MarkerBuilder(clang::ASTContext &context) : context(context) {}

  // The call that begins the region of an annotation, or null once a bad clause has been reported.
  clang::Expr *begin(const clang::AnnotateAttr &annotation);

  // A block, for use in `function`, that runs `statement` between `begin` and the end marker.
  clang::Stmt *enclose(clang::Stmt *statement, clang::Expr *begin, clang::DeclContext *function);

private:
  void declare_markers();

  clang::ASTContext &context;
  clang::FunctionDecl *begin_marker = nullptr, *end_marker = nullptr;
};

} // namespace stencil

#endif
