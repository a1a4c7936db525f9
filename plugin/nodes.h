// Makes the nodes of an expression without Sema, which has left a function by the time it is
// marked.
#ifndef STENCIL_PLUGIN_NODES_H
#define STENCIL_PLUGIN_NODES_H

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

namespace stencil {

// Makes expressions, all at one place in the source.
class Nodes {
public:
  Nodes(clang::ASTContext &context, clang::SourceLocation where) : context(context), where(where) {}

  clang::Expr *integer(uint64_t value, clang::QualType type) const {
    return clang::IntegerLiteral::Create(context, llvm::APInt(context.getIntWidth(type), value),
                                         type, where);
  }

  clang::Expr *integer(uint64_t value) const {
    return integer(value, context.IntTy);
  }

  clang::Expr *convert(clang::Expr *value, clang::QualType type, clang::CastKind kind) const {
    return clang::ImplicitCastExpr::Create(context, type, kind, value, nullptr, clang::VK_PRValue,
                                           {});
  }

  clang::Expr *as_long(clang::Expr *value) const {
    return convert(value, context.LongTy, clang::CK_IntegralCast);
  }

  clang::Expr *rvalue(clang::Expr *value) const {
    clang::QualType type = value->getType();
    if (type->isArrayType())
      return convert(value, context.getArrayDecayedType(type), clang::CK_ArrayToPointerDecay);
    if (type->isFunctionType())
      return convert(value, context.getPointerType(type), clang::CK_FunctionToPointerDecay);
    if (value->isGLValue())
      value = convert(value, type.getUnqualifiedType(), clang::CK_LValueToRValue);
    if (type->isAtomicType())
      value = convert(value, type.getAtomicUnqualifiedType(), clang::CK_AtomicToNonAtomic);
    return value;
  }

  clang::Expr *address(clang::Expr *lvalue) const {
    return clang::UnaryOperator::Create(
        context, lvalue, clang::UO_AddrOf, context.getPointerType(lvalue->getType()),
        clang::VK_PRValue, clang::OK_Ordinary, where, /*CanOverflow=*/false, {});
  }

  // As a long. The size of a variable-length array is known only at run time.
  clang::Expr *size_of(clang::QualType type) const {
    clang::TypeSourceInfo *operand =
        context.getTrivialTypeSourceInfo(type.getCanonicalType(), where);
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the context owns its nodes.
    return as_long(new (context) clang::UnaryExprOrTypeTraitExpr(
        clang::UETT_SizeOf, operand, context.getSizeType(), where, where));
  }

  clang::Expr *arithmetic(clang::Expr *left, clang::BinaryOperatorKind operation,
                          clang::Expr *right) const {
    return clang::BinaryOperator::Create(context, left, right, operation, left->getType(),
                                         clang::VK_PRValue, clang::OK_Ordinary, where, {});
  }

  clang::Expr *call(clang::FunctionDecl *function, llvm::ArrayRef<clang::Expr *> arguments) const {
    clang::ExprValueKind kind =
        context.getLangOpts().CPlusPlus ? clang::VK_LValue : clang::VK_PRValue;
    clang::Expr *name = clang::DeclRefExpr::Create(context, {}, {}, function, false, where,
                                                   function->getType(), kind);
    return clang::CallExpr::Create(context, rvalue(name), arguments, function->getReturnType(),
                                   clang::VK_PRValue, where, {});
  }

private:
  clang::ASTContext &context;
  clang::SourceLocation where;
};

} // namespace stencil

#endif
