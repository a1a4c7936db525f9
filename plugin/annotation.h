// How a pragma is kept in the AST between parsing and marking.
//
// A region is an AttributedStmt with an AnnotateAttr, which clang carries through templates and
// precompiled headers. The annotation is ANNOTATION_PREFIX followed by one letter for each item of
// the clauses, the attribute's arguments are the items' expressions in the same order, and its
// location is the pragma's.
#ifndef STENCIL_PLUGIN_ANNOTATION_H
#define STENCIL_PLUGIN_ANNOTATION_H

#include <llvm/ADT/StringRef.h>

namespace stencil {

constexpr llvm::StringLiteral ANNOTATION_PREFIX = "__stencil_region ";

enum class Item : char {
  // No expression.
  Approx = 'a',
  Independent = 'n',

  // One expression.
  TileSize = 't',
  If = 'i',
  Device = 'd',

  // One expression: an lvalue, or the first element of the section that Dimensions describe.
  Sum = '+',
  Product = '*',
  BitwiseReduction = '&',
  ExactReduction = '=',

  // Two expressions: the count and stride of the section's next bracket.
  Dimension = ':'
};

} // namespace stencil

#endif
