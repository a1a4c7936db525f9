// Checks the types of a pragma's clauses and builds the calls of passes/marker.h from them.
//
// This runs once a function is complete, so that templates have their real types and clang's
// warnings about unused and uninitialised variables have already judged the user's code alone.
// Sema has left the function by then, so the few nodes that are needed are made directly.
#include "plugin/marker.h"

#include "passes/marker.h"
#include "plugin/annotation.h"
#include "plugin/diagnostic.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>

using namespace clang;

namespace stencil {
namespace {

// Makes expressions, all at one place in the source.
class Nodes {
public:
  Nodes(ASTContext &context, SourceLocation where) : context(context), where(where) {}

  Expr *integer(uint64_t value, QualType type) const {
    return IntegerLiteral::Create(context, llvm::APInt(context.getIntWidth(type), value), type,
                                  where);
  }

  Expr *integer(uint64_t value) const {
    return integer(value, context.IntTy);
  }

  Expr *convert(Expr *value, QualType type, CastKind kind) const {
    return ImplicitCastExpr::Create(context, type, kind, value, nullptr, VK_PRValue, {});
  }

  Expr *as_long(Expr *value) const {
    return convert(value, context.LongTy, CK_IntegralCast);
  }

  Expr *rvalue(Expr *value) const {
    QualType type = value->getType();
    if (type->isArrayType())
      return convert(value, context.getArrayDecayedType(type), CK_ArrayToPointerDecay);
    if (type->isFunctionType())
      return convert(value, context.getPointerType(type), CK_FunctionToPointerDecay);
    if (value->isGLValue())
      value = convert(value, type.getUnqualifiedType(), CK_LValueToRValue);
    if (type->isAtomicType())
      value = convert(value, type.getAtomicUnqualifiedType(), CK_AtomicToNonAtomic);
    return value;
  }

  Expr *address(Expr *lvalue) const {
    return UnaryOperator::Create(context, lvalue, UO_AddrOf,
                                 context.getPointerType(lvalue->getType()), VK_PRValue, OK_Ordinary,
                                 where, /*CanOverflow=*/false, {});
  }

  // As a long. The size of a variable-length array is known only at run time.
  Expr *size_of(QualType type) const {
    TypeSourceInfo *operand = context.getTrivialTypeSourceInfo(type.getCanonicalType(), where);
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the context owns its nodes.
    return as_long(new (context) UnaryExprOrTypeTraitExpr(UETT_SizeOf, operand,
                                                          context.getSizeType(), where, where));
  }

  Expr *arithmetic(Expr *left, BinaryOperatorKind operation, Expr *right) const {
    return BinaryOperator::Create(context, left, right, operation, left->getType(), VK_PRValue,
                                  OK_Ordinary, where, {});
  }

  Expr *call(FunctionDecl *function, ArrayRef<Expr *> arguments) const {
    ExprValueKind kind = context.getLangOpts().CPlusPlus ? VK_LValue : VK_PRValue;
    Expr *name =
        DeclRefExpr::Create(context, {}, {}, function, false, where, function->getType(), kind);
    return CallExpr::Create(context, rvalue(name), arguments, function->getReturnType(), VK_PRValue,
                            where, {});
  }

private:
  ASTContext &context;
  SourceLocation where;
};

// The syntax of STENCIL_DEVICE.
bool is_device_list(StringRef text) {
  SmallVector<StringRef> devices;
  text.split(devices, ',');
  return llvm::all_of(devices, [](StringRef device) {
    auto [name, number] = device.split(':');
    unsigned index;
    if (name == "cuda" || name == "hip" || name == "opencl")
      return name == device || !number.getAsInteger(10, index);
    return device == "auto" || device == "serial" || device == "cpu";
  });
}

// Reads an annotation's items into the arguments of the begin marker.
class ClauseChecker {
public:
  ClauseChecker(ASTContext &context, const AnnotateAttr &annotation)
      : context(context), nodes(context, annotation.getLocation()),
        items(annotation.getAnnotation().drop_front(ANNOTATION_PREFIX.size())),
        expressions(annotation.args_begin(), annotation.args_end()), condition(nodes.integer(1)),
        device(nodes.convert(nodes.integer(0), string_type(), CK_NullToPointer)) {}

