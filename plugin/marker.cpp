// Checks the types of a pragma's clauses and builds the calls of passes/support/marker.h from them.
//
// This runs once a function is complete, so that templates have their real types and clang's
// warnings about unused and uninitialised variables have already judged the user's code alone.
#include "plugin/marker.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>

using namespace clang;

namespace stencil {
namespace {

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

// Reads an annotation's items into the arguments of its markers.
class ClauseChecker : ItemReader {
public:
  ClauseChecker(ASTContext &context, const AnnotateAttr &annotation)
      : ItemReader(context, annotation), condition(nodes.integer(1)),
        device(nodes.convert(nodes.integer(0), string_type(), CK_NullToPointer)) {}

  // False if any clause is bad. All of them are checked, so that each is reported.
  bool check() {
    while (std::optional<Item> item = take_item())
      check_item(*item);
    return !failed;
  }

  SmallVector<Expr *> region_arguments() const {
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

  SmallVector<Section> data, scratch, host;
  bool host_writes = true;

private:
  void check_item(Item item) {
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
    case Item::Data:
      flags |= MARKER_HAS_DATA;
      return check_section(data);
    case Item::Scratch:
      flags |= MARKER_HAS_SCRATCH;
      return check_section(scratch);
    case Item::HostRead:
    case Item::HostWrite:
      host_writes = item == Item::HostWrite;
      return check_section(host);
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
    if (llvm::any_of(section->dimensions, std::mem_fn(&Dimension::loads)))
      return fail(first, "this section is not part of one array");
    QualType type = context.getBaseElementType(first->getType());
    // In an array of structs, each member is reduced by itself.
    bool has_members = type->isRecordType() && !section->dimensions.empty();
    bool floating = type->hasFloatingRepresentation() || has_members;
    if (type->isPointerType())
      return fail(first, "cannot reduce a pointer; name what it points to, as in 'p[0 : n]'");
    if (!type->isArithmeticType() && !type->isVectorType() && !has_members)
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
                       nodes.address(first), span(*section)});
    reduction_count++;
  }

  // sizeof first + the sum over dimensions of (count - 1) * stride * the size of one step.
  Expr *span(const Section &section) const {
    Expr *bytes = nodes.size_of(section.first->getType());
    for (const Dimension &dimension : llvm::reverse(section.dimensions)) {
      Expr *steps = nodes.arithmetic(dimension.count, BO_Sub, nodes.integer(1, context.LongTy));
      Expr *step =
          nodes.arithmetic(dimension.stride, BO_Mul, nodes.size_of(dimension.subscript->getType()));
      bytes = nodes.arithmetic(bytes, BO_Add, nodes.arithmetic(steps, BO_Mul, step));
    }
    return bytes;
  }

