#include "passes/normalise/maths.h"

#include "passes/normalise/errors.h"
#include "passes/support/forecast.h"
#include "targets/arch/arch.h"
#include "targets/ir/maths_table.h"

#define REWRITTEN_TAG "stencil.maths"

// Those that targets/ir/maths_table.c lacks, with spaces around each. The last are complex.h's and
// the compiler's for complex numbers.
static const char other_functions[] =
    " finite isinf isnan j0 j1 jn nextdown nexttoward nextup significand sincos y0 y1 yn "
    "__fpclassify __isinf __isnan __finite __signbit lgamma_r lgammaf_r lgammal_r cabs cacos "
    "cacosh carg casin casinh catan catanh ccos ccosh cexp clog cpow cproj csin csinh csqrt ctan "
    "ctanh __mulsc3 __muldc3 __divsc3 __divdc3 ";

// Whether `name` is `base`, or its variant for float or long double.
static bool is_variant(const char *name, const char *base) {
  size_t length = strlen(base);
  return strncmp(name, base, length) == 0 &&
         (!name[length] || ((name[length] == 'f' || name[length] == 'l') && !name[length + 1]));
}

static const struct maths_function *find_function(const char *name) {
  for (const struct maths_function *at = maths_functions; *name && at->name; at++)
    if (is_variant(name, at->name))
      return at;
  return NULL;
}

static bool becomes_intrinsic(const char *name) {
  return find_function(name) && find_function(name)->source <= EXACT_INTRINSIC;
}

static bool stays_a_call(const char *name) {
  size_t length = strlen(name);
  if (find_function(name))
    return !becomes_intrinsic(name);
  return is_listed(other_functions, name, length) ||
         (length && strchr("fl", name[length - 1]) && is_listed(other_functions, name, length - 1));
}

// A program may define its own, but then it is inlined or refused like any other.
static const char *library_name(LLVMValueRef instruction) {
  LLVMValueRef callee = opcode_of(instruction) == LLVMCall ? ir_callee(instruction) : NULL;
  return callee && LLVMIsDeclaration(callee) ? ir_name(callee) : "";
}

bool maths_is_call(LLVMValueRef instruction) {
  if (!stays_a_call(library_name(instruction)))
    return false;
  // Old code has its own y0(void) or j1(int *), in another file.
  for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
    if (!is_integer(operand(instruction, i)) && !is_pointer(operand(instruction, i)))
      return true;
  return false;
}

bool maths_only_computes(LLVMValueRef instruction) {
  const char *name = library_name(instruction);
  return becomes_intrinsic(name) || (maths_is_call(instruction) && !is_variant(name, "lgamma"));
}

static bool is_integer_abs(const char *name) {
  return is_listed(" abs labs llabs ", name, strlen(name));
}

bool maths_is_known(LLVMValueRef instruction) {
  const char *name = library_name(instruction);
  return becomes_intrinsic(name) || is_integer_abs(name) || maths_is_call(instruction);
}

const char *maths_standard_name(struct arena *arena, const char *name) {
  static const char others[] = " drem finite isinf isnan nexttoward significand lgamma_r lgammaf_r "
                               "lgammal_r ";
  size_t length = strlen(name);
  if (find_function(name))
    length = strlen(find_function(name)->name);
  else if (!is_listed(other_functions, name, length))
    length--;
  bool is_standard = stays_a_call(name) || becomes_intrinsic(name);
  return is_standard && !is_listed(others, name, length)
             ? arena_print(arena, "%.*s", (int)length, name)
             : NULL;
}

// Whether it has this many arguments, all of the type of its result.
static bool is_uniform(LLVMValueRef call, unsigned count) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (LLVMTypeOf(operand(call, i)) != LLVMTypeOf(call))
      return false;
  return LLVMGetNumArgOperands(call) == count;
}

static bool replace_with_intrinsic(struct nest *nest, LLVMValueRef call, const char *name,
                                   unsigned count) {
  if (!is_uniform(call, count) || is_integer(call) || is_pointer(call))
    return false;
  if (!strcmp(name, "llvm.sqrt"))
    errors_mark_root(nest, call);
  LLVMValueRef arguments[3];
  for (unsigned i = 0; i < count; i++)
    arguments[i] = operand(call, i);
  ir_replace(call, build_intrinsic(nest->builder, name, count, arguments));
  return true;
}

