// How a pragma is kept in the AST between parsing and marking.
//
// A region is an AttributedStmt with an AnnotateAttr, which clang carries through templates and
// precompiled headers. The annotation is ANNOTATION_PREFIX followed by one letter for each item of
// the clauses, the attribute's arguments are the items' expressions in the same order, and its
// location is the pragma's. So is a `host` statement, and so are `enter data` and `exit data`, on
// an empty statement; for these the first letter is a Directive. A pragma before a function is
// on an empty statement at the start of the body too, until regions.cpp gives it the rest.
#ifndef STENCIL_PLUGIN_ANNOTATION_H
#define STENCIL_PLUGIN_ANNOTATION_H

#include <clang/AST/Attr.h>

namespace stencil {

constexpr llvm::StringLiteral ANNOTATION_PREFIX = "__stencil_region ";

enum class Directive : char {
  Region = 0,
  Function = 'F',
  Host = 'H',
  EnterData = 'E',
  ExitData = 'X'
};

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
  Data = 'k', // also of `enter data` and `exit data`
  Scratch = 's',
  HostRead = 'r',
  HostWrite = 'w',

  // Two expressions: the count and stride of the section's next bracket.
  Dimension = ':'
};

inline Directive directive_of(llvm::StringRef items) {
  for (Directive directive :
       {Directive::Function, Directive::Host, Directive::EnterData, Directive::ExitData})
    if (items.starts_with(char(directive)))
      return directive;
  return Directive::Region;
}

inline bool stands_alone(Directive directive) {
  return directive == Directive::EnterData || directive == Directive::ExitData;
}

// Null for any other attribute.
inline const clang::AnnotateAttr *as_pragma(const clang::Attr *attribute) {
  auto *annotation = llvm::dyn_cast<clang::AnnotateAttr>(attribute);
  return annotation && annotation->getAnnotation().starts_with(ANNOTATION_PREFIX) ? annotation
                                                                                  : nullptr;
}

inline llvm::StringRef items_of(const clang::AnnotateAttr &annotation) {
  return annotation.getAnnotation().drop_front(ANNOTATION_PREFIX.size());
}

} // namespace stencil

#endif
