// clang::DynamicRecursiveASTVisitor. For clang 19, which lacks it, as much as the plugin uses.
#ifndef STENCIL_PLUGIN_VISITOR_H
#define STENCIL_PLUGIN_VISITOR_H

#include <llvm/Config/llvm-config.h>

#if LLVM_VERSION_MAJOR >= 20
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#else
#include <clang/AST/RecursiveASTVisitor.h>

namespace clang {

class DynamicRecursiveASTVisitor : public RecursiveASTVisitor<DynamicRecursiveASTVisitor> {
public:
  virtual ~DynamicRecursiveASTVisitor() = default;

  bool shouldVisitTemplateInstantiations() const {
    return ShouldVisitTemplateInstantiations;
  }

#define HOOK(action, Node)                                                                         \
  virtual bool action##Node(Node *node) {                                                          \
    return RecursiveASTVisitor::action##Node(node);                                                \
  }
  HOOK(Traverse, Decl)
  HOOK(Traverse, LambdaExpr)
  HOOK(Visit, AddrLabelExpr)
  HOOK(Visit, AttributedStmt)
  HOOK(Visit, CompoundStmt)
  HOOK(Visit, Expr)
  HOOK(Visit, GotoStmt)
  HOOK(Visit, IfStmt)
  HOOK(Visit, ImplicitCastExpr)
  HOOK(Visit, OMPLoopBasedDirective)
  HOOK(Visit, Stmt)
  HOOK(Visit, SwitchStmt)
  HOOK(Visit, VarDecl)
#undef HOOK

  bool ShouldVisitTemplateInstantiations = false;
};

} // namespace clang
#endif

#endif
