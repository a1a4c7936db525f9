// The functions of math.h, whether called by name or as intrinsics.
//
// A few are one exact instruction everywhere. The other exact ones come from our own library, since
// the back ends' expansions (`frem`, `llvm.minimum`) are not exact. The rest differ from the host's
// libm in their last bits, so they need `approx`, and are called by their OpenCL C names.
#include "targets/gpu/lowering.h"

#include <stdio.h>

static LLVMTypeRef type_of_letter(struct job *job, char letter, LLVMTypeRef real) {
  switch (letter) {
  case 'i':
    return job->i32;
  case 'l':
    return job->i64;
  case 'b':
    return job->i1;
  case 'p':
    return LLVMPointerTypeInContext(job->context, 0);
  case 'v':
    return LLVMVoidTypeInContext(job->context);
  default:
    return real;
  }
}

static const char *suffix_of(const struct job *job, LLVMTypeRef real) {
  return real == job->f32 ? "f" : "";
}

static bool has_signature(struct job *job, LLVMValueRef call, const char *signature,
                          LLVMTypeRef real) {
  LLVMTypeRef types[1 + MAX_CALL_ARGUMENTS] = {0};
  unsigned count = strlen(signature);
  for (unsigned i = 0; i < count; i++)
    types[i] = type_of_letter(job, signature[i], real);
  return LLVMGetCalledFunctionType(call) == LLVMFunctionType(types[0], types + 1, count - 1, false);
}

static bool calls_by_name(struct job *job, LLVMValueRef call, const char *name, LLVMTypeRef real) {
  const char *callee = ir_callee_name(call);
  size_t length = strlen(name);
  return strncmp(callee, name, length) == 0 && strcmp(callee + length, suffix_of(job, real)) == 0;
}

// libclc's `pow` can give infinity for zero once the exponent passes 1e32. No result changes beyond
// 2^63, so the exponent stops there.
static LLVMValueRef limit_exponent(struct job *job, LLVMValueRef exponent) {
  LLVMValueRef limit = LLVMConstReal(job->f64, 0x1p63);
  LLVMValueRef size = emit_intrinsic(job, "llvm.fabs", &exponent, 1);
  LLVMValueRef huge = LLVMBuildFCmp(job->builder, LLVMRealOGT, size, limit, "");
  LLVMValueRef limited = emit_intrinsic(job, "llvm.copysign", (LLVMValueRef[]){limit, exponent}, 2);
  return emit_select(job, huge, limited, exponent);
}

static bool check_available(struct job *job, const struct maths_function *function,
                            LLVMTypeRef real) {
  if (function->source == DRIVER_ONLY && job->backend->libclc)
    return job_refuse(job, "it calls '%s%s', which libclc does not compute accurately",
                      function->name, suffix_of(job, real));
  return function->source <= EXACT || job->approx ||
         job_refuse(job, "it calls '%s%s', whose last bits differ on a GPU; 'approx' allows that",
                    function->name, suffix_of(job, real));
}

static LLVMValueRef call_inexact(struct job *job, const struct maths_function *function,
                                 LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef real = LLVMTypeOf(arguments[0]);
  if (job->backend->libclc && real == job->f64 && strcmp(function->name, "pow") == 0)
    arguments[1] = limit_exponent(job, arguments[1]);
  const char *name = function->alias ? function->alias : function->name;
  char mangled[32] = "";
  int length = snprintf(mangled, sizeof mangled, "_Z%zu%s", strlen(name), name);
  for (const char *letter = function->signature + 1; *letter; letter++)
    mangled[length++] = *letter == 'i' ? 'i' : real == job->f32 ? 'f' : 'd';
  return emit_opencl_call(job, mangled, real, arguments, count);
}

static LLVMValueRef call_function(struct job *job, const struct maths_function *function,
                                  LLVMValueRef *arguments) {
  LLVMTypeRef real = LLVMTypeOf(arguments[0]);
  unsigned count = strlen(function->signature) - 1;
  if (!check_available(job, function, real))
    return LLVMGetPoison(real);
  if (function->source == INEXACT || function->source == DRIVER_ONLY)
    return call_inexact(job, function, arguments, count);
  if (function->source == NATIVE)
    return emit_intrinsic(job, function->alias ? function->alias : function->intrinsic, arguments,
                          count);
  return call_exact_library(job, function->alias ? function->alias : function->name, real,
                            type_of_letter(job, function->signature[0], real), arguments, count);
}

