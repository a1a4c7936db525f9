// Decides which annotated statements can be marked, and rewrites those.
//
// The end marker is a variable's cleanup, so clang runs it on every ordinary way out of a region.
// Clang has checked the function's jumps before that variable exists, so the ones that would pass
// it by are found here. Such code is valid C: it gets a warning and stays as it is.
#include "plugin/regions.h"

#include "plugin/annotation.h"
#include "plugin/diagnostic.h"
#include "plugin/pragma.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/DiagnosticFrontend.h>
#include <clang/Basic/TargetInfo.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace stencil {
namespace {

const AnnotateAttr *as_pragma(const Attr *attribute) {
  auto *annotation = dyn_cast<AnnotateAttr>(attribute);
  return annotation && annotation->getAnnotation().starts_with(ANNOTATION_PREFIX) ? annotation
                                                                                  : nullptr;
}

// A statement with one pragma or several, outermost first.
struct Region {
  AttributedStmt *statement;
  DeclContext *function;
};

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
    if (function && llvm::any_of(statement->getAttrs(), as_pragma))
      regions.push_back({statement, function});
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
  const char *reason;
  const Stmt *culprit = nullptr;
};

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
    if (auto *attributed = dyn_cast<AttributedStmt>(statement);
        attributed && hasSpecificAttr<MustTailAttr>(attributed->getAttrs()))
      return Obstacle{"it has a 'musttail' call", statement};
    if (isa<CoroutineSuspendExpr>(statement))
      return Obstacle{"it suspends a coroutine", statement};
  }
  return std::nullopt;
}

// The directive may stand after the pragma, before it, or on an outer loop that it collapses.
std::optional<Obstacle> find_openmp_owner(const Region &region, const Survey &survey,
                                          const Contents &inside) {
  const char *reason = "it has its own OpenMP directive, and stays OpenMP's";
  Stmt *statement = region.statement;
  while (auto *attributed = dyn_cast<AttributedStmt>(statement))
    statement = without_guard(attributed->getSubStmt());
  if (isa<OMPExecutableDirective>(statement))
    return Obstacle{reason, statement};
  for (auto [directive, loop] : survey.openmp_loops)
    if (!inside.has(directive) && inside.has(loop))
      return Obstacle{reason, directive};
  return std::nullopt;
}

std::optional<Obstacle> find_obstacle(const Region &region, const Survey &survey,
                                      const Contents &inside, const TargetInfo &host) {
  const llvm::Triple &triple = host.getTriple();
  if (triple.getArch() != llvm::Triple::x86_64 || !triple.isOSLinux() || triple.isX32())
    return Obstacle{"the host is not x86-64 Linux"};
  if (auto obstacle = find_openmp_owner(region, survey, inside))
    return obstacle;
  if (auto obstacle = find_way_in(survey, inside))
    return obstacle;
  return find_way_out(inside);
}

// In the group of the passes' own warnings, so that -Wno-pass-failed silences all alike.
void warn(DiagnosticsEngine &engine, SourceLocation where, const Twine &message) {
  engine.Report(where, diag::warn_fe_backend_optimization_failure) << message.str();
}

void refuse(DiagnosticsEngine &engine, SourceLocation pragma, Obstacle obstacle, bool strict) {
  std::string message = std::string("this region is not accelerated: ") + obstacle.reason;
  if (strict)
    error(engine, pragma, "%0") << message;
  else
    warn(engine, pragma, message);
  if (obstacle.culprit)
    note(engine, obstacle.culprit->getBeginLoc(), "the cause is here");
}

// The region's statement with its other attributes, such as loop hints, still directly on it.
Stmt *without_pragmas(ASTContext &context, AttributedStmt *region) {
  Stmt *statement = without_guard(region->getSubStmt());
  SmallVector<const Attr *> others(region->getAttrs());
  llvm::erase_if(others, as_pragma);
  return others.empty() ? statement
                        : AttributedStmt::Create(context, region->getAttrLoc(), others, statement);
}

} // namespace

void RegionMarker::mark_regions(Decl *declaration) {
  Survey survey;
  survey.TraverseDecl(declaration);
  DiagnosticsEngine &engine = context.getDiagnostics();
  llvm::DenseSet<const Stmt *> reported_directives;

  for (const Region &region : survey.regions) {
    if (!done.insert(region.statement).second)
      continue;
    SmallVector<Expr *> begins;
    for (const Attr *attribute : region.statement->getAttrs())
      if (const AnnotateAttr *annotation = as_pragma(attribute))
        begins.push_back(builder.begin(*annotation));
    if (llvm::is_contained(begins, nullptr))
      continue;

    SourceLocation pragma = begins.front()->getExprLoc();
    Contents inside(region.statement);
    if (auto obstacle = find_obstacle(region, survey, inside, context.getTargetInfo())) {
      refuse(engine, pragma, *obstacle, strict);
      continue;
    }
    for (auto [directive, loop] : survey.openmp_loops)
      if (inside.has(directive) && reported_directives.insert(directive).second)
        warn(engine, directive->getBeginLoc(),
             "this loop has its own OpenMP directive, and stays OpenMP's");

    if (output == Output::WithPasses) {
      Stmt *statement = without_pragmas(context, region.statement);
      for (Expr *begin : llvm::reverse(begins))
        statement = builder.enclose(statement, begin, region.function);
      // In place, since OpenMP keeps more than one pointer to a statement.
      *region.statement->child_begin() = statement;
    } else if (output != Output::None && !std::exchange(warned_of_output, true)) {
      refuse(engine, pragma, {"LLVM's passes are disabled"}, strict);
    }
  }
}

} // namespace stencil