  // Empty if any clause is bad. All of them are checked, so that each is reported.
  SmallVector<Expr *> arguments() {
    while (!items.empty())
      check_item();
    if (failed)
      return {};
    SmallVector<Expr *> all(MARKER_FIXED_ARGUMENTS);
    all[MARKER_FLAGS] = nodes.integer(flags);
    all[MARKER_CONDITION] = condition;
    all[MARKER_DEVICE] = device;
    all[MARKER_TILE_COUNT] = nodes.integer(tile.size());
    all[MARKER_REDUCTION_COUNT] = nodes.integer(reduction_count);
    all.append(tile);
    all.append(reductions);
    return all;
  }

private:
  struct Section {
    Expr *first; // its first element
    Expr *bytes; // from there to the end of its last element
  };

  void check_item() {
    Item item = Item(items.front());
    items = items.drop_front();
    switch (item) {
    case Item::Approx:
      flags |= MARKER_APPROX;
      return;
    case Item::Independent:
      flags |= MARKER_INDEPENDENT;
      return;
    case Item::TileSize:
      return check_tile_size();
    case Item::If:
      return check_if();
    case Item::Device:
      return check_device();
    case Item::Sum:
    case Item::Product:
    case Item::BitwiseReduction:
    case Item::ExactReduction:
      return check_reduction(item);
    case Item::Dimension:
      break;
    }
    failed = true;
  }

  void check_tile_size() {
    Expr *size = take_expression();
    if (!size)
      return;
    std::optional<llvm::APSInt> value = size->getIntegerConstantExpr(context);
    if (!value || !value->isStrictlyPositive())
      fail(size, "a tile size must be a positive integer constant");
    else if (value->getActiveBits() > 31)
      fail(size, "this tile size is too large");
    else
      tile.push_back(nodes.integer(value->getZExtValue()));
  }

  void check_if() {
    Expr *value = take_value();
    if (!value)
      return;
    QualType type = value->getType();
    CastKind kind = CK_IntegralToBoolean;
    if (type->isRealFloatingType())
      kind = CK_FloatingToBoolean;
    else if (type->isPointerType())
      kind = CK_PointerToBoolean;
    else if (!type->isIntegerType())
      return fail(value, "'if' needs a number or a pointer, not %0", type);
    flags |= MARKER_HAS_IF;
    condition =
        nodes.convert(nodes.convert(value, context.BoolTy, kind), context.IntTy, CK_IntegralCast);
  }

  void check_device() {
    Expr *value = take_value();
    if (!value)
      return;
    QualType type = value->getType();
    if (!type->isPointerType() || !type->getPointeeType()->isCharType())
      return fail(value, "'device' needs a string, not %0", type);
    auto *literal = dyn_cast<StringLiteral>(value->IgnoreParenImpCasts());
    if (literal && !is_device_list(literal->getBytes()))
      return fail(value,
                  "invalid device '%0'; expected auto, serial, cpu, cuda[:N], hip[:N], opencl[:N] "
                  "or a list of these with commas",
                  literal->getBytes());
    flags |= MARKER_HAS_DEVICE;
    device = nodes.convert(value, string_type(), CK_BitCast);
  }

