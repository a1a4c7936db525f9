// Reads a function in source order, with a list of the names under which its live sections are
// known. Assignments of pointers are followed, so that a swap keeps both names. Wherever the source
// leaves a doubt the name is dropped: a missed use is left to STENCIL_CHECK, but a false warning
// could not be mended.
#include "plugin/uses.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/SaveAndRestore.h>

#include <set>

using namespace clang;

namespace stencil {
namespace {

// An expression or a variable that stands for the array of a live section.
struct Name {
  const Expr *expression;
  const Decl *variable;
  const Section *section;
  const Pragma *pragma;
  const Stmt *scope; // the name ends with this statement
};

const Expr *base_of(const Section &section) {
  return section.dimensions.empty() ? section.first : section.dimensions[0].subscript->getBase();
}

// How many subscripts lead from the base to memory of the section. A row table is no part of it.
int depth_of(const Section &section) {
  int depth = section.dimensions.empty() ? 0 : 1;
  for (auto [index, dimension] : llvm::enumerate(section.dimensions))
    if (dimension.loads)
      depth = int(index) + 1;
  return depth;
}

const Decl *variable_of(const Expr *expression) {
  auto *reference = dyn_cast<DeclRefExpr>(expression->IgnoreParenCasts());
  return reference ? reference->getDecl() : nullptr;
}

// Regions see through these.
bool is_copy_or_fill(const FunctionDecl &function) {
  return llvm::is_contained<std::initializer_list<unsigned>>(
      {Builtin::BImemcpy, Builtin::BImemmove, Builtin::BImemset}, function.getMemoryFunctionKind());
}

class UseFinder {
public:
  UseFinder(ASTContext &context, const PragmaMap &pragmas)
      : context(context), sources(context.getSourceManager()), pragmas(pragmas) {}

  void visit(const Stmt *statement) {
    // The first is not evaluated, and the others run elsewhere or later.
    if (!statement ||
        isa<UnaryExprOrTypeTraitExpr, LambdaExpr, BlockExpr, OMPExecutableDirective>(statement))
      return;
    if (auto found = pragmas.find(statement); found != pragmas.end())
      return visit_annotated(statement, found->second);
    if (auto *block = dyn_cast<CompoundStmt>(statement))
      return visit_block(block);
    if (auto *declarations = dyn_cast<DeclStmt>(statement))
      return visit_declarations(declarations);
    for (const Stmt *child : statement->children())
      visit(child);
    if (auto *expression = dyn_cast<Expr>(statement); expression && !names.empty())
      visit_expression(expression);
  }

private:
  void visit_annotated(const Stmt *statement, ArrayRef<Pragma> list) {
    llvm::SaveAndRestore outer_region(in_region), outer_host(in_host);
    for (const Pragma &pragma : list) {
      in_region |= pragma.directive == Directive::Region;
      in_host |= pragma.directive == Directive::Host;
      for (const Section &section : pragma.data)
        if (pragma.directive == Directive::ExitData)
          exit_section(section);
        else if (is_plain(section))
          names.push_back({base_of(section), variable_of(base_of(section)), &section, &pragma,
                           pragma.directive == Directive::Region ? statement : block});
    }
    visit(cast<AttributedStmt>(statement)->getSubStmt());
    end_scope(statement);
  }

  // What follows a block, or a jump in it, may be reached without entering.
  void visit_block(const CompoundStmt *statement) {
    llvm::SaveAndRestore outer(block, statement);
    for (const Stmt *child : statement->body()) {
      if (isa<LabelStmt, SwitchCase>(child))
        end_scope(statement);
      visit(child);
    }
    end_scope(statement);
  }

  void visit_declarations(const DeclStmt *declarations) {
    for (const Decl *declaration : declarations->decls())
      if (auto *variable = dyn_cast<VarDecl>(declaration); variable && variable->getInit()) {
        visit(variable->getInit());
        if (variable->getType()->isPointerType())
          add_alias(nullptr, variable, variable->getInit());
      }
  }

  void visit_expression(const Expr *expression) {
    if (auto *load = dyn_cast<ImplicitCastExpr>(expression);
        load && load->getCastKind() == CK_LValueToRValue) {
      check_access(load->getSubExpr(), "read");
    } else if (auto *binary = dyn_cast<BinaryOperator>(expression);
               binary && binary->isAssignmentOp()) {
      assign(binary->getLHS(), binary->getOpcode() == BO_Assign ? binary->getRHS() : nullptr);
    } else if (auto *unary = dyn_cast<UnaryOperator>(expression);
               unary && unary->isIncrementDecrementOp()) {
      assign(unary->getSubExpr(), nullptr);
    } else if (auto *call = dyn_cast<CallExpr>(expression)) {
      check_call(call);
    }
  }

