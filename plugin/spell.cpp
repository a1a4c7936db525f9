// Maps a debug location back to source text.
//
// Clang gives an instruction the location of its expression's principal token:
//
//   a load              that of the lvalue: `a` in a[i][j], `u` in g->u[i], `*` in *p++
//   =, +=, ++           the operator, for the load, the arithmetic and the store
//   a struct's copy     that of the source
//   an initialisation   the variable's name
//
// So `a`, `a[i]` and `a[i][j]` share a location; the outermost is the one that a reader means. All
// of a macro's body shares one too, and where that leaves a choice the macro's use is the answer.
#include "plugin/spell.h"

#include "plugin/visitor.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace stencil {
namespace {

using Mention = Speller::Mention;

constexpr size_t LONGEST_TEXT = 60;

// The lvalue that an assignment, ++ or -- changes, or null for any other statement.
const Expr *target_of(const Stmt *statement) {
  if (auto *binary = dyn_cast<BinaryOperator>(statement); binary && binary->isAssignmentOp())
    return binary->getLHS();
  if (auto *unary = dyn_cast<UnaryOperator>(statement); unary && unary->isIncrementDecrementOp())
    return unary->getSubExpr();
  if (auto *call = dyn_cast<CXXOperatorCallExpr>(statement); call && call->isAssignmentOp())
    return call->getArg(0);
  return nullptr;
}

// Calls `visit` for each statement under `root`, parents first, but not for the children of those
// for which it returns false.
void walk(const Stmt *root, llvm::function_ref<bool(const Stmt *)> visit) {
  SmallVector<const Stmt *> stack = {root};
  while (!stack.empty()) {
    const Stmt *statement = stack.pop_back_val();
    if (statement && visit(statement))
      llvm::append_range(stack, llvm::reverse(llvm::to_vector(statement->children())));
  }
}

bool any_part(const Stmt *root, llvm::function_ref<bool(const Stmt *)> wanted) {
  bool found = false;
  walk(root, [&](const Stmt *part) { return !(found = found || wanted(part)); });
  return found;
}

class Indexer : public DynamicRecursiveASTVisitor {
public:
  Indexer(ASTContext &context, bool whole_macros, Speller::Index &index)
      : context(context), sources(context.getSourceManager()), whole_macros(whole_macros),
        index(index) {
    ShouldVisitTemplateInstantiations = true;
  }