  void check_section(SmallVectorImpl<Section> &list) {
    std::optional<Section> section = take_section();
    if (!section)
      return;
    Expr *first = section->first;
    if (section->dimensions.empty() && first->getType()->isPointerType())
      return fail(first, "this names only a pointer; name what it points to, as in 'p[0 : n]'");
    if (!has_address(first) || first->refersToBitField())
      return fail(first, "a section needs something that has an address");
    list.push_back(*section);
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

  unsigned flags = 0, reduction_count = 0;
  Expr *condition, *device;
  SmallVector<Expr *> tile, reductions;
};

// Appends a stencil_section and its dimensions. No row pointer is loaded here: the section may be
// empty, and its table may be waiting for a queued store.
void add_words(ASTContext &context, const Nodes &nodes, const Section &section,
               SmallVectorImpl<Expr *> &words) {
  ArrayRef<Dimension> dimensions = section.dimensions;
  words.append({nodes.address(dimensions.empty() ? section.first : dimensions[0].subscript),
                nodes.size_of(section.first->getType()),
                nodes.integer(dimensions.size(), context.LongTy)});
  for (const Dimension &dimension : dimensions) {
    auto in_bytes = [&](Expr *steps) {
      return nodes.arithmetic(steps, BO_Mul, nodes.size_of(dimension.subscript->getType()));
    };
    Expr *first = &dimension == dimensions.begin()
                      ? nodes.integer(0, context.LongTy)
                      : in_bytes(nodes.as_long(dimension.subscript->getIdx()));
    words.append({nodes.integer(dimension.loads, context.LongTy), first, dimension.count,
                  in_bytes(dimension.stride)});
  }
}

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

// In a constexpr function `__builtin_is_constant_evaluated() ? 0 : call`, so that it stays one.
// Code generation folds the choice and emits only the call.
Expr *at_run_time(ASTContext &context, Expr *call, DeclContext *function) {
  auto *declaration = dyn_cast<FunctionDecl>(function);
  if (!declaration || !declaration->isConstexpr())
    return call;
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
  open_marker = declare(context, MARKER_OPEN, number, {number, number}, /*variadic=*/true);
  close_marker = declare(context, MARKER_CLOSE, context.VoidTy, {context.getPointerType(number)});
  alone_marker = declare(context, MARKER_DIRECTIVE, number, {number, number}, /*variadic=*/true);
}

Expr *MarkerBuilder::directive(FunctionDecl *marker, stencil_directive kind, bool watch_jumps,
                               ArrayRef<Section> sections, SourceLocation where) {
  Nodes nodes(context, where);
  SmallVector<Expr *> arguments = {nodes.integer(kind), nodes.integer(watch_jumps)};
  for (const Section &section : sections)
    add_words(context, nodes, section, arguments);
  return nodes.call(marker, arguments);
}

std::optional<Pragma> MarkerBuilder::read(const AnnotateAttr &annotation) {
  ClauseChecker clauses(context, annotation);
  if (!clauses.check())
    return std::nullopt;
  if (!begin_marker)
    declare_markers();
  SourceLocation where = annotation.getLocation();
  Pragma pragma = {directive_of(items_of(annotation)), where, {}, clauses.data};
  switch (pragma.directive) {
  case Directive::Function:
  case Directive::Region:
    pragma.calls.push_back(Nodes(context, where).call(begin_marker, clauses.region_arguments()));
    if (!clauses.data.empty())
      pragma.calls.push_back(directive(open_marker, STENCIL_DATA, true, clauses.data, where));
    if (!clauses.scratch.empty())
      pragma.calls.push_back(
          directive(open_marker, STENCIL_SCRATCH_DATA, false, clauses.scratch, where));
    break;
  case Directive::Host:
    pragma.calls.push_back(directive(open_marker,
                                     clauses.host_writes ? STENCIL_HOST_WRITE : STENCIL_HOST_READ,
                                     true, clauses.host, where));
    break;
  case Directive::EnterData:
    pragma.calls.push_back(directive(alone_marker, STENCIL_ENTER_DATA, false, clauses.data, where));
    break;
  case Directive::ExitData:
    pragma.calls.push_back(directive(alone_marker, STENCIL_EXIT_DATA, false, clauses.data, where));
    break;
  }
  return pragma;
}

Stmt *MarkerBuilder::alone(Expr *call, DeclContext *function) {
  return at_run_time(context, call, function);
}

Stmt *MarkerBuilder::on_host(Stmt *statement, SourceLocation where, DeclContext *function) {
  return enclose(statement, directive(open_marker, STENCIL_HOST_WRITE, false, {}, where), function);
}

Stmt *MarkerBuilder::after_sync(Stmt *statement, SourceLocation where, DeclContext *function) {
  Stmt *block[] = {alone(directive(alone_marker, STENCIL_HOST_WRITE, false, {}, where), function),
                   statement};
  return CompoundStmt::Create(context, block, {}, where, statement->getEndLoc());
}

Stmt *MarkerBuilder::enclose(Stmt *statement, Expr *begin, DeclContext *function) {
  SourceLocation where = begin->getExprLoc();
  Stmt *own = statement; // without the blocks that the same pragma has put around it
  while (isa<CompoundStmt>(own) && own->getBeginLoc() == where)
    own = cast<CompoundStmt>(own)->body_back();
  auto *token = VarDecl::Create(context, function, where, own->getBeginLoc(),
                                &context.Idents.get("__stencil_token"), context.IntTy,
                                context.getTrivialTypeSourceInfo(context.IntTy, where), SC_None);
  token->setInit(at_run_time(context, begin, function));
  token->setImplicit();
  bool is_region = cast<CallExpr>(begin)->getDirectCallee() == begin_marker;
  token->addAttr(CleanupAttr::CreateImplicit(context, is_region ? end_marker : close_marker));
  token->addAttr(NoDebugAttr::CreateImplicit(context));
  token->addAttr(UninitializedAttr::CreateImplicit(context));
  Stmt *block[] = {new (context) DeclStmt(DeclGroupRef(token), where, where), statement};
  return CompoundStmt::Create(context, block, {}, where, statement->getEndLoc());
}

} // namespace stencil
