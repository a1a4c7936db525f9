// Lends a large stack. clang's visitors, the passes, and LLVM's analyses under them recurse along
// the user's chains of statements, values and loops, some of which clang itself walks in a loop.
#ifndef STENCIL_PASSES_SUPPORT_STACK_H
#define STENCIL_PASSES_SUPPORT_STACK_H

#ifdef __cplusplus
extern "C" {
#endif

// Calls `work` on this thread. If there is no memory for another stack, it gets the present one.
void stack_run_on_large(void (*work)(void *context), void *context);

#ifdef __cplusplus
}
#endif
#endif
