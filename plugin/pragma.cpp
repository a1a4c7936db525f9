// Parses `#pragma stencil`.
//
// A pragma handler sees only tokens, and a plugin cannot reach clang's expression parser. So the
// handler checks the clauses' grammar, and hands their expressions back to clang as the arguments
// of a statement attribute:
//
//   #pragma stencil tile(8) if(n > 9)   =>   [[__stencil_region("ti", (8), (n > 9))]]
//
// An attribute opens no scope and captures no `break`, so the statement means what it did. Clang
// allows none before a loop hint or an OpenMP directive; there it goes on a guard, `if (0) {}
// else`.
#include "plugin/pragma.h"

#include "plugin/annotation.h"
#include "plugin/diagnostic.h"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringSet.h>

using namespace clang;

namespace stencil {
namespace {

constexpr char PRAGMA_NAME[] = "stencil";
constexpr char ATTRIBUTE_NAME[] = "__stencil_region";
// A macro, because a precompiled header keeps those.
constexpr char SEEN_MACRO[] = "__STENCIL_PRAGMA_SEEN__";

using Tokens = std::vector<Token>;

// Appends made-up tokens, all at one place in the source, to a list.
class TokenWriter {
public:
  TokenWriter(Preprocessor &preprocessor, Tokens &tokens, SourceLocation where)
      : preprocessor(preprocessor), tokens(tokens), where(where) {}

  TokenWriter &operator<<(tok::TokenKind kind) {
    Token &token = tokens.emplace_back();
    token.startToken();
    token.setKind(kind);
    token.setLocation(where);
    return *this;
  }

  TokenWriter &operator<<(ArrayRef<Token> more) {
    llvm::append_range(tokens, more);
    return *this;
  }

  TokenWriter &word(StringRef name) {
    IdentifierInfo *identifier = preprocessor.getIdentifierInfo(name);
    *this << identifier->getTokenID();
    tokens.back().setIdentifierInfo(identifier);
    return *this;
  }

  TokenWriter &number(StringRef digits) {
    return literal(tok::numeric_constant, digits);
  }

  TokenWriter &string(StringRef text) {
    return literal(tok::string_literal, '"' + Lexer::Stringify(text) + '"');
  }

  TokenWriter &pragma(StringRef text) {
    return (word("_Pragma") << tok::l_paren).string(text) << tok::r_paren;
  }

private:
  TokenWriter &literal(tok::TokenKind kind, StringRef spelling) {
    *this << kind;
    preprocessor.CreateString(spelling, tokens.back(), where, where);
    return *this;
  }

  Preprocessor &preprocessor;
  Tokens &tokens;
  SourceLocation where;
};

enum class Macros { Expand, Keep };

// Makes `tokens` the next ones that the preprocessor reads.
void inject(Preprocessor &preprocessor, ArrayRef<Token> tokens, Macros macros) {
  auto copy = std::make_unique<Token[]>(tokens.size());
  llvm::copy(tokens, copy.get());
  preprocessor.EnterTokenStream(std::move(copy), tokens.size(), macros == Macros::Keep,
                                /*IsReinject=*/false);
}

// The rest of the pragma with its macros expanded, up to and including the token that ends it.
Tokens read_line(Preprocessor &preprocessor) {
  Tokens line;
  do
    preprocessor.Lex(line.emplace_back());
  while (!line.back().isOneOf(tok::eod, tok::eof));
  return line;
}

std::string spelling_of(Preprocessor &preprocessor, ArrayRef<Token> tokens) {
  std::string text;
  for (const Token &token : tokens)
    text += ' ' + preprocessor.getSpelling(token);
  return text;
}

void report_misplaced(DiagnosticsEngine &engine, SourceLocation pragma) {
  error(engine, pragma, "expected a loop or a block after '#pragma stencil'");
}

struct Clauses {
  std::string items;  // the letters of annotation.h
  Tokens expressions; // each after a comma
};

// Each rule returns false once it has reported an error, and the rest of the line is dropped.
class ClauseParser {
public:
  ClauseParser(Preprocessor &preprocessor, ArrayRef<Token> line)
      : preprocessor(preprocessor), next(line.begin()), last(&line.back()) {}

