// Takes the items of an annotation in turn, and checks what all kinds of them have in common.
#ifndef STENCIL_PLUGIN_ITEMS_H
#define STENCIL_PLUGIN_ITEMS_H

#include "plugin/annotation.h"
#include "plugin/diagnostic.h"
#include "plugin/nodes.h"

namespace stencil {

// One bracket of a section.
struct Dimension {
  clang::ArraySubscriptExpr *subscript; // the section's first element, up to this bracket
  clang::Expr *count, *stride;          // as longs
  bool loads;                           // the brackets before it give a row pointer
};

// An lvalue is a section with no dimensions.
struct Section {
  clang::Expr *first; // its first element
  llvm::SmallVector<Dimension, 2> dimensions;
};

// Each `take` comes back empty if what it took is bad, which clang or it has then reported.
class ItemReader {
protected:
  ItemReader(clang::ASTContext &context, const clang::AnnotateAttr &annotation);

  // Empty after the last.
  std::optional<Item> take_item();
  clang::Expr *take_expression();
  clang::Expr *take_value();
  std::optional<Section> take_section();

  template <unsigned N, typename... Arguments>
  void fail(const clang::Expr *culprit, const char (&format)[N], Arguments... arguments) {
    clang::DiagnosticBuilder report =
        error(context.getDiagnostics(), culprit->getBeginLoc(), format);
    (report << ... << arguments) << culprit->getSourceRange();
    failed = true;
  }

  clang::ASTContext &context;
  Nodes nodes;
  bool failed = false;

private:
  clang::Expr *take_extent();
  bool find_subscripts(Section &section);

  llvm::StringRef items;
  llvm::ArrayRef<clang::Expr *> expressions;
};

} // namespace stencil

#endif