  void end_scope(const Stmt *scope) {
    llvm::erase_if(names, [&](const Name &name) { return name.scope == scope; });
  }

  // A section that is written in other words could be any of those that were entered.
  void exit_section(const Section &section) {
    const Name *known = find_name(base_of(section));
    const Section *entered = known ? known->section : nullptr;
    llvm::erase_if(names, [&](const Name &name) {
      return name.pragma->directive == Directive::EnterData &&
             (!entered || name.section == entered);
    });
  }

  // `value` is null if it is not known.
  void assign(const Expr *target, const Expr *value) {
    check_access(target, "written");
    const Name *source = value ? find_name(value) : nullptr;
    std::optional<Name> kept = source ? std::optional(*source) : std::nullopt;
    llvm::erase_if(names, [&](const Name &name) {
      return !name.section->dimensions.empty() && depends_on(name, target);
    });
    if (kept && target->getType()->isPointerType())
      add_alias(target, variable_of(target), *kept);
  }

  void add_alias(const Expr *expression, const Decl *variable, const Expr *value) {
    if (const Name *source = find_name(value))
      add_alias(expression, variable, *source);
  }

  void add_alias(const Expr *expression, const Decl *variable, Name source) {
    if (!source.section->dimensions.empty())
      names.push_back({expression, variable, source.section, source.pragma, source.scope});
  }

  bool same(const Expr *a, const Expr *b) const {
    llvm::FoldingSetNodeID left, right;
    a->IgnoreParenCasts()->Profile(left, context, /*Canonical=*/true);
    b->IgnoreParenCasts()->Profile(right, context, /*Canonical=*/true);
    return left == right;
  }

  bool is_named(const Expr *expression, const Name &name) const {
    return name.variable ? name.variable == variable_of(expression)
                         : same(name.expression, expression);
  }

  bool contains(const Stmt *whole, const Expr *part) const {
    auto *expression = dyn_cast_or_null<Expr>(whole);
    return expression && (same(expression, part) ||
                          llvm::any_of(whole->children(),
                                       [&](const Stmt *child) { return contains(child, part); }));
  }

  bool depends_on(const Name &name, const Expr *lvalue) const {
    return is_named(lvalue, name) || contains(name.expression, lvalue);
  }

  const Name *find_name(const Expr *expression) const {
    const Name *found =
        llvm::find_if(names, [&](const Name &name) { return is_named(expression, name); });
    return found == names.end() ? nullptr : found;
  }

  std::optional<int64_t> constant(const Expr *expression) const {
    Expr::EvalResult result;
    if (expression->isValueDependent() || !expression->EvaluateAsInt(result, context))
      return std::nullopt;
    return result.Val.getInt().tryExtValue();
  }

  // Any other section is likely to be a part of its array, whose rest is free to use.
  bool is_plain(const Section &section) const {
    return llvm::all_of(section.dimensions, [&](const Dimension &dimension) {
      return constant(dimension.stride) == 1 && constant(dimension.subscript->getIdx());
    });
  }

  // Whether an index is `count`, or that plus something.
  bool starts_at(const Expr *index, const Expr *count) const {
    auto *sum = dyn_cast<BinaryOperator>(index->IgnoreParenCasts());
    if (auto *plus = dyn_cast<UnaryOperator>(count->IgnoreParenCasts());
        plus && plus->getOpcode() == UO_Plus)
      count = plus->getSubExpr();
    return same(index, count) ||
           (sum && sum->getOpcode() == BO_Add &&
            (starts_at(sum->getLHS(), count) || starts_at(sum->getRHS(), count)));
  }

  bool is_outside(const Section &section, int level, const Expr *index) const {
    if (level < 0 || level >= int(section.dimensions.size()))
      return false;
    const Dimension &dimension = section.dimensions[level];
    int64_t first = constant(dimension.subscript->getIdx()).value_or(0);
    std::optional<int64_t> at = constant(index), count = constant(dimension.count);
    if (at && (*at < first || (count && uint64_t(*at) - uint64_t(first) >= uint64_t(*count))))
      return true;
    return starts_at(index, dimension.count) &&
           (first <= 0 || isa<BinaryOperator>(index->IgnoreParenCasts()));
  }

