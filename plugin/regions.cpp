// Decides which annotated statements can be marked, and rewrites those.
//
// The end marker is a variable's cleanup, so clang runs it on every ordinary way out of a region.
// Clang has checked the function's jumps before that variable exists, so the ones that would pass
// it by are found here. Such code is valid C: it gets a warning and stays as it is.
// It may still use the sections of a `data` directive elsewhere, so it runs as if under `host`.
#include "plugin/regions.h"

#include "passes/pipeline.h"
#include "plugin/annotation.h"
#include "plugin/assumption.h"
#include "plugin/diagnostic.h"
#include "plugin/pragma.h"
#include "plugin/uses.h"
#include "plugin/visitor.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/TargetInfo.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace stencil {
namespace {

// A statement with one pragma or several, outermost first.
struct Region {
  AttributedStmt *statement;
  DeclContext *function;
};

// `omp simd` starts no threads, and so is only a hint. But it reorders a floating-point reduction
// as it likes, and a kernel would not have those bits.
bool is_hint(const Stmt *statement) {
  auto *simd = dyn_cast<OMPSimdDirective>(statement);
  return simd && llvm::none_of(simd->getClausesOfKind<OMPReductionClause>(),
                               [](const OMPReductionClause *clause) {
                                 return std::any_of(clause->varlist_begin(), clause->varlist_end(),
                                                    [](const Expr *item) {
                                                      return !item->getType()->isIntegerType();
                                                    });
                               });
}

// Makes the rest of a function's body the statement of each pragma before the function.
void gather_body(ASTContext &context, CompoundStmt *body) {
  for (Stmt **place = body->body_end(); place != body->body_begin();) {
    replace_assumptions(context, *--place);
    auto *empty = dyn_cast<AttributedStmt>(*place);
    const AnnotateAttr *pragma = empty ? as_pragma(empty->getAttrs().front()) : nullptr;
    if (!pragma || directive_of(items_of(*pragma)) != Directive::Function)
      continue;
    MutableArrayRef<Stmt *> rest(place + 1, body->body_end());
    const Attr *plain = AnnotateAttr::CreateImplicit(
        context, (ANNOTATION_PREFIX + items_of(*pragma).drop_front()).str(), pragma->args_begin(),
        pragma->args_size(), pragma->getRange());
    *place = AttributedStmt::Create(
        context, empty->getAttrLoc(), plain,
        CompoundStmt::Create(context, rest, {}, body->getLBracLoc(), body->getRBracLoc()));
    for (Stmt *&statement : rest)
      statement = new (context) NullStmt(body->getRBracLoc());
  }
}

// The regions of a declaration, and whatever in it could stand in their way.
struct Survey : DynamicRecursiveASTVisitor {
  bool TraverseDecl(Decl *declaration) override {
    auto *scope = dyn_cast_or_null<DeclContext>(declaration);
    // A template's regions are marked in each instance, which clang hands over by itself.
    if (scope && scope->isDependentContext())
      return true;
    llvm::SaveAndRestore outer(function, scope && scope->isFunctionOrMethod() ? scope : function);
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool TraverseLambdaExpr(LambdaExpr *lambda) override {
    for (Expr *initialiser : lambda->capture_inits())
      TraverseStmt(initialiser);
    return TraverseDecl(lambda->getCallOperator());
  }

  bool VisitAttributedStmt(AttributedStmt *statement) override {
    if (!function)
      return true;
    replace_assumptions(function->getParentASTContext(), statement);
    if (llvm::any_of(statement->getAttrs(), as_pragma))
      regions.push_back({statement, function});
    return true;
  }

  bool VisitCompoundStmt(CompoundStmt *block) override {
    if (function)
      gather_body(function->getParentASTContext(), block);
    for (Stmt *statement : block->body())
      if (auto *attributed = dyn_cast<AttributedStmt>(without_labels(statement)))
        directly_in_blocks.insert(attributed);
    return true;
  }

  bool VisitGotoStmt(GotoStmt *jump) override {
    gotos.push_back(jump);
    return true;
  }

  bool VisitAddrLabelExpr(AddrLabelExpr *address) override {
    label_addresses.push_back(address);
    return true;
  }

  bool VisitSwitchStmt(SwitchStmt *choice) override {
    switches.push_back(choice);
    return true;
  }

  bool VisitOMPLoopBasedDirective(OMPLoopBasedDirective *directive) override {
    if (!directive->hasAssociatedStmt() || !directive->getAssociatedStmt())
      return true;
    OMPLoopBasedDirective::doForAllLoops(directive->getRawStmt(),
                                         /*TryImperfectlyNestedLoops=*/true,
                                         directive->getLoopsNumber(), [&](unsigned, Stmt *loop) {
                                           openmp_loops.emplace_back(directive, loop);
                                           return false;
                                         });
    return true;
  }

  DeclContext *function = nullptr;
  SmallVector<Region> regions;
  llvm::DenseSet<const AttributedStmt *> directly_in_blocks;
  SmallVector<GotoStmt *> gotos;
  SmallVector<AddrLabelExpr *> label_addresses;
  SmallVector<SwitchStmt *> switches;
  SmallVector<std::pair<OMPLoopBasedDirective *, Stmt *>> openmp_loops;
};

// Every statement within one, in source order. A lambda's body is another function.
struct Contents : DynamicRecursiveASTVisitor {
  explicit Contents(Stmt *root) {
    TraverseStmt(root);
  }

