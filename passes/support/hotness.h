// How often code ran, by the profile that clang was given.
#ifndef STENCIL_PASSES_SUPPORT_HOTNESS_H
#define STENCIL_PASSES_SUPPORT_HOTNESS_H

#include "passes/support/flow.h"

#ifdef __cplusplus
extern "C" {
#endif

// Clang applies the file of -fprofile-sample-use only after the passes have run.
void hotness_apply_samples(LLVMModuleRef module, const char *file);

// The count of the loop's hottest block, or -1 if the profile does not have its function.
int64_t hotness_of_loop(const struct flow *flow, struct flow_loop *loop);

// A remark that needs no -Rpass flag, with a hotness as above. `location` is a DILocation.
void hotness_remark(LLVMValueRef function, LLVMMetadataRef location, int64_t hotness,
                    const char *name, const char *message);

#ifdef __cplusplus
}
#endif
#endif
