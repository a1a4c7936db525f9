#include "plugin/items.h"

using namespace clang;

namespace stencil {
namespace {

bool reads_volatile(const Expr *expression) {
  return expression->isGLValue() && expression->getType().isVolatileQualified();
}

} // namespace

ItemReader::ItemReader(ASTContext &context, const AnnotateAttr &annotation)
    : context(context), nodes(context, annotation.getLocation()), items(items_of(annotation)),
      expressions(annotation.args_begin(), annotation.args_end()) {
  if (directive_of(items) != Directive::Region)
    items = items.drop_front();
}

std::optional<Item> ItemReader::take_item() {
  if (items.empty())
    return std::nullopt;
  Item item = Item(items.front());
  items = items.drop_front();
  return item;
}

Expr *ItemReader::take_expression() {
  Expr *expression = expressions.empty() ? nullptr : expressions.front();
  expressions = expressions.drop_front(!expressions.empty());
  if (!expression || expression->containsErrors() || expression->isInstantiationDependent())
    failed = true;
  else if (expression->hasPlaceholderType())
    fail(expression, "expected a value");
  else if (expression->HasSideEffects(context) || reads_volatile(expression))
    fail(expression, "an expression in '#pragma stencil' may not have side effects");
  else
    return expression;
  return nullptr;
}

Expr *ItemReader::take_value() {
  Expr *expression = take_expression();
  return expression ? nodes.rvalue(expression) : nullptr;
}

// A count or a stride, as a long.
Expr *ItemReader::take_extent() {
  Expr *value = take_value();
  if (value && !value->getType()->isIntegerType()) {
    fail(value, "a section needs integers, not %0", value->getType());
    return nullptr;
  }
  return value ? nodes.as_long(value) : nullptr;
}

bool ItemReader::find_subscripts(Section &section) {
  Expr *level = section.first;
  Dimension *inner = nullptr;
  for (Dimension &dimension : llvm::reverse(section.dimensions)) {
    dimension.subscript = dyn_cast<ArraySubscriptExpr>(level->IgnoreParenImpCasts());
    if (!dimension.subscript || !dimension.subscript->getBase()->getType()->isPointerType())
      return false;
    if (inner)
      inner->loads = !dimension.subscript->getType()->isArrayType();
    inner = &dimension;
    level = dimension.subscript->getBase();
  }
  return true;
}

std::optional<Section> ItemReader::take_section() {
  Expr *first = take_expression();
  Section section = {first, {}};
  bool complete = true;
  while (items.consume_front(std::string(1, char(Item::Dimension)))) {
    Expr *count = take_extent(), *stride = take_extent();
    section.dimensions.push_back({nullptr, count, stride, false});
    complete = complete && count && stride;
  }
  if (!first || !complete)
    return std::nullopt;
  if (!first->isLValue() || first->getType()->isFunctionType())
    fail(first, "expected an lvalue or a section");
  else if (first->getType()->isIncompleteType())
    fail(first, "the size of %0 is unknown; use a section, as in 'a[0 : n]'", first->getType());
  else if (!find_subscripts(section))
    fail(first, "this section is not part of one array");
  else
    return section;
  return std::nullopt;
}

} // namespace stencil