  bool VisitStmt(Stmt *statement) override {
    statements.insert(statement);
    return true;
  }

  bool TraverseLambdaExpr(LambdaExpr *) override {
    return true;
  }

  bool has(const Stmt *statement) const {
    return statements.contains(statement);
  }

  llvm::SetVector<const Stmt *> statements;
};

struct Obstacle {
  std::string reason;
  const Stmt *culprit = nullptr;
};

// These must leave the frame with no cleanup pending.
std::optional<Obstacle> find_frame_exit(const Contents &inside) {
  for (const Stmt *statement : inside.statements) {
    if (auto *attributed = dyn_cast<AttributedStmt>(statement);
        attributed && hasSpecificAttr<MustTailAttr>(attributed->getAttrs()))
      return Obstacle{"it has a 'musttail' call", statement};
    if (isa<CoroutineSuspendExpr>(statement))
      return Obstacle{"it suspends a coroutine", statement};
  }
  return std::nullopt;
}

std::optional<Obstacle> find_way_in(const Survey &survey, const Contents &inside) {
  for (GotoStmt *jump : survey.gotos)
    if (!inside.has(jump) && inside.has(jump->getLabel()->getStmt()))
      return Obstacle{"a 'goto' jumps into it", jump};
  for (AddrLabelExpr *address : survey.label_addresses)
    if (inside.has(address->getLabel()->getStmt()))
      return Obstacle{"the address of one of its labels is taken", address};
  for (SwitchStmt *choice : survey.switches)
    if (!inside.has(choice))
      for (SwitchCase *label = choice->getSwitchCaseList(); label;
           label = label->getNextSwitchCase())
        if (inside.has(label))
          return Obstacle{"a 'switch' jumps into it", label};
  return std::nullopt;
}

// The ways out on which clang runs no cleanup.
std::optional<Obstacle> find_way_out(const Contents &inside) {
  for (const Stmt *statement : inside.statements) {
    if (isa<IndirectGotoStmt>(statement))
      return Obstacle{"it has a computed 'goto'", statement};
    if (auto *assembly = dyn_cast<GCCAsmStmt>(statement); assembly && assembly->isAsmGoto())
      return Obstacle{"it has an 'asm goto'", statement};
  }
  return find_frame_exit(inside);
}

// The directive may stand after the pragma, before it, or on an outer loop that it collapses.
std::optional<Obstacle> find_openmp_owner(const Region &region, const Survey &survey,
                                          const Contents &inside) {
  const char *reason = "it has its own OpenMP directive, and stays OpenMP's";
  Stmt *statement = region.statement;
  while (auto *attributed = dyn_cast<AttributedStmt>(statement))
    statement = without_guard(attributed->getSubStmt());
  if (isa<OMPExecutableDirective>(statement) && !is_hint(statement))
    return Obstacle{reason, statement};
  for (auto [directive, loop] : survey.openmp_loops)
    if (!inside.has(directive) && inside.has(loop))
      return Obstacle{reason, directive};
  return std::nullopt;
}

std::optional<Obstacle> find_jump(const Survey &survey, const Contents &inside) {
  if (auto obstacle = find_way_in(survey, inside))
    return obstacle;
  return find_way_out(inside);
}

// The region's statement with its other attributes, such as loop hints, still directly on it.
Stmt *without_pragmas(ASTContext &context, AttributedStmt *region) {
  Stmt *statement = without_guard(region->getSubStmt());
  SmallVector<const Attr *> others(region->getAttrs());
  llvm::erase_if(others, as_pragma);
  return others.empty() ? statement
                        : AttributedStmt::Create(context, region->getAttrLoc(), others, statement);
}

// The place of the outermost OpenMP directive at or around `directive`, or null.
Stmt **find_outermost(Stmt *root, const Stmt *directive) {
  for (Stmt *&child : root->children()) {
    if (isa_and_nonnull<OMPExecutableDirective>(child) && Contents(child).has(directive))
      return &child;
    if (Stmt **found = child ? find_outermost(child, directive) : nullptr)
      return found;
  }
  return nullptr;
}

// The pragma that says "this region is not accelerated", which no data directive does; or null.
const Pragma *find_plain_region(ArrayRef<Pragma> pragmas) {
  const Pragma *found = llvm::find_if(pragmas, [](const Pragma &pragma) {
    return pragma.directive == Directive::Region && pragma.data.empty();
  });
  return found == pragmas.end() ? nullptr : found;
}

// Rewrites the annotated statements of one declaration, in place, since OpenMP keeps more than one
// pointer to a statement.
class Rewriter {
public:
  Rewriter(ASTContext &context, MarkerBuilder &builder, const Survey &survey, bool rewrites,
           bool strict)
      : context(context), engine(context.getDiagnostics()), builder(builder), survey(survey),
        rewrites(rewrites), strict(strict) {}