  // clauses = (clause ","?)*, with no comma at the end
  std::optional<Clauses> clauses() {
    while (next != last) {
      if (!clause())
        return std::nullopt;
      if (accept(tok::comma) && next == last) {
        fail(*next, "expected a clause after ','");
        return std::nullopt;
      }
    }
    return result;
  }

private:
  // clause = "approx" | "independent" | "tile" tile | "if" value | "device" value
  //        | "reduction" reduction
  bool clause() {
    const Token &token = *next++;
    if (!token.getIdentifierInfo())
      return fail(token, "expected a clause");
    StringRef name = token.getIdentifierInfo()->getName();
    if (name == "reduction")
      return reduction();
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
    if (name == "scratch" || name == "data" || name == "host")
      return fail(token, "'" + name + "' is not supported yet");
    if ((name == "enter" || name == "exit") && is_word(*next, "data"))
      return fail(token, "'" + name + " data' is not supported yet");
    return fail(token, "unknown clause '" + name +
                           "'; expected reduction, approx, independent, tile, if or device");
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

  // section = expression dimension*, where the first dimension has a colon
  bool section(Item item) {
    ArrayRef<Token> base;
    if (!expression(base))
      return false;
    Tokens element(base.begin(), base.end());
    std::vector<Tokens> extents;
    while (next->is(tok::l_square))
      if (!dimension(element, extents))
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
  // Adds the first subscript to `element`, and the count and stride to `extents`.
  bool dimension(Tokens &element, std::vector<Tokens> &extents) {
    Tokens zero, one;
    TokenWriter(preprocessor, zero, next->getLocation()).number("0");
    TokenWriter(preprocessor, one, next->getLocation()).number("1");
    ArrayRef<Token> first = zero, count = one, stride = one;
    element.push_back(*next++);
    if (next->isNot(tok::colon) && !expression(first))
      return false;
    if (accept(tok::colon) && (!expression(count) || (accept(tok::colon) && !expression(stride))))
      return false;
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

// Loaded with the library. It is the only part of the plugin that clang runs under -E, where the
// pragma must be printed with its macros expanded, since the output defines none.
class PragmaPrinter : public PragmaHandler {
public:
  PragmaPrinter() : PragmaHandler(PRAGMA_NAME) {}

  // Clang prints the pragmas that have no handler, so this one steps aside for a moment.
  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer, Token &) override {
    Tokens line = read_line(preprocessor), again;
    line.pop_back();
    TokenWriter(preprocessor, again, introducer.Loc)
            .pragma(PRAGMA_NAME + spelling_of(preprocessor, line))
        << tok::semi;
    preprocessor.RemovePragmaHandler(this);
    inject(preprocessor, again, Macros::Expand);
    Token token;
    do
      preprocessor.Lex(token);
    while (!token.isOneOf(tok::semi, tok::eof));
    preprocessor.AddPragmaHandler(this);
  }
};

class PragmaParser : public PragmaHandler {
public:
  explicit PragmaParser(Sema &sema) : PragmaHandler(PRAGMA_NAME), sema(sema) {}

  // What to inject depends on the token after the pragma. Reading that from within a directive
  // could end the file and free the lexer that is calling us. A _Pragma has no such lexer, so the
  // handler injects an empty one, and finishes its work when that calls it again.
  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer, Token &) override {
    Tokens line = read_line(preprocessor);
    if (pending) {
      annotate_next_statement(*std::exchange(pending, std::nullopt), introducer_location);
      return;
    }
    pending = ClauseParser(preprocessor, line).clauses();
    if (!pending)
      return;
    introducer_location = introducer.Loc;
    silence_warnings_at(introducer.Loc);
    if (!has_seen_pragma(preprocessor))
      preprocessor.appendDefMacroDirective(preprocessor.getIdentifierInfo(SEEN_MACRO),
                                           preprocessor.AllocateMacroInfo(introducer.Loc));
    Tokens again;
    TokenWriter(preprocessor, again, introducer.Loc).pragma(PRAGMA_NAME);
    inject(preprocessor, again, Macros::Expand);
  }

private:
  // The made-up tokens all stand on the pragma's first character. They are not the user's to mend.
  void silence_warnings_at(SourceLocation pragma) {
    DiagnosticsEngine &engine = sema.getDiagnostics();
    engine.pushMappings(pragma);
    for (StringRef group : {"c23-extensions", "pre-c23-compat", "c++11-extensions", "c++98-compat",
                            "dangling-else", "misleading-indentation", "unreachable-code"})
      engine.setSeverityForGroup(diag::Flavor::WarningOrError, group, diag::Severity::Ignored,
                                 pragma);
    engine.popMappings(pragma.getLocWithOffset(1));
  }

  // A first sieve, so that clang's parser never meets the attribute at the end of a block, in a
  // struct or in an expression. RegionAttribute has the last word.
  bool may_start_region(const Token &token) const {
    // C++ reads a method's tokens ahead, while it is still in the class.
    if (!sema.getLangOpts().CPlusPlus && !sema.CurContext->isFunctionOrMethod())
      return false;
    return token.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do, tok::l_brace, tok::l_square,
                         tok::kw___attribute) ||
           needs_guard(token);
  }

  static bool needs_guard(const Token &token) {
    return token.isOneOf(tok::annot_pragma_loop_hint, tok::annot_pragma_openmp);
  }

  void annotate_next_statement(Clauses clauses, SourceLocation pragma) {
    Preprocessor &preprocessor = sema.getPreprocessor();
    Token next;
    preprocessor.Lex(next);
    Tokens tokens;
    TokenWriter out(preprocessor, tokens, pragma);
    if (may_start_region(next)) {
      (out << tok::l_square << tok::l_square).word(ATTRIBUTE_NAME) << tok::l_paren;
      out.string(clauses.items) << clauses.expressions;
      out << tok::r_paren << tok::r_square << tok::r_square;
      if (needs_guard(next)) {
        (out.word("if") << tok::l_paren).number("0") << tok::r_paren;
        (out << tok::l_brace << tok::r_brace).word("else");
      }
    } else {
      report_misplaced(sema.getDiagnostics(), pragma);
    }
    out << next;
    inject(preprocessor, tokens, Macros::Keep);
  }

  Sema &sema;
  std::optional<Clauses> pending;
  SourceLocation introducer_location;
};

bool is_loop_or_block(Stmt *statement) {
  statement = without_guard(statement);
  if (auto *attributed = dyn_cast<AttributedStmt>(statement))
    return is_loop_or_block(attributed->getSubStmt());
  Stmt::StmtClass kind = statement->getStmtClass();
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, CompoundStmt>(statement) ||
         (kind >= Stmt::firstOMPExecutableDirectiveConstant &&
          kind <= Stmt::lastOMPExecutableDirectiveConstant);
}

// Receives the parsed expressions and leaves them in the AST.
struct RegionAttribute : ParsedAttrInfo {
  RegionAttribute() {
    static constexpr Spelling spellings[] = {{ParsedAttr::AS_C23, ATTRIBUTE_NAME},
                                             {ParsedAttr::AS_CXX11, ATTRIBUTE_NAME}};
    Spellings = spellings;
    IsStmt = true;
    HasCustomParsing = true;
  }

