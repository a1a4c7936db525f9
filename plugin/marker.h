// Turns a pragma's clauses into the calls of passes/support/marker.h.
#ifndef STENCIL_PLUGIN_MARKER_H
#define STENCIL_PLUGIN_MARKER_H

#include "passes/support/marker.h"
#include "plugin/items.h"

namespace stencil {

struct Pragma {
  Directive directive;
  clang::SourceLocation where;
  // Those that begin its pairs of markers, the outermost first; or the one that stands alone.
  llvm::SmallVector<clang::Expr *, 3> calls;
  llvm::SmallVector<Section> data; // of `data`, `enter data` or `exit data`
};

// The statements that it makes are for use in `function`.
class MarkerBuilder {
public:
  explicit MarkerBuilder(clang::ASTContext &context) : context(context) {}

  // Empty once a bad clause has been reported. The other methods need one call that was not.
  std::optional<Pragma> read(const clang::AnnotateAttr &annotation);

  // A block that runs `statement` between `begin` and its end marker.
  clang::Stmt *enclose(clang::Stmt *statement, clang::Expr *begin, clang::DeclContext *function);
  clang::Stmt *alone(clang::Expr *call, clang::DeclContext *function);

  // `statement` under a `host` with no list; or, where it can have no cleanup, just after one.
  clang::Stmt *on_host(clang::Stmt *statement, clang::SourceLocation where,
                       clang::DeclContext *function);
  clang::Stmt *after_sync(clang::Stmt *statement, clang::SourceLocation where,
                          clang::DeclContext *function);

private:
  void declare_markers();
  clang::Expr *directive(clang::FunctionDecl *marker, stencil_directive kind, bool watch_jumps,
                         llvm::ArrayRef<Section> sections, clang::SourceLocation where);

  clang::ASTContext &context;
  clang::FunctionDecl *begin_marker = nullptr, *end_marker = nullptr;
  clang::FunctionDecl *open_marker = nullptr, *close_marker = nullptr, *alone_marker = nullptr;
};

} // namespace stencil

#endif
