// What the runtime needs for STENCIL_CHECK and STENCIL_DISABLE.
#ifndef STENCIL_PASSES_EMIT_VERIFY_CALLS_H
#define STENCIL_PASSES_EMIT_VERIFY_CALLS_H

#include "passes/nest/nest.h"

enum stencil_type check_type(LLVMTypeRef type);
enum stencil_type check_access_type(const struct nest *nest, const struct access *access);
// Bits of enum stencil_leeway.
int64_t check_leeway(const struct nest *nest);

// Fills in nest->output_names.
void check_name_outputs(struct nest *nest);

// Each of these calls the runtime only if the launch's outcome asks for it.
void check_build_output(LLVMBuilderRef ir, LLVMValueRef outcome, const char *name,
                        LLVMValueRef value);
void check_build_rewind(LLVMBuilderRef ir, LLVMValueRef outcome);
void check_build_finish(LLVMBuilderRef ir, LLVMValueRef outcome);

// Tells the runtime where each region of a function begins and ends. Its markers stay.
void check_announce_regions(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef function);

#endif
