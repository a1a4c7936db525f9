// Splits a pragma's line into clauses, by recursive descent.
//
// An expression is only a run of tokens here. Clang parses it later, in the scope of the statement,
// and marker.cpp checks its type.
#include "plugin/clauses.h"

#include "plugin/annotation.h"
#include "plugin/diagnostic.h"

#include <llvm/ADT/StringSet.h>

using namespace clang;

namespace stencil {
namespace {

std::string spelling_of(Preprocessor &preprocessor, ArrayRef<Token> tokens) {
  std::string text;
  for (const Token &token : tokens)
    text += ' ' + preprocessor.getSpelling(token);
  return text;
}

// Each rule returns false once it has reported an error, and the rest of the line is dropped.
class ClauseParser {
public:
  ClauseParser(Preprocessor &preprocessor, ArrayRef<Token> line)
      : preprocessor(preprocessor), next(line.begin()), last(&line.back()) {}

  // pragma = "host" host | ("enter" | "exit") enter_or_exit | clauses
  std::optional<Clauses> pragma() {
    bool parsed = is_word(*next, "host")    ? host()
                  : is_word(*next, "enter") ? enter_or_exit(Directive::EnterData)
                  : is_word(*next, "exit")  ? enter_or_exit(Directive::ExitData)
                                            : clauses();
    return parsed ? std::optional(result) : std::nullopt;
  }

private:
  // host = ("(" ("read" ":")? sections)?
  bool host() {
    next++;
    result.items += char(Directive::Host);
    if (accept(tok::l_paren)) {
      bool read = is_word(*next, "read") && next[1].is(tok::colon);
      if (read)
        next += 2;
      if (!sections(read ? Item::HostRead : Item::HostWrite))
        return false;
    }
    return end_of("host");
  }

  // enter_or_exit = "data" "(" sections
  bool enter_or_exit(Directive directive) {
    StringRef name = next++->getIdentifierInfo()->getName();
    if (!is_word(*next, "data"))
      return fail(*next, "expected 'data' after '" + name + "'");
    next++;
    result.items += char(directive);
    return expect(tok::l_paren) && sections(Item::Data) && end_of(name + " data");
  }

  bool end_of(const Twine &name) {
    return next == last || fail(*next, "'" + name + "' takes no clauses");
  }

  // clauses = (clause ","?)*, with no comma at the end
  bool clauses() {
    while (next != last) {
      if (!clause())
        return false;
      if (accept(tok::comma) && next == last)
        return fail(*next, "expected a clause after ','");
    }
    return true;
  }

  // clause = "approx" | "independent" | "tile" tile | "if" value | "device" value
  //        | "reduction" reduction | ("data" | "scratch") "(" sections
  bool clause() {
    const Token &token = *next++;
    if (!token.getIdentifierInfo())
      return fail(token, "expected a clause");
    StringRef name = token.getIdentifierInfo()->getName();
    if (name == "reduction")
      return reduction();
    if (name == "data" || name == "scratch")
      return expect(tok::l_paren) && sections(name == "data" ? Item::Data : Item::Scratch);
    if (!seen_clauses.insert(name).second)
      return fail(token, "'" + name + "' may appear only once in '#pragma stencil'");
    if (name == "approx")
      return flag(name, Item::Approx);
    if (name == "independent")
      return flag(name, Item::Independent);
    if (name == "tile")
      return tile();
    if (name == "if")
      return value(Item::If);
    if (name == "device")
      return value(Item::Device);
    if (name == "host" || name == "enter" || name == "exit")
      return fail(token, "'" + name + "' needs a '#pragma stencil' of its own");
    return fail(
        token, "unknown clause '" + name +
                   "'; expected reduction, approx, independent, scratch, tile, if, device or data");
  }

  bool flag(StringRef name, Item item) {
    add(item);
    return next->isNot(tok::l_paren) || fail(*next, "'" + name + "' takes no arguments");
  }

  // tile = "(" expression ("," expression)* ")"
  bool tile() {
    if (!expect(tok::l_paren))
      return false;
    do {
      ArrayRef<Token> size;
      if (!expression(size))
        return false;
      add(Item::TileSize);
      add_number(size);
    } while (accept(tok::comma));
    return expect(tok::r_paren);
  }

  // value = "(" expression ")"
  bool value(Item item) {
    ArrayRef<Token> tokens;
    if (!expect(tok::l_paren) || !expression(tokens))
      return false;
    add(item);
    item == Item::Device ? add_expression(tokens) : add_number(tokens);
    return expect(tok::r_paren);
  }

  // reduction = "(" operator ":" section ("," section)* ")"
  bool reduction() {
    Item item;
    if (!expect(tok::l_paren) || !reduction_operator(item) || !expect(tok::colon))
      return false;
    do {
      const Token *first = next;
      if (!section(item))
        return false;
      if (!seen_reductions.insert(spelling_of(preprocessor, {first, next})).second)
        return fail(*first, "this is already named in a reduction");
    } while (accept(tok::comma));
    return expect(tok::r_paren);
  }

  // operator = "+" | "-" | "*" | "&" | "|" | "^" | "&&" | "||" | "min" | "max"
  bool reduction_operator(Item &item) {
    if (next->isOneOf(tok::plus, tok::minus))
      item = Item::Sum;
    else if (next->is(tok::star))
      item = Item::Product;
    else if (next->isOneOf(tok::amp, tok::pipe, tok::caret))
      item = Item::BitwiseReduction;
    else if (next->isOneOf(tok::ampamp, tok::pipepipe) || is_word(*next, "min") ||
             is_word(*next, "max"))
      item = Item::ExactReduction;
    else
      return fail(*next, "expected a reduction operator: +, -, *, &, |, ^, &&, ||, min or max");
    next++;
    return true;
  }

