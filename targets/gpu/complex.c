// Clang multiplies complex numbers in line, and calls the compiler's library only where both parts
// come out as NaN. That returns a vector of two floats, or a struct of two doubles.
#include "targets/gpu/job_builder.h"
#include "targets/gpu/lowering.h"

static void lower_product(struct job *job, LLVMValueRef call) {
  bool is_float = strcmp(ir_callee_name(call), "__mulsc3") == 0;
  if (!is_float && strcmp(ir_callee_name(call), "__muldc3") != 0)
    return;
  LLVMTypeRef real = is_float ? job->f32 : job->f64, reals[] = {real, real, real, real};
  LLVMTypeRef pair =
      is_float ? LLVMVectorType(real, 2) : LLVMStructTypeInContext(job->context, reals, 2, false);
  if (LLVMGetCalledFunctionType(call) != LLVMFunctionType(pair, reals, 4, false))
    return;
  LLVMValueRef factors[4], product = LLVMGetPoison(pair);
  for (unsigned i = 0; i < 4; i++)
    factors[i] = operand(call, i);
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef part =
        call_exact_library(job, i ? "product_imaginary" : "product_real", real, real, factors, 4);
    product = is_float ? LLVMBuildInsertElement(job->builder, product, part,
                                                LLVMConstInt(job->i32, i, false), "")
                       : LLVMBuildInsertValue(job->builder, product, part, i, "");
  }
  ir_replace(call, product);
}

bool lower_complex(struct job *job) {
  return job_visit(job, lower_product);
}
