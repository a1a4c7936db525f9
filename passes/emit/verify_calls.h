// What the runtime needs for STENCIL_CHECK and STENCIL_DISABLE.
#ifndef STENCIL_PASSES_EMIT_VERIFY_CALLS_H
#define STENCIL_PASSES_EMIT_VERIFY_CALLS_H

#include "passes/nest/nest.h"

enum stencil_type verify_type(LLVMTypeRef type);
enum stencil_type verify_access_type(const struct nest *nest, const struct access *access);
// Bits of enum stencil_leeway.
int64_t verify_leeway(const struct nest *nest);

// Fills in nest->output_names.
void verify_name_outputs(struct nest *nest);

// Each of these calls the runtime only if the launch's outcome asks for it.
void verify_build_output(LLVMBuilderRef ir, LLVMValueRef outcome, const char *name,
                         LLVMValueRef value);
void verify_build_rewind(LLVMBuilderRef ir, LLVMValueRef outcome);
void verify_build_finish(LLVMBuilderRef ir, LLVMValueRef outcome);

// Tells the runtime where each region begins and ends, if the module has host code that waits for
// it. The markers stay.
void verify_announce_regions(struct arena *arena, LLVMModuleRef module, LLVMBuilderRef builder);

#endif