  // sections = section ("," section)* ")"
  bool sections(Item item) {
    do {
      if (!section(item))
        return false;
    } while (accept(tok::comma));
    return expect(tok::r_paren);
  }

  // section = expression dimension*, where the first dimension has a colon
  bool section(Item item) {
    ArrayRef<Token> base;
    if (!expression(base))
      return false;
    Tokens element(base.begin(), base.end());
    std::vector<Tokens> extents;
    while (next->is(tok::l_square))
      if (!dimension(item, element, extents))
        return false;
    add(item);
    add_expression(element);
    result.items.append(extents.size() / 2, char(Item::Dimension));
    for (const Tokens &extent : extents)
      add_number(extent);
    return true;
  }

  // dimension = "[" expression "]" | "[" expression? ":" expression (":" expression)? "]"
  //
  // A reduction may leave out the count: what it reorders is whatever the loop updates.
  // Adds the first subscript to `element`, and the count and stride to `extents`.
  bool dimension(Item item, Tokens &element, std::vector<Tokens> &extents) {
    Tokens zero, one, many;
    TokenWriter(preprocessor, many, next->getLocation()).number("2147483647");
    TokenWriter(preprocessor, zero, next->getLocation()).number("0");
    TokenWriter(preprocessor, one, next->getLocation()).number("1");
    ArrayRef<Token> first = zero, count = one, stride = one;
    element.push_back(*next++);
    if (next->isNot(tok::colon) && !expression(first))
      return false;
    if (accept(tok::colon)) {
      if (next->is(tok::r_square) && (item == Item::Sum || item == Item::Product))
        count = many;
      else if (!expression(count) || (accept(tok::colon) && !expression(stride)))
        return false;
    }
    llvm::append_range(element, first);
    element.push_back(*next);
    extents.push_back(count.vec());
    extents.push_back(stride.vec());
    return expect(tok::r_square);
  }

  // expression = tokens with balanced brackets, for clang to parse
  bool expression(ArrayRef<Token> &tokens) {
    const Token *first = next;
    // A subscript is left to `section` if it has a colon of its own.
    struct Level {
      tok::TokenKind closer;
      const Token *opener;
      unsigned conditionals; // each `?` that waits for its colon
    };
    SmallVector<Level> levels = {{tok::eod, nullptr, 0}};
    for (; next != last; next++) {
      Level &level = levels.back();
      if (next->is(tok::l_paren))
        levels.push_back({tok::r_paren, next, 0});
      else if (next->is(tok::l_square))
        levels.push_back({tok::r_square, next, 0});
      else if (next->is(tok::l_brace))
        levels.push_back({tok::r_brace, next, 0});
      else if (next->is(level.closer))
        levels.pop_back();
      else if (next->is(tok::question))
        level.conditionals++;
      else if (next->is(tok::colon) && level.conditionals)
        level.conditionals--;
      else if (next->is(tok::colon) && levels.size() == 2 && level.closer == tok::r_square) {
        next = levels.pop_back_val().opener;
        break;
      } else if (next->isOneOf(tok::r_paren, tok::r_square, tok::r_brace) ||
                 (levels.size() == 1 && next->isOneOf(tok::comma, tok::colon, tok::semi)))
        break;
    }
    if (levels.size() > 1)
      return expect(levels.back().closer);
    tokens = {first, next};
    return !tokens.empty() || fail(*next, "expected an expression");
  }

  static bool is_word(const Token &token, StringRef word) {
    return token.is(tok::identifier) && token.getIdentifierInfo()->getName() == word;
  }

  bool accept(tok::TokenKind kind) {
    if (next->isNot(kind))
      return false;
    next++;
    return true;
  }

  bool expect(tok::TokenKind kind) {
    return accept(kind) ||
           fail(*next, Twine("expected '") + tok::getPunctuatorSpelling(kind) + "'");
  }

  bool fail(const Token &token, const Twine &message) {
    error(preprocessor.getDiagnostics(), token.getLocation(), "%0") << message.str();
    return false;
  }

  void add(Item item) {
    result.items += char(item);
  }

  void add_expression(ArrayRef<Token> tokens, ArrayRef<Token> prefix = {}) {
    TokenWriter(preprocessor, result.expressions, tokens.front().getLocation())
        << tok::comma << prefix << tok::l_paren << tokens;
    TokenWriter(preprocessor, result.expressions, tokens.back().getLocation()) << tok::r_paren;
  }

  // In C++ a unary plus reads the value at once, so that a lambda need not capture a constant.
  void add_number(ArrayRef<Token> tokens) {
    Tokens prefix;
    if (preprocessor.getLangOpts().CPlusPlus)
      TokenWriter(preprocessor, prefix, tokens.front().getLocation()) << tok::plus;
    add_expression(tokens, prefix);
  }

  Preprocessor &preprocessor;
  const Token *next, *last;
  llvm::StringSet<> seen_clauses, seen_reductions;
  Clauses result;
};

} // namespace

std::optional<Clauses> parse_clauses(Preprocessor &preprocessor, ArrayRef<Token> line) {
  return ClauseParser(preprocessor, line).pragma();
}

} // namespace stencil
