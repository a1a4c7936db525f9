// Parses `#pragma stencil`.
//
// A pragma handler sees only tokens, and a plugin cannot reach clang's expression parser. So the
// handler checks the clauses' grammar, and hands their expressions back to clang as the arguments
// of a statement attribute:
//
//   #pragma stencil tile(8) if(n > 9)   =>   [[__stencil_region("ti", (8), (n > 9))]]
//
// An attribute opens no scope and captures no `break`, so the statement means what it did. Clang
// allows none before a loop hint or an OpenMP directive; there it goes on a guard:
//
//   [[__stencil_region("")]] if (0) {} else
//
// `host` always has that guard, which can stand before any statement, labelled or not. The
// attribute of `enter data` or `exit data` goes on an empty statement. So does that of a pragma
// before a function, at the start of its body.
#include "plugin/pragma.h"

#include "plugin/annotation.h"
#include "plugin/assumption.h"
#include "plugin/clauses.h"
#include "plugin/diagnostic.h"
#include "plugin/function_head.h"
#include "plugin/registration.h"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace stencil {
namespace {

constexpr char ATTRIBUTE_NAME[] = "__stencil_region";
// A macro, because a precompiled header keeps those.
constexpr char SEEN_MACRO[] = "__STENCIL_PRAGMA_SEEN__";

void report_misplaced(DiagnosticsEngine &engine, SourceLocation pragma, Directive directive) {
  if (directive == Directive::Region || directive == Directive::Function)
    error(engine, pragma,
          "expected a loop, a block or a function's definition after '#pragma stencil'");
  else if (directive == Directive::Host)
    error(engine, pragma, "expected a statement after '#pragma stencil host'");
  else
    error(engine, pragma, "'%select{enter|exit}0 data' must stand among a function's statements")
        << (directive == Directive::ExitData);
}

void report_declaration(DiagnosticsEngine &engine, SourceLocation pragma) {
  error(engine, pragma,
        "'#pragma stencil host' cannot go before a declaration; declare the variable first, and "
        "put the pragma before an assignment to it");
}

class PragmaParser : public PragmaHandler {
public:
  PragmaParser(Sema &sema, bool preprocessed)
      : PragmaHandler(PRAGMA_NAME), sema(sema), preprocessed(preprocessed) {}