  // Returns whether nothing stood in the way.
  bool mark(const Region &region, ArrayRef<Pragma> pragmas) {
    if (stands_alone(pragmas.back().directive))
      return mark_alone(region, pragmas.back());
    if (!is_supported(context.getTargetInfo()))
      return refuse(pragmas, {std::string("the host is not ") + pipeline_host_name() + " Linux"});

    // A jump to a label of the statement itself enters by the front.
    Stmt *whole = without_pragmas(context, region.statement), *&statement = without_labels(whole);
    Contents inside(statement);
    SourceLocation where = pragmas.front().where;
    bool is_region = llvm::any_of(
        pragmas, [](const Pragma &pragma) { return pragma.directive == Directive::Region; });
    if (auto obstacle = is_region ? find_openmp_owner(region, survey, inside) : std::nullopt) {
      put_openmp_on_host(obstacle->culprit, region.function);
      return refuse(pragmas, *obstacle);
    }
    std::optional<Obstacle> obstacle = find_jump(survey, inside);
    if (is_region && !obstacle)
      leave_to_openmp(inside, region.function);
    if (rewrites) {
      if (obstacle)
        statement = builder.after_sync(statement, where, region.function);
      else
        for (const Pragma &pragma : llvm::reverse(pragmas))
          for (Expr *begin : llvm::reverse(pragma.calls))
            statement = builder.enclose(statement, begin, region.function);
      *region.statement->child_begin() = whole;
      if (obstacle)
        put_function_on_host(region.function, where);
    }
    return !obstacle || refuse(pragmas, *obstacle);
  }

  // Returns false.
  bool refuse(ArrayRef<Pragma> pragmas, const Obstacle &obstacle) {
    const Pragma *pragma = find_plain_region(pragmas);
    if (!pragma)
      return false;
    std::string message = "this region is not accelerated: " + obstacle.reason;
    if (strict)
      error(engine, pragma->where, "%0") << message;
    else
      warn(engine, pragma->where, message);
    if (obstacle.culprit)
      note(engine, obstacle.culprit->getBeginLoc(), "the cause is here");
    return false;
  }

private:
  // As the body of an `if` or a loop it would take the place of the statement after it.
  bool mark_alone(const Region &region, const Pragma &pragma) {
    if (!survey.directly_in_blocks.contains(region.statement))
      error(engine, pragma.where,
            "'%select{enter|exit}0 data' cannot be the body of another statement; add braces")
          << (pragma.directive == Directive::ExitData);
    else if (rewrites && is_supported(context.getTargetInfo()))
      *region.statement->child_begin() = builder.alone(pragma.calls.front(), region.function);
    return true;
  }