  bool diagAppertainsToDecl(Sema &sema, const ParsedAttr &attribute, const Decl *) const override {
    report_misplaced(sema.getDiagnostics(), attribute.getLoc());
    return false;
  }

  AttrHandling handleStmtAttribute(Sema &sema, Stmt *statement, const ParsedAttr &attribute,
                                   Attr *&result) const override {
    SmallVector<Expr *> arguments;
    for (unsigned i = 0; i < attribute.getNumArgs() && attribute.isArgExpr(i); i++)
      arguments.push_back(attribute.getArgAsExpr(i));
    auto *items = arguments.empty() ? nullptr : dyn_cast_or_null<StringLiteral>(arguments[0]);
    if (!items || !is_loop_or_block(statement)) {
      report_misplaced(sema.getDiagnostics(), attribute.getLoc());
      return AttributeNotApplied;
    }
    result = AnnotateAttr::CreateImplicit(
        sema.Context, (ANNOTATION_PREFIX + items->getBytes()).str(), arguments.data() + 1,
        arguments.size() - 1, SourceRange(attribute.getLoc()));
    return AttributeApplied;
  }
};

PragmaHandlerRegistry::Add<PragmaPrinter> printer(PRAGMA_NAME, "prints #pragma stencil under -E");
ParsedAttrInfoRegistry::Add<RegionAttribute> attribute(ATTRIBUTE_NAME, "holds a region's clauses");

} // namespace

void parse_pragmas(Sema &sema) {
  Preprocessor &preprocessor = sema.getPreprocessor();
  auto *parser = new PragmaParser(sema);
  // Removal goes by name, so this takes out the printer. The preprocessor owns what it is given.
  preprocessor.RemovePragmaHandler(parser);
  preprocessor.AddPragmaHandler(parser);
}

bool has_seen_pragma(Preprocessor &preprocessor) {
  return preprocessor.isMacroDefined(SEEN_MACRO);
}

Stmt *without_guard(Stmt *statement) {
  auto *guard = dyn_cast<IfStmt>(statement);
  return guard && guard->getElse() && guard->getIfLoc() == guard->getElseLoc() ? guard->getElse()
                                                                               : statement;
}

} // namespace stencil
