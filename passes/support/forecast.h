// What the build would do if it had no plugin: which calls it would inline, and which multiply-adds
// it would split.
#ifndef STENCIL_PASSES_SUPPORT_FORECAST_H
#define STENCIL_PASSES_SUPPORT_FORECAST_H

#include "passes/support/options.h"

#ifdef __cplusplus
extern "C" {
#endif

struct forecast;
// The code of a function, or of one call that is inlined into it at any depth.
struct forecast_body;

// Tags the module's calls, so that they are known wherever they are copied to. Without a pipeline,
// only always_inline and flatten count, which is quick.
struct forecast *forecast_make(LLVMModuleRef module, const struct plain_pipeline *pipeline);
void forecast_free(struct forecast *forecast);

// Null if nothing is left of the function but inlined copies.
const struct forecast_body *forecast_of(const struct forecast *forecast, LLVMValueRef function);
// Of a function's own body: whether a call of `callee` is left anywhere in it.
bool forecast_still_calls(const struct forecast_body *body, LLVMValueRef callee);
// What is inlined at a call that `body` makes itself. Null if it stays a call, or leaves no trace.
const struct forecast_body *forecast_at(const struct forecast_body *body, LLVMValueRef call);
LLVMValueRef forecast_function(const struct forecast_body *body);

// Where LLVM vectorises a sum in C's order, it takes `sum += a * b` apart in the vector loop, and
// fuses it in the scalar one. This tags each llvm.fmuladd that such a loop has or reaches by calls.
#define SPLIT_SUM_TAG "stencil.split"
void forecast_tag_split_sums(LLVMModuleRef module, const struct plain_pipeline *pipeline);

#ifdef __cplusplus
}
#endif
#endif