  // What to inject depends on the token after the pragma. Reading that from within a directive
  // could end the file and free the lexer that is calling us. A _Pragma has no such lexer, so the
  // handler injects an empty one, and finishes its work when that calls it again.
  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer, Token &) override {
    Tokens line = read_line(preprocessor);
    if (pending) {
      Clauses clauses = std::move(*pending);
      pending.reset(); // the next token may lie beyond another pragma
      annotate_next_statement(clauses, introducer_location);
      return;
    }
    std::optional<Clauses> clauses = parse_clauses(preprocessor, line);
    if (!clauses)
      return;
    silence_warnings_at(introducer.Loc);
    if (!has_seen_pragma(preprocessor))
      preprocessor.appendDefMacroDirective(preprocessor.getIdentifierInfo(SEEN_MACRO),
                                           preprocessor.AllocateMacroInfo(introducer.Loc));
    if (stands_alone(directive_of(clauses->items)))
      return annotate_empty_statement(*clauses, introducer.Loc);
    if (preprocessed) {
      // Such input expands no _Pragma. But it is one file, whose lexer this mode keeps alive.
      bool incremental = preprocessor.isIncrementalProcessingEnabled();
      preprocessor.enableIncrementalProcessing();
      annotate_next_statement(*clauses, introducer.Loc);
      preprocessor.enableIncrementalProcessing(incremental);
      return;
    }
    pending = std::move(clauses);
    introducer_location = introducer.Loc;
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
                            "dangling-else", "misleading-indentation", "unreachable-code",
                            "c11-extensions", "pre-c11-compat", "declaration-after-statement",
                            "c++23-attribute-extensions", "assume", "constant-logical-operand"})
      engine.setSeverityForGroup(diag::Flavor::WarningOrError, group, diag::Severity::Ignored,
                                 pragma);
    engine.popMappings(pragma.getLocWithOffset(1));
  }

  // A first sieve, so that clang's parser never meets the attribute at the end of a block, in a
  // struct or in an expression. RegionAttribute has the last word.
  bool may_start_region(const Token &token) const {
    return token.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do, tok::l_brace, tok::l_square,
                         tok::kw___attribute) ||
           needs_guard(token);
  }

  // C++ reads a method's tokens ahead, while it is still in the class.
  bool may_be_in_function() const {
    return sema.getLangOpts().CPlusPlus || reads_ahead || sema.CurContext->isFunctionOrMethod();
  }

  // C allows no declaration after the guard, and clang would say only "expected expression".
  bool starts_c_declaration(const Token &token) const {
    if (sema.getLangOpts().CPlusPlus)
      return false;
    if (token.is(tok::identifier))
      return isa_and_nonnull<TypeDecl>(sema.LookupSingleName(
          sema.getCurScope(), token.getIdentifierInfo(), {}, Sema::LookupOrdinaryName));
    return token.isSimpleTypeSpecifier(sema.getLangOpts()) ||
           token.isOneOf(tok::kw_const, tok::kw_volatile, tok::kw_static, tok::kw_extern,
                         tok::kw_register, tok::kw_auto, tok::kw_typedef, tok::kw_struct,
                         tok::kw_union, tok::kw_enum);
  }

  bool check_place(Directive directive, const Token &next, SourceLocation pragma) const {
    bool fits = directive == Directive::Host ? !next.isOneOf(tok::r_brace, tok::kw_else, tok::eof)
                                             : may_start_region(next);
    if (!fits || !may_be_in_function())
      report_misplaced(sema.getDiagnostics(), pragma, directive);
    else if (directive == Directive::Host && starts_c_declaration(next))
      report_declaration(sema.getDiagnostics(), pragma);
    else
      return true;
    return false;
  }

  static void write_attribute(TokenWriter &out, const Clauses &clauses) {
    (out << tok::l_square << tok::l_square).word(ATTRIBUTE_NAME) << tok::l_paren;
    if (PRAGMAS_ARE_ASSUMPTIONS)
      write_assumption(out, clauses);
    else
      out.string(clauses.items) << clauses.expressions;
    out << tok::r_paren << tok::r_square << tok::r_square;
  }

  void annotate_empty_statement(const Clauses &clauses, SourceLocation pragma) {
    if (!may_be_in_function())
      return report_misplaced(sema.getDiagnostics(), pragma, directive_of(clauses.items));
    Tokens tokens;
    TokenWriter out(sema.getPreprocessor(), tokens, pragma);
    write_empty_statement(out, clauses);
    inject(sema.getPreprocessor(), tokens, Macros::Keep);
  }

  void write_empty_statement(TokenWriter &out, const Clauses &clauses) const {
    write_attribute(out, clauses);
    out << tok::semi;
    // In C89 the user's declarations may go on after the pragma. Clang objects only to the first
    // that follows a statement, so that is this one.
    if (!sema.getLangOpts().CPlusPlus) {
      (out.word("_Static_assert") << tok::l_paren).number("1") << tok::comma;
      out.string("") << tok::r_paren << tok::semi;
    }
  }

  static bool needs_guard(const Token &token) {
    return token.isOneOf(tok::annot_pragma_loop_hint, tok::annot_pragma_openmp);
  }

  bool precedes_function(Tokens &ahead) {
    llvm::SaveAndRestore reading(reads_ahead, true);
    return read_function_head(sema.getPreprocessor(), ahead);
  }

  void annotate_next_statement(const Clauses &clauses, SourceLocation pragma) {
    Preprocessor &preprocessor = sema.getPreprocessor();
    Token next;
    preprocessor.Lex(next);
    Tokens ahead = {next}, tokens;
    TokenWriter out(preprocessor, tokens, pragma);
    Directive directive = directive_of(clauses.items);
    if (directive == Directive::Region && precedes_function(ahead)) {
      out << ArrayRef(ahead).drop_back();
      write_empty_statement(out, {char(Directive::Function) + clauses.items, clauses.expressions});
      ahead = {ahead.back()};
    } else if (check_place(directive, next, pragma)) {
      write_attribute(out, clauses);
      if (directive == Directive::Host || needs_guard(next)) {
        (out.word("if") << tok::l_paren).number("0") << tok::r_paren;
        (out << tok::l_brace << tok::r_brace).word("else");
      }
    }
    out << ahead;
    inject(preprocessor, tokens, Macros::Keep);
  }

  Sema &sema;
  bool preprocessed;
  bool reads_ahead = false; // of the parser, perhaps into a function's body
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

// Not `enter data` or `exit data`, which a compiler without the plugin does not count as one.
bool is_users_statement(ASTContext &context, Stmt *statement) {
  auto *attributed = dyn_cast<AttributedStmt>(without_labels(statement));
  return !attributed || llvm::none_of(attributed->getAttrs(), [&](const Attr *attribute) {
    const AnnotateAttr *annotation = as_pragma(as_annotation(context, attribute));
    return annotation && stands_alone(directive_of(items_of(*annotation)));
  });
}

// Null if the arguments are not those that write_attribute gives.
AnnotateAttr *annotation_of(ASTContext &context, const ParsedAttr &attribute) {
  SmallVector<Expr *> arguments;
  for (unsigned i = 0; i < attribute.getNumArgs() && attribute.isArgExpr(i); i++)
    arguments.push_back(attribute.getArgAsExpr(i));
  if (arguments.empty() || !arguments.front())
    return nullptr;
  if (PRAGMAS_ARE_ASSUMPTIONS)
    return read_assumption(context, arguments.front(), attribute.getLoc());
  auto *items = dyn_cast<StringLiteral>(arguments.front());
  return items
             ? AnnotateAttr::CreateImplicit(context, (ANNOTATION_PREFIX + items->getBytes()).str(),
                                            arguments.data() + 1, arguments.size() - 1,
                                            SourceRange(attribute.getLoc()))
             : nullptr;
}

