// Clauses may name parameters, so clang must parse them inside the body; and it parses a method's
// body only after the whole class. So the body's brace is found among the bare tokens.
#include "plugin/function_head.h"

using namespace clang;

namespace stencil {
namespace {

class HeadReader {
public:
  HeadReader(Preprocessor &preprocessor, Tokens &tokens)
      : preprocessor(preprocessor), tokens(tokens), is_cxx(preprocessor.getLangOpts().CPlusPlus) {}

  // Stops at the brace.
  bool find_body() {
    for (; !ends_search(); advance()) {
      if (now().is(tok::l_brace) && is_body())
        return true;
      if (!skip_part())
        return false;
    }
    return false;
  }

  // These must come first in a block.
  void skip_openers() {
    for (bool declares_labels = false; now().isNot(tok::eof);) {
      advance();
      declares_labels = now().is(tok::kw___label__) || (declares_labels && before != tok::semi);
      if (!declares_labels &&
          !now().isOneOf(tok::annot_pragma_fp, tok::annot_pragma_fp_contract,
                         tok::annot_pragma_fenv_access, tok::annot_pragma_fenv_round,
                         tok::annot_pragma_cx_limited_range, tok::annot_pragma_float_control))
        return;
    }
  }

private:
  const Token &now() const {
    return tokens.back();
  }

  void advance() {
    before = now().getKind();
    Token next;
    preprocessor.Lex(next);
    tokens.push_back(next);
  }

  bool ends_search() const {
    if (now().is(tok::semi))
      return !is_old_style;
    if (now().is(tok::equal))
      return before != tok::kw_operator;
    return now().isOneOf(tok::eof, tok::r_brace, tok::r_paren, tok::r_square, tok::kw_for,
                         tok::kw_while, tok::kw_do, tok::kw_if, tok::kw_switch, tok::kw_return,
                         tok::kw_namespace, tok::annot_pragma_loop_hint, tok::annot_pragma_openmp);
  }

  bool is_body() const {
    if (is_old_style)
      return before == tok::semi;
    return has_parameters && (!has_initialisers || before == tok::r_paren ||
                              before == tok::r_brace || before == tok::ellipsis);
  }

  // Goes to the last token of what starts here. False if that is no part of a function's head.
  bool skip_part() {
    tok::TokenKind kind = now().getKind();
    if (may_be_old_style &&
        !now().isOneOf(tok::kw___attribute, tok::kw_asm, tok::comma, tok::l_square, tok::l_paren))
      is_old_style = true;
    may_be_old_style = false;
    has_initialisers |= kind == tok::colon && has_parameters;
    has_type |= now().isOneOf(tok::kw_struct, tok::kw_union, tok::kw_enum);
    if (kind == tok::less && before == tok::kw_template)
      return skip_template_parameters();
    if (kind == tok::kw_requires &&
        (before == tok::kw_requires || before == tok::ampamp || before == tok::pipepipe))
      return skip_requirements();
    if (kind == tok::l_brace && !has_initialisers && (is_cxx || !has_type))
      return false;
    if (kind == tok::l_paren && !is_operand())
      return skip_parameters();
    return skip_group();
  }

  bool is_operand() const {
    return llvm::is_contained({tok::kw___attribute, tok::kw___declspec, tok::kw_alignas,
                               tok::kw__Alignas, tok::kw_decltype, tok::kw_typeof},
                              before);
  }

  // In C, a list of mere names is followed by their declarations.
  bool skip_parameters() {
    size_t first = tokens.size();
    if (!skip_group())
      return false;
    may_be_old_style =
        !is_cxx && !has_parameters && tokens.size() > first + 1 &&
        std::all_of(tokens.begin() + first, tokens.end() - 1,
                    [](const Token &token) { return token.isOneOf(tok::identifier, tok::comma); });
    has_parameters = true;
    return true;
  }

  // Stays where it is unless that is an opening bracket.
  bool skip_group() {
    for (int depth = 0; now().isNot(tok::eof); advance()) {
      depth += now().isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
      depth -= now().isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
      if (depth <= 0)
        return depth == 0;
    }
    return false;
  }

  bool skip_template_parameters() {
    for (int depth = 0; now().isNot(tok::semi) && skip_group(); advance()) {
      depth += now().is(tok::less) - now().is(tok::greater) - 2 * now().is(tok::greatergreater);
      if (depth <= 0)
        return true;
    }
    return false;
  }

  bool skip_requirements() {
    do
      advance();
    while (skip_group() && now().is(tok::r_paren));
    return now().is(tok::r_brace);
  }

  Preprocessor &preprocessor;
  Tokens &tokens;
  bool is_cxx;
  tok::TokenKind before = tok::unknown;
  bool has_parameters = false, has_initialisers = false, has_type = false;
  bool may_be_old_style = false, is_old_style = false;
};

} // namespace

bool read_function_head(Preprocessor &preprocessor, Tokens &tokens) {
  HeadReader reader(preprocessor, tokens);
  if (!reader.find_body())
    return false;
  reader.skip_openers();
  return true;
}

} // namespace stencil