  void check_reduction(Item item) {
    std::optional<Section> section = take_section();
    if (!section)
      return;
    Expr *first = section->first;
    QualType type = context.getBaseElementType(first->getType());
    bool floating = type->hasFloatingRepresentation();
    if (type->isPointerType())
      return fail(first, "cannot reduce a pointer; name what it points to, as in 'p[0 : n]'");
    if (!type->isArithmeticType() && !type->isVectorType())
      return fail(first, "a reduction needs numbers, not %0", type);
    if (type.isConstQualified())
      return fail(first, "cannot reduce into a constant");
    if (floating && item == Item::BitwiseReduction)
      return fail(first, "a bitwise reduction needs integers, not %0", type);
    if (!floating || item == Item::ExactReduction)
      return;
    if (!has_address(first))
      return fail(first, "cannot reduce into something that has no address");
    reductions.append({nodes.integer(item == Item::Sum ? MARKER_SUM : MARKER_PRODUCT),
                       nodes.address(first), section->bytes});
    reduction_count++;
  }

  // An lvalue is a section with no dimensions.
  std::optional<Section> take_section() {
    Expr *first = take_expression();
    SmallVector<std::pair<Expr *, Expr *>> dimensions;
    bool complete = first;
    while (items.consume_front(std::string(1, char(Item::Dimension)))) {
      Expr *count = take_extent(), *stride = take_extent();
      dimensions.emplace_back(count, stride);
      complete = complete && count && stride;
    }
    if (!complete)
      return std::nullopt;
    if (!first->isLValue() || first->getType()->isFunctionType()) {
      fail(first, "expected an lvalue or a section");
      return std::nullopt;
    }
    if (first->getType()->isIncompleteType()) {
      fail(first, "the size of %0 is unknown; use a section, as in 'a[0 : n]'", first->getType());
      return std::nullopt;
    }
    Expr *bytes = span(first, dimensions);
    return bytes ? std::optional(Section{first, bytes}) : std::nullopt;
  }

  // sizeof first + the sum over dimensions of (count - 1) * stride * the size of one step.
  Expr *span(Expr *first, ArrayRef<std::pair<Expr *, Expr *>> dimensions) {
    Expr *bytes = nodes.size_of(first->getType()), *level = first;
    for (auto [count, stride] : llvm::reverse(dimensions)) {
      auto *subscript = dyn_cast<ArraySubscriptExpr>(level->IgnoreParenImpCasts());
      if (!subscript || (level != first && !subscript->getType()->isArrayType())) {
        fail(first, "this section is not part of one array");
        return nullptr;
      }
      Expr *steps = nodes.arithmetic(count, BO_Sub, nodes.integer(1, context.LongTy));
      Expr *step = nodes.arithmetic(stride, BO_Mul, nodes.size_of(subscript->getType()));
      bytes = nodes.arithmetic(bytes, BO_Add, nodes.arithmetic(steps, BO_Mul, step));
      level = subscript->getBase();
    }
    return bytes;
  }

  // A count or a stride, as a long.
  Expr *take_extent() {
    Expr *value = take_value();
    if (value && !value->getType()->isIntegerType()) {
      fail(value, "a section needs integers, not %0", value->getType());
      return nullptr;
    }
    return value ? nodes.as_long(value) : nullptr;
  }

  Expr *take_value() {
    Expr *expression = take_expression();
    return expression ? nodes.rvalue(expression) : nullptr;
  }