static LLVMValueRef call_named(struct job *job, const char *name, LLVMValueRef *arguments) {
  const struct maths_function *function = maths_functions;
  while (strcmp(function->name, name) != 0)
    function++;
  return call_function(job, function, arguments);
}

// For an intrinsic that returns in a pair what the C function stores through a pointer.
static LLVMValueRef call_for_pair(struct job *job, LLVMValueRef call, const char *name) {
  LLVMTypeRef pair = LLVMTypeOf(call), second = LLVMStructGetTypeAtIndex(pair, 1);
  position_at_entry(job);
  LLVMValueRef arguments[] = {operand(call, 0), LLVMBuildAlloca(job->builder, second, "")};
  LLVMPositionBuilderBefore(job->builder, call);
  LLVMValueRef first = call_named(job, name, arguments);
  return emit_pair(job, pair, first, LLVMBuildLoad2(job->builder, second, arguments[1], ""));
}

static bool lower_two_results(struct job *job, LLVMValueRef call, LLVMValueRef *arguments) {
  LLVMTypeRef real = LLVMTypeOf(arguments[0]);
  if (calls_intrinsic(call, "llvm.modf")) {
    ir_replace(call, call_for_pair(job, call, "modf"));
  } else if (calls_intrinsic(call, "llvm.frexp") &&
             LLVMStructGetTypeAtIndex(LLVMTypeOf(call), 1) == job->i32) {
    ir_replace(call, call_for_pair(job, call, "frexp"));
  } else if (calls_intrinsic(call, "llvm.sincos")) {
    LLVMValueRef sine = call_named(job, "sin", arguments);
    ir_replace(call, emit_pair(job, LLVMTypeOf(call), sine, call_named(job, "cos", arguments)));
  } else if (calls_by_name(job, call, "sincos", real) && has_signature(job, call, "vrpp", real)) {
    LLVMBuildStore(job->builder, call_named(job, "sin", arguments), arguments[1]);
    LLVMBuildStore(job->builder, call_named(job, "cos", arguments), arguments[2]);
    ir_replace(call, NULL);
  } else {
    return false;
  }
  return true;
}

// Returns whether `call` was one of math.h.
static bool lower_function(struct job *job, LLVMValueRef call) {
  LLVMValueRef arguments[MAX_CALL_ARGUMENTS] = {0};
  unsigned count = LLVMGetNumArgOperands(call);
  if (count == 0 || count > MAX_CALL_ARGUMENTS)
    return false;
  for (unsigned i = 0; i < count; i++)
    arguments[i] = operand(call, i);
  LLVMTypeRef real = LLVMTypeOf(arguments[0]);
  if (real != job->f32 && real != job->f64)
    return false;
  if (lower_two_results(job, call, arguments))
    return true;
  for (const struct maths_function *at = maths_functions; at->name; at++) {
    bool named = calls_by_name(job, call, at->name, real) ||
                 (at->intrinsic && calls_intrinsic(call, at->intrinsic));
    if (named && has_signature(job, call, at->signature, real)) {
      ir_replace(call, call_function(job, at, arguments));
      return true;
    }
  }
  return false;
}

static bool is_lowered_elsewhere(LLVMValueRef call) {
  const char *name = ir_callee_name(call);
  return strcmp(name, NEUTRAL_LOCAL_ID) == 0 || strcmp(name, NEUTRAL_GROUP_ID) == 0 ||
         strcmp(name, NEUTRAL_BARRIER) == 0 || is_integer_intrinsic(call) ||
         is_copy_intrinsic(call) || calls_intrinsic(call, "llvm.assume") ||
         is_exact_function(LLVMGetCalledValue(call));
}

void lower_maths(struct job *job, LLVMValueRef instruction) {
  if (opcode_of(instruction) == LLVMFRem) {
    LLVMValueRef arguments[] = {operand(instruction, 0), operand(instruction, 1)};
    ir_replace(instruction, call_named(job, "fmod", arguments));
  } else if (LLVMIsACallInst(instruction) && !is_lowered_elsewhere(instruction) &&
             !lower_function(job, instruction)) {
    job_refuse(job, "it calls '%s', which this target does not have", ir_callee_name(instruction));
  }
}