  void leave_to_openmp(const Contents &inside, DeclContext *function) {
    for (auto [directive, loop] : survey.openmp_loops)
      if (inside.has(directive) && !is_hint(directive) && reported.insert(directive).second) {
        warn(engine, directive->getBeginLoc(),
             "this loop has its own OpenMP directive, and stays OpenMP's");
        put_openmp_on_host(directive, function);
      }
  }

  // The thread that has the sections must give them up before the others start.
  void put_openmp_on_host(const Stmt *directive, DeclContext *function) {
    while (isa<CapturedDecl>(function))
      function = function->getParent();
    Stmt *body = cast<Decl>(function)->getBody();
    Stmt **outermost = rewrites && body ? find_outermost(body, directive) : nullptr;
    if (outermost && on_host.insert(*outermost).second)
      *outermost = builder.on_host(*outermost, (*outermost)->getBeginLoc(), function);
  }

  // No jump passes this by. The body keeps its node, and its first statement holds them all.
  void put_function_on_host(DeclContext *function, SourceLocation where) {
    auto *body = dyn_cast_or_null<CompoundStmt>(cast<Decl>(function)->getBody());
    if (!body || body->body_empty() || !on_host.insert(body).second ||
        find_frame_exit(Contents(body)))
      return;
    Stmt *all = CompoundStmt::Create(context, {body->body_begin(), body->body_end()}, {},
                                     body->getLBracLoc(), body->getRBracLoc());
    for (Stmt *&statement : body->body())
      statement = new (context) NullStmt(where);
    *body->body_begin() = builder.on_host(all, where, function);
  }

  ASTContext &context;
  DiagnosticsEngine &engine;
  MarkerBuilder &builder;
  const Survey &survey;
  bool rewrites, strict;
  llvm::DenseSet<const Stmt *> reported, on_host;
};

} // namespace

bool choose_host(const llvm::Triple &triple) {
  return triple.isOSLinux() && !triple.isX32() &&
         triple.getEnvironment() != llvm::Triple::GNUILP32 &&
         pipeline_choose_host(
             (llvm::Triple::getArchTypeName(triple.getArch()) + "-").str().c_str());
}

bool is_supported(const TargetInfo &host) {
  return choose_host(host.getTriple());
}

void RegionMarker::mark_regions(Decl *declaration) {
  Survey survey;
  survey.TraverseDecl(declaration);
  PragmaMap pragmas;
  llvm::SetVector<DeclContext *> functions_with_data;
  for (const Region &region : survey.regions) {
    if (!done.insert(region.statement).second)
      continue;
    SmallVector<Pragma, 1> list;
    bool good = true;
    for (const Attr *attribute : region.statement->getAttrs()) {
      const AnnotateAttr *annotation = as_pragma(attribute);
      if (std::optional<Pragma> pragma = annotation ? builder.read(*annotation) : std::nullopt)
        list.push_back(*pragma);
      else if (annotation)
        good = false;
    }
    if (llvm::any_of(list, [](const Pragma &pragma) { return !pragma.data.empty(); }))
      functions_with_data.insert(region.function);
    if (good)
      pragmas[region.statement] = list;
  }
  if (!context.getDiagnostics().hasUncompilableErrorOccurred())
    for (DeclContext *function : functions_with_data)
      warn_of_uses(context, cast<Decl>(function)->getBody(), pragmas);

  Rewriter rewriter(context, builder, survey, output == Output::WithPasses, strict);
  for (const Region &region : survey.regions) {
    SmallVector<Pragma, 1> list = pragmas.lookup(region.statement);
    pragmas.erase(region.statement);
    if (!list.empty() && rewriter.mark(region, list) && output == Output::WithoutPasses &&
        find_plain_region(list) && !std::exchange(warned_of_output, true))
      rewriter.refuse(list, {"LLVM's passes are disabled"});
  }
}

} // namespace stencil
