// LLVM has one switch for a vector library, for the whole process, and it is the user's. So the
// variants are listed on each call instead. The scalar call goes by another name meanwhile, or it
// would become an intrinsic and lose that list.
#include "targets/cpu/libmvec.h"

#include "targets/arch/arch.h"
#include "targets/ir/ir.h"
#include "targets/ir/maths_table.h"

#include <gnu/libc-version.h>
#include <stdio.h>

#define DISGUISE "stencil-scalar."
#define KEEPER "stencil-variants"

static const char always[] = " cos exp log pow sin ";
static const char since_2_35[] = " acos acosh asin asinh atan atan2 atanh cbrt cosh erf erfc exp10 "
                                 "exp2 expm1 hypot log10 log1p log2 sinh tan tanh ";

static bool has_variants(const char *name, size_t length) {
  return is_listed(always, name, length) ||
         (is_listed(since_2_35, name, length) && strverscmp(gnu_get_libc_version(), "2.35") >= 0);
}

static LLVMValueRef declare_pure(LLVMModuleRef module, const char *name, LLVMTypeRef type,
                                 unsigned arity) {
  static const char *const attributes[] = {"memory", "nounwind", "willreturn", "speculatable"};
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  if (function)
    return function;
  function = LLVMAddFunction(module, name,
                             LLVMFunctionType(type, (LLVMTypeRef[]){type, type}, arity, false));
  for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++)
    ir_add_attribute(function, attributes[i], 0);
  return function;
}

// An unused declaration would be gone before the vectoriser runs.
static void keep(LLVMModuleRef module, LLVMValueRef function) {
  LLVMSetInitializer(LLVMAddGlobal(module, LLVMTypeOf(function), KEEPER), function);
}

static void offer(LLVMModuleRef module, LLVMValueRef call, enum stencil_cpu_level level) {
  static const char attribute[] = "vector-function-abi-variant";
  const char *name = ir_callee_name(call);
  LLVMTypeRef type = LLVMTypeOf(call);
  unsigned arity = LLVMGetNumArgOperands(call);
  bool single = LLVMGetTypeKind(type) == LLVMFloatTypeKind;
  if ((!single && LLVMGetTypeKind(type) != LLVMDoubleTypeKind) || arity < 1 || arity > 2 ||
      !has_variants(name, strlen(name) - single) || LLVMTypeOf(operand(call, 0)) != type ||
      LLVMTypeOf(operand(call, (int)arity - 1)) != type)
    return;

  char scalar[64], variant[64], list[512];
  int used = 0;
  snprintf(scalar, sizeof scalar, DISGUISE "%s", name);
  for (enum stencil_cpu_level width = 0; width <= level; width++) {
    unsigned lanes = arch.levels[width].vector_bytes / (single ? sizeof(float) : sizeof(double));
    const char *vectors = arity == 1 ? "v" : "vv";
    snprintf(variant, sizeof variant, "_ZGV%cN%u%s_%s", arch.levels[width].vector_abi, lanes,
             vectors, name);
    if (!LLVMGetNamedFunction(module, variant))
      keep(module, declare_pure(module, variant, LLVMVectorType(type, lanes), arity));
    used += snprintf(list + used, sizeof list - (size_t)used, "%s_ZGV_LLVM_N%u%s_%s(%s)",
                     used ? "," : "", lanes, vectors, scalar, variant);
  }
  LLVMSetOperand(call, arity, declare_pure(module, scalar, type, arity));
  LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, ir_attribute_kind("nobuiltin"));
  LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                           LLVMCreateStringAttribute(LLVMGetModuleContext(module), attribute,
                                                     strlen(attribute), list, (unsigned)used));
}

void libmvec_offer(LLVMValueRef function, enum stencil_cpu_level level) {
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (at, block)
      if (*ir_callee_name(at))
        offer(LLVMGetGlobalParent(function), at, level);
}

static const char *after_prefix(LLVMValueRef value, const char *prefix) {
  const char *name = ir_name(value);
  return !strncmp(name, prefix, strlen(prefix)) ? name + strlen(prefix) : NULL;
}

void libmvec_settle(LLVMModuleRef module) {
  for (LLVMValueRef global = LLVMGetFirstGlobal(module), next; global; global = next) {
    next = LLVMGetNextGlobal(global);
    if (after_prefix(global, KEEPER))
      LLVMDeleteGlobal(global);
  }
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    const char *name = after_prefix(function, DISGUISE);
    LLVMValueRef real = name ? LLVMGetNamedFunction(module, name) : NULL;
    if (name)
      LLVMReplaceAllUsesWith(
          function, real ? real : LLVMAddFunction(module, name, LLVMGlobalGetValueType(function)));
  }
}