Directive directive_in(const AnnotateAttr *annotation) {
  return annotation ? directive_of(items_of(*annotation)) : Directive::Region;
}

bool fits(ASTContext &context, Directive directive, Stmt *statement) {
  if (stands_alone(directive) || directive == Directive::Function)
    return isa<NullStmt>(statement);
  if (directive == Directive::Host)
    return is_users_statement(context, without_guard(statement));
  return is_loop_or_block(statement);
}

// Null, after an error, if the statement cannot have it.
AnnotateAttr *annotate(Sema &sema, Stmt *statement, const ParsedAttr &attribute) {
  AnnotateAttr *annotation = annotation_of(sema.Context, attribute);
  Stmt *guarded = without_guard(statement);
  if (!annotation || !fits(sema.Context, directive_in(annotation), statement))
    report_misplaced(sema.getDiagnostics(), attribute.getLoc(), directive_in(annotation));
  else if (isa<DeclStmt>(without_labels(guarded)))
    report_declaration(sema.getDiagnostics(), attribute.getLoc());
  else
    return annotation;
  return nullptr;
}

// Receives the parsed expressions and leaves them in the AST.
struct RegionAttribute : ParsedAttrInfo {
  RegionAttribute() {
    static constexpr Spelling spellings[] = {{ParsedAttr::AS_C23, ATTRIBUTE_NAME},
                                             {ParsedAttr::AS_CXX11, ATTRIBUTE_NAME}};
    Spellings = spellings;
    IsStmt = true;
    HasCustomParsing = true;
    if (PRAGMAS_ARE_ASSUMPTIONS)
      AttrKind = ParsedAttr::AT_CXXAssume;
  }

  bool diagAppertainsToDecl(Sema &sema, const ParsedAttr &attribute, const Decl *) const override {
    report_misplaced(sema.getDiagnostics(), attribute.getLoc(),
                     directive_in(annotation_of(sema.Context, attribute)));
    return false;
  }

#if LLVM_VERSION_MAJOR >= 20
  AttrHandling handleStmtAttribute(Sema &sema, Stmt *statement, const ParsedAttr &attribute,
                                   Attr *&result) const override {
    result = annotate(sema, statement, attribute);
    return result ? AttributeApplied : AttributeNotApplied;
  }
#else
  bool diagAppertainsToStmt(Sema &sema, const ParsedAttr &attribute,
                            const Stmt *statement) const override {
    return annotate(sema, const_cast<Stmt *>(statement), attribute);
  }
#endif
};

Registration<ParsedAttrInfoRegistry, RegionAttribute> attribute(ATTRIBUTE_NAME,
                                                                "holds a region's clauses");

} // namespace

void parse_pragmas(Sema &sema, bool preprocessed) {
  Preprocessor &preprocessor = sema.getPreprocessor();
  auto *parser = new PragmaParser(sema, preprocessed);
  // Removal goes by name, so this takes out the printer. The preprocessor owns what it is given.
  preprocessor.RemovePragmaHandler(parser);
  preprocessor.AddPragmaHandler(parser);
}

bool main_file_has_pragma(const SourceManager &sources, const LangOptions &language) {
  std::optional<llvm::MemoryBufferRef> file = sources.getBufferOrNone(sources.getMainFileID());
  if (!file || !file->getBuffer().contains(PRAGMA_NAME))
    return false;
  Lexer lexer(sources.getMainFileID(), *file, sources, language);
  static const llvm::Regex pragma_operand("^\"[ \t]*stencil[^[:alnum:]_]");
  StringRef before_last, last;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    StringRef text(sources.getCharacterData(token.getLocation()), token.getLength());
    if ((before_last == "#" && last == "pragma" && text == PRAGMA_NAME) ||
        (before_last == "_Pragma" && pragma_operand.match(text)))
      return true;
    before_last = std::exchange(last, text);
  }
  return false;
}

bool has_seen_pragma(Preprocessor &preprocessor) {
  return preprocessor.isMacroDefined(SEEN_MACRO);
}

Stmt *without_guard(Stmt *statement) {
  auto *guard = dyn_cast<IfStmt>(statement);
  return guard && guard->getElse() && guard->getIfLoc() == guard->getElseLoc() ? guard->getElse()
                                                                               : statement;
}

Stmt *&without_labels(Stmt *&statement) {
  Stmt **place = &statement;
  while (isa<LabelStmt, SwitchCase>(*place))
    for (Stmt *&child : (*place)->children())
      place = &child; // the statement is the last
  return *place;
}

} // namespace stencil