  // How many subscripts an lvalue or a pointer is away from a name, if it comes from that name.
  std::optional<int> level_of(const Expr *expression, const Name &name) const {
    expression = expression->IgnoreParens();
    auto moved = [&](const Expr *from, const Expr *index, int change) -> std::optional<int> {
      std::optional<int> level = level_of(from, name);
      if (!level || (index && is_outside(*name.section, *level, index)))
        return std::nullopt;
      return *level + change;
    };
    if (auto *cast = dyn_cast<CastExpr>(expression)) {
      std::optional<int> level = level_of(cast->getSubExpr(), name);
      bool loads_element =
          cast->getCastKind() == CK_LValueToRValue && level && *level >= depth_of(*name.section);
      return loads_element ? std::nullopt : level;
    }
    if (is_named(expression, name))
      return 0;
    if (auto *subscript = dyn_cast<ArraySubscriptExpr>(expression))
      return moved(subscript->getBase(), subscript->getIdx(), 1);
    if (auto *member = dyn_cast<MemberExpr>(expression))
      return moved(member->getBase(), nullptr, member->isArrow());
    if (auto *unary = dyn_cast<UnaryOperator>(expression);
        unary && (unary->getOpcode() == UO_Deref || unary->getOpcode() == UO_AddrOf))
      return moved(unary->getSubExpr(), nullptr, unary->getOpcode() == UO_Deref ? 1 : -1);
    if (auto *sum = dyn_cast<BinaryOperator>(expression);
        sum && sum->getOpcode() == BO_Add && sum->getLHS()->getType()->isPointerType())
      return moved(sum->getLHS(), sum->getRHS(), 0);
    return std::nullopt;
  }

  // The live section that an lvalue lies in or, one subscript further, that a pointer points into.
  const Name *find_section(const Expr *expression, int further) const {
    const Name *found = llvm::find_if(names, [&](const Name &name) {
      std::optional<int> level = level_of(expression, name);
      return level && *level + further >= depth_of(*name.section);
    });
    return found == names.end() ? nullptr : found;
  }

  void check_access(const Expr *lvalue, const char *verb) {
    if (const Name *name = in_region || in_host ? nullptr : find_section(lvalue, 0))
      report(lvalue, *name, Twine("is ") + verb + " outside any region");
  }

  // MPI's header is seldom a system header.
  bool is_library(const FunctionDecl &function) const {
    return function.getNameAsString().rfind("MPI_", 0) == 0 ||
           llvm::any_of(function.redecls(), [&](const FunctionDecl *declaration) {
             return sources.isInSystemHeader(declaration->getLocation());
           });
  }

  void check_call(const CallExpr *call) {
    const FunctionDecl *callee = call->getDirectCallee();
    if (!callee || !is_library(*callee))
      return forget_unless_exited_here(call);
    if (in_host || (in_region && is_copy_or_fill(*callee)))
      return;
    bool prints = StringRef(callee->getNameAsString()).ends_with("printf");
    for (auto [index, argument] : llvm::enumerate(call->arguments())) {
      QualType type = argument->getType();
      if (!argument->isPRValue() || !type->isPointerType() ||
          (prints && index >= callee->getNumParams() && !type->getPointeeType()->isCharType()))
        continue;
      if (const Name *name = find_section(argument, 1))
        report(argument, *name, "is passed to '" + callee->getNameAsString() + "'");
    }
  }

  // The callee may hold the `exit data`.
  void forget_unless_exited_here(const CallExpr *call) {
    for (const auto &[statement, list] : pragmas)
      if (list.back().directive == Directive::ExitData &&
          sources.isBeforeInTranslationUnit(call->getBeginLoc(), list.back().where))
        return;
    llvm::erase_if(names,
                   [](const Name &name) { return name.pragma->directive == Directive::EnterData; });
  }

  void report(const Expr *use, const Name &name, const Twine &what) {
    if (!reported.insert({name.section, sources.getExpansionLineNumber(use->getBeginLoc())}).second)
      return;
    std::string text;
    llvm::raw_string_ostream out(text);
    use->IgnoreParenImpCasts()->printPretty(out, nullptr, context.getPrintingPolicy());
    warn(context.getDiagnostics(), use->getBeginLoc(),
         "'" + text + "' " + what +
             " while a data directive holds it; add '#pragma stencil host(...)' before this "
             "statement");
    note(context.getDiagnostics(), name.section->first->getBeginLoc(),
         "the section was entered here");
  }

  ASTContext &context;
  const SourceManager &sources;
  const PragmaMap &pragmas;
  SmallVector<Name> names;
  const CompoundStmt *block = nullptr;
  bool in_region = false, in_host = false;
  std::set<std::pair<const Section *, unsigned>> reported; // by line
};

} // namespace

void warn_of_uses(ASTContext &context, const Stmt *body, const PragmaMap &pragmas) {
  UseFinder(context, pragmas).visit(body);
}

} // namespace stencil