  // A function that no code refers to, in a header, has no instructions to ask about.
  bool TraverseDecl(Decl *declaration) override {
    auto *function = dyn_cast_or_null<FunctionDecl>(declaration);
    if (function && !function->isUsed() && sources.isInSystemHeader(function->getLocation()))
      return true;
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitImplicitCastExpr(ImplicitCastExpr *cast) override {
    if (cast->getCastKind() == CK_LValueToRValue)
      add_at(cast->getSubExpr()->IgnoreParens(), {SPELL_READ, cast->getSubExpr()});
    return true;
  }

  bool VisitExpr(Expr *expression) override {
    const Expr *target = target_of(expression);
    if (!target)
      return true;
    add_at(expression, {SPELL_WRITE, target});
    add_results(expression, {SPELL_RESULT, target});
    if (const Expr *source = source_of(expression); !source)
      add_at(expression, {SPELL_READ, target});
    else if (target->getType()->isRecordType())
      add_copy(source, {SPELL_WRITE, target});
    return true;
  }

  bool VisitVarDecl(VarDecl *variable) override {
    const Expr *value = variable->getInit();
    if (!value || !variable->isLocalVarDecl() || variable->isImplicit())
      return true;
    add(variable->getLocation(), value, {SPELL_WRITE, nullptr, variable});
    add_results(value, {SPELL_RESULT, nullptr, variable});
    if (variable->getType()->isRecordType())
      add_copy(value, {SPELL_WRITE, nullptr, variable});
    return true;
  }

  // In `if (d > m) { at = i; m = d; }` the comparison's result is `m`: the first target that the
  // condition reads, or failing that the first of all.
  bool VisitIfStmt(IfStmt *branch) override {
    const Expr *chosen = nullptr, *first = nullptr;
    walk(branch->getThen(), [&](const Stmt *statement) {
      const Expr *target = target_of(statement);
      if (target && !first)
        first = target;
      if (target && !chosen && has_copy_of(branch->getCond(), target))
        chosen = target;
      return isa<CompoundStmt, ParenExpr>(statement) || (isa<BinaryOperator>(statement) && !target);
    });
    if (first)
      add_results(branch->getCond(), {SPELL_RESULT, chosen ? chosen : first});
    return true;
  }

private:
  struct Subject {
    spelling what;
    const Expr *lvalue;
    const VarDecl *variable = nullptr;
  };

  // The right side of a plain assignment, or null for the operators that also read their target.
  static const Expr *source_of(const Expr *assignment) {
    if (auto *binary = dyn_cast<BinaryOperator>(assignment))
      return binary->getOpcode() == BO_Assign ? binary->getRHS() : nullptr;
    auto *call = dyn_cast<CXXOperatorCallExpr>(assignment);
    return call && call->getOperator() == OO_Equal ? call->getArg(1) : nullptr;
  }

  bool has_copy_of(const Expr *condition, const Expr *lvalue) const {
    auto identity = [&](const Expr *expression) {
      llvm::FoldingSetNodeID id;
      expression->IgnoreParens()->Profile(id, context, /*Canonical=*/true);
      return id;
    };
    llvm::FoldingSetNodeID wanted = identity(lvalue);
    return any_part(condition, [&](const Stmt *part) {
      auto *expression = dyn_cast<Expr>(part);
      return expression && expression->isLValue() && identity(expression) == wanted;
    });
  }

  void add_copy(const Expr *source, Subject subject) {
    add_at(source->IgnoreParenImpCasts(), subject);
  }

  // Everything under `root` computes the subject, but for assignments of its own.
  void add_results(const Expr *root, Subject subject) {
    walk(root, [&](const Stmt *part) {
      if (isa<LambdaExpr, DeclStmt>(part) || (target_of(part) && target_of(part) != subject.lvalue))
        return false;
      if (isa<BinaryOperator, UnaryOperator, AbstractConditionalOperator, CallExpr, CastExpr>(part))
        add_at(cast<Expr>(part), subject);
      return true;
    });
  }

  void add_at(const Expr *site, Subject subject) {
    add(site->getExprLoc(), site, subject);
  }

  void add(SourceLocation where, const Expr *site, Subject subject) {
    PresumedLoc place = sources.getPresumedLoc(whole_macros ? where : sources.getFileLoc(where));
    if (place.isValid())
      index[{place.getLine(), place.getColumn()}].push_back(
          {subject.what, site, subject.lvalue, subject.variable, place.getFilename()});
  }

  ASTContext &context;
  SourceManager &sources;
  bool whole_macros;
  Speller::Index &index;
};

// The tokens of a range of a file on one line, without comments. Empty if the range is not one.
std::string written_text(const ASTContext &context, CharSourceRange range) {
  const SourceManager &sources = context.getSourceManager();
  std::string source = Lexer::getSourceText(range, sources, context.getLangOpts()).str(), text;
  if (source.empty())
    return text;
  SourceLocation start = Lexer::makeFileCharRange(range, sources, context.getLangOpts()).getBegin();
  Lexer lexer(start, context.getLangOpts(), source.data(), source.data(),
              source.data() + source.size());
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    if (!text.empty() && (token.hasLeadingSpace() || token.isAtStartOfLine()))
      text += ' ';
    text += Lexer::getSpelling(token, sources, context.getLangOpts());
  }
  return text;
}

// As it is written if it can be, else as it stands in the expansion of a macro.
std::string text_of(const ASTContext &context, const Mention &mention) {
  if (mention.variable)
    return mention.variable->getNameAsString();
  const Expr *bare = mention.lvalue->IgnoreParens();
  for (const Expr *lvalue : {bare, mention.lvalue})
    if (std::string text =
            written_text(context, CharSourceRange::getTokenRange(lvalue->getSourceRange()));
        !text.empty())
      return text;
  std::string text;
  llvm::raw_string_ostream stream(text);
  bare->printPretty(stream, nullptr, context.getPrintingPolicy());
  return text;
}

// The use of the macro whose body holds `where`, or nothing if none does.
std::string macro_use(const ASTContext &context, SourceLocation where) {
  const SourceManager &sources = context.getSourceManager();
  std::string text;
  while (where.isMacroID()) {
    if (sources.isMacroArgExpansion(where)) {
      where = sources.getImmediateSpellingLoc(where);
      continue;
    }
    CharSourceRange use = sources.getImmediateExpansionRange(where);
    text = written_text(context, use);
    where = use.getBegin();
  }
  return text;
}

std::string shortened(std::string text) {
  if (text.size() <= LONGEST_TEXT)
    return text;
  size_t end = LONGEST_TEXT - 3;
  while (end && (text[end] & 0xc0) == 0x80) // within a UTF-8 character
    end--;
  return text.substr(0, end) + "...";
}

// Drops the mentions that are not `wanted`, unless that is all of them.
void prefer(SmallVectorImpl<Mention> &mentions, llvm::function_ref<bool(const Mention &)> wanted) {
  if (llvm::any_of(mentions, wanted))
    llvm::erase_if(mentions, [&](const Mention &mention) { return !wanted(mention); });
}

// A plain local variable lives in a register, so a question about memory is seldom about it.
bool is_in_memory(const Mention &mention) {
  if (!mention.lvalue)
    return false;
  auto *name = dyn_cast<DeclRefExpr>(mention.lvalue->IgnoreParens());
  auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return !variable || !variable->hasLocalStorage();
}

void keep_outermost(SmallVectorImpl<Mention> &mentions) {
  llvm::DenseSet<const Stmt *> parts;
  for (const Mention &mention : mentions)
    walk(mention.lvalue,
         [&](const Stmt *part) { return part == mention.lvalue || parts.insert(part).second; });
  prefer(mentions, [&](const Mention &mention) { return !parts.contains(mention.lvalue); });
}

} // namespace

const char *Speller::spell(StringRef file, unsigned line, unsigned column, spelling what) {
  if (!std::exchange(indexed, true))
    Indexer(context, whole_macros, index).TraverseAST(context);

  // Debug information may name a file from another directory, or under -ffile-prefix-map.
  SmallVector<Mention> mentions;
  for (const Mention &mention : index.lookup({line, column}))
    if (mention.what == what &&
        llvm::sys::path::filename(mention.file) == llvm::sys::path::filename(file))
      mentions.push_back(mention);
  if (mentions.empty())
    return nullptr;
  prefer(mentions, [&](const Mention &mention) {
    return StringRef(mention.file).ends_with(file) || file.ends_with(mention.file);
  });
  keep_outermost(mentions);
  if (what != SPELL_RESULT)
    prefer(mentions, is_in_memory);

  std::string text = text_of(context, mentions.front());
  if (llvm::any_of(mentions, [&](const Mention &other) { return text_of(context, other) != text; }))
    if (std::string use = macro_use(context, mentions.front().site->getExprLoc()); !use.empty())
      text = use;
  return texts.insert(shortened(text)).first->getKeyData();
}

} // namespace stencil