// A kernel may have FMA where the host has none, and every GPU has. So the choice that
// llvm.fmuladd leaves to the back end is made here, as the host's back end would make it.
static void resolve_multiply_add(struct nest *nest, LLVMValueRef call) {
  LLVMTypeRef type = LLVMTypeOf(call);
  LLVMTypeKind kind =
      LLVMGetTypeKind(kind_of(call) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type);
  const char *features = ir_string_attribute(nest->host, "target-features");
  if (arch.fuses(arena_print(nest->arena, "%s,", features), kind)) {
    replace_with_intrinsic(nest, call, "llvm.fma", 3);
    return;
  }
  LLVMValueRef product = build_op(nest->builder, LLVMFMul, operand(call, 0), operand(call, 1));
  ir_replace(call, build_op(nest->builder, LLVMFAdd, product, operand(call, 2)));
}

bool maths_check_sums(struct nest *nest) {
  if (!arch.splits_sums || nest->clauses->reductions.count)
    return true;
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (call, block)
      if (ir_tag(call, SPLIT_SUM_TAG) >= 0)
        return refuse(nest, "split-sum", call,
                      "clang fuses only some multiply-adds of a sum in it, and a kernel would not "
                      "have those bits; build with -ffp-contract=off");
  return true;
}

// lgamma also sets the global signgam, which as a plain store ends with the last point's value.
static LLVMValueRef make_lgamma_reentrant(struct nest *nest, LLVMValueRef call) {
  LLVMValueRef sign = LLVMGetNamedGlobal(nest->module, "signgam");
  LLVMTypeRef type = build_int_type(nest->builder);
  if (!sign)
    sign = LLVMAddGlobal(nest->module, type, "signgam");
  LLVMValueRef reentrant =
      build_call(nest->builder, arena_print(nest->arena, "%s_r", ir_callee_name(call)),
                 LLVMTypeOf(call), VALUES(operand(call, 0), sign));
  ir_replace(call, reentrant);
  return reentrant;
}

// Has frexp, modf and the like write to a variable of the point, and stores that as asked.
static void separate_outputs(struct nest *nest, LLVMValueRef call) {
  const char *name = ir_callee_name(call);
  bool gives_float = is_variant(name, "modf") || is_variant(name, "sincos");
  LLVMTypeRef type = gives_float ? LLVMTypeOf(operand(call, 0)) : build_int_type(nest->builder);
  LLVMValueRef after = LLVMGetNextInstruction(call);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef target = operand(call, i);
    if (!is_pointer(target))
      continue;
    LLVMPositionBuilderBefore(nest->builder, after);
    LLVMValueRef variable = build_variable(nest->builder, type, "output");
    LLVMSetOperand(call, i, variable);
    LLVMSetCurrentDebugLocation2(nest->builder, LLVMInstructionGetDebugLoc(call));
    LLVMBuildStore(nest->builder, LLVMBuildLoad2(nest->builder, type, variable, ""), target);
  }
}

bool maths_rewrite(struct nest *nest, LLVMValueRef call) {
  const char *name = library_name(call);
  build_before(nest->builder, call);
  if (ir_calls(call, "llvm.fmuladd")) {
    resolve_multiply_add(nest, call);
    return true;
  }
  if (becomes_intrinsic(name))
    return replace_with_intrinsic(nest, call, find_function(name)->intrinsic,
                                  strlen(find_function(name)->signature) - 1);
  if (is_integer_abs(name) && is_uniform(call, 1) && is_integer(call)) {
    LLVMValueRef no_poison = build_truth(nest->builder, false);
    ir_replace(call,
               build_intrinsic(nest->builder, "llvm.abs", VALUES(operand(call, 0), no_poison)));
    return true;
  }
  if (!maths_is_call(call) || ir_tag(call, REWRITTEN_TAG) >= 0)
    return false;

  // The call stays a call that may set errno: LLVM rewrites a pure one in more ways, and would
  // give other bits than in the original loop.
  if (is_variant(name, "lgamma"))
    call = make_lgamma_reentrant(nest, call);
  separate_outputs(nest, call);
  ir_set_tag(call, REWRITTEN_TAG, 1);
  ir_add_attribute(call, "willreturn", 0);
  ir_add_attribute(call, "nounwind", 0);
  if (ir_has_attribute(nest->host, "optnone"))
    ir_add_attribute(call, "nobuiltin", 0);
  return true;
}