  // Null if the next expression is bad, which either clang or this function has then reported.
  Expr *take_expression() {
    Expr *expression = expressions.empty() ? nullptr : expressions.consume_front();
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

  static bool reads_volatile(const Expr *expression) {
    return expression->isGLValue() && expression->getType().isVolatileQualified();
  }

  static bool has_address(const Expr *lvalue) {
    auto *variable = dyn_cast_or_null<VarDecl>(lvalue->getReferencedDeclOfCallee());
    return lvalue->isOrdinaryOrBitFieldObject() &&
           !(variable && variable->getStorageClass() == SC_Register &&
             variable->hasGlobalStorage());
  }

  QualType string_type() const {
    return context.getPointerType(context.CharTy.withConst());
  }

  template <unsigned N, typename... Arguments>
  void fail(const Expr *culprit, const char (&format)[N], Arguments... arguments) {
    DiagnosticBuilder report = error(context.getDiagnostics(), culprit->getBeginLoc(), format);
    (report << ... << arguments) << culprit->getSourceRange();
    failed = true;
  }

  ASTContext &context;
  Nodes nodes;
  StringRef items;
  ArrayRef<Expr *> expressions;
  bool failed = false;

  unsigned flags = 0, reduction_count = 0;
  Expr *condition, *device;
  SmallVector<Expr *> tile, reductions;
};

// Declares a C function that throws nothing and that the user's code cannot see.
FunctionDecl *declare(ASTContext &context, StringRef name, QualType result,
                      ArrayRef<QualType> parameters, bool variadic = false) {
  DeclContext *scope = context.getTranslationUnitDecl();
  if (context.getLangOpts().CPlusPlus)
    scope = LinkageSpecDecl::Create(context, scope, {}, {}, LinkageSpecLanguageIDs::C, false);
  FunctionProtoType::ExtProtoInfo prototype;
  prototype.Variadic = variadic;
  QualType type = context.getFunctionType(result, parameters, prototype);
  auto *function =
      FunctionDecl::Create(context, scope, {}, {}, &context.Idents.get(name), type, {}, SC_Extern);
  SmallVector<ParmVarDecl *> declared;
  for (QualType parameter : parameters)
    declared.push_back(
        ParmVarDecl::Create(context, function, {}, {}, nullptr, parameter, {}, SC_None, nullptr));
  function->setParams(declared);
  function->setImplicit();
  function->addAttr(NoThrowAttr::CreateImplicit(context));
  function->addAttr(NoDebugAttr::CreateImplicit(context));
  return function;
}

// `__builtin_is_constant_evaluated() ? 0 : call`, so that a constexpr function stays one. Code
// generation folds the choice and emits only the call.
Expr *at_run_time(ASTContext &context, Expr *call) {
  SourceLocation where = call->getExprLoc();
  Nodes nodes(context, where);
  FunctionDecl *builtin = declare(context, "__builtin_is_constant_evaluated", context.BoolTy, {});
  builtin->addAttr(BuiltinAttr::CreateImplicit(context, builtin->getIdentifier()->getBuiltinID()));
  return new (context) ConditionalOperator(nodes.call(builtin, {}), where, nodes.integer(0), where,
                                           call, context.IntTy, VK_PRValue, OK_Ordinary);
}

} // namespace

void MarkerBuilder::declare_markers() {
  QualType number = context.IntTy, string = context.getPointerType(context.CharTy.withConst());
  begin_marker = declare(context, MARKER_BEGIN, number, {number, number, string, number, number},
                         /*variadic=*/true);
  end_marker = declare(context, MARKER_END, context.VoidTy, {context.getPointerType(number)});
}

Expr *MarkerBuilder::begin(const AnnotateAttr &annotation) {
  SmallVector<Expr *> arguments = ClauseChecker(context, annotation).arguments();
  if (arguments.empty())
    return nullptr;
  if (!begin_marker)
    declare_markers();
  return Nodes(context, annotation.getLocation()).call(begin_marker, arguments);
}

Stmt *MarkerBuilder::enclose(Stmt *statement, Expr *begin, DeclContext *function) {
  SourceLocation where = begin->getExprLoc();
  auto *token = VarDecl::Create(context, function, where, where,
                                &context.Idents.get("__stencil_token"), context.IntTy,
                                context.getTrivialTypeSourceInfo(context.IntTy, where), SC_None);
  auto *declaration = dyn_cast<FunctionDecl>(function);
  token->setInit(declaration && declaration->isConstexpr() ? at_run_time(context, begin) : begin);
  token->setImplicit();
  token->addAttr(CleanupAttr::CreateImplicit(context, end_marker));
  token->addAttr(NoDebugAttr::CreateImplicit(context));
  token->addAttr(UninitializedAttr::CreateImplicit(context));
  Stmt *block[] = {new (context) DeclStmt(DeclGroupRef(token), where, where), statement};
  return CompoundStmt::Create(context, block, {}, where, statement->getEndLoc());
}

} // namespace stencil
