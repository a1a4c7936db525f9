#include "plugin/assumption.h"

#include <clang/AST/Expr.h>

using namespace clang;

namespace stencil {

void write_assumption(TokenWriter &out, const Clauses &clauses) {
  auto discard = [&]() -> TokenWriter & {
    return (out << tok::l_paren).word("void") << tok::r_paren;
  };
  out.number("1") << tok::pipepipe << tok::l_paren;
  discard().string(ANNOTATION_PREFIX.str() + clauses.items);
  int depth = 0;
  for (const Token &token : clauses.expressions) {
    out << token;
    depth += token.is(tok::l_paren) - token.is(tok::r_paren);
    if (!depth && token.is(tok::comma))
      discard();
  }
  (out << tok::comma).number("1") << tok::r_paren;
}

AnnotateAttr *read_assumption(ASTContext &context, Expr *assumed, SourceLocation pragma) {
  auto *either = dyn_cast<BinaryOperator>(assumed->IgnoreImplicit());
  if (!either || either->getOpcode() != BO_LOr)
    return nullptr;
  SmallVector<Expr *> parts; // from the last
  Expr *rest = either->getRHS()->IgnoreParenImpCasts();
  for (BinaryOperator *list; (list = dyn_cast<BinaryOperator>(rest)); rest = list->getLHS())
    parts.push_back(list->getRHS());
  parts.push_back(rest);
  for (Expr *&part : parts)
    if (auto *discarded = dyn_cast<CStyleCastExpr>(part))
      part = discarded->getSubExpr()->IgnoreImpCasts();
  auto *items = dyn_cast<StringLiteral>(parts.pop_back_val());
  if (!items || parts.empty() || !items->getBytes().starts_with(ANNOTATION_PREFIX))
    return nullptr;
  std::reverse(parts.begin(), parts.end());
  return AnnotateAttr::CreateImplicit(context, items->getBytes(), parts.data(), parts.size() - 1,
                                      SourceRange(pragma));
}

const Attr *as_annotation(ASTContext &context, const Attr *attribute) {
  auto *assumption = PRAGMAS_ARE_ASSUMPTIONS ? dyn_cast<CXXAssumeAttr>(attribute) : nullptr;
  const Attr *annotation =
      assumption ? read_assumption(context, assumption->getAssumption(), attribute->getLocation())
                 : nullptr;
  return annotation ? annotation : attribute;
}

void replace_assumptions(ASTContext &context, Stmt *statement) {
  if (auto *attributed = dyn_cast<AttributedStmt>(statement))
    for (const Attr *const &attribute : attributed->getAttrs())
      const_cast<const Attr *&>(attribute) = as_annotation(context, attribute);
}

} // namespace stencil
