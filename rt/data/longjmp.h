// Tells when a longjmp, pthread_exit or cancellation leaves a frame, where no cleanup runs.
#ifndef STENCIL_RT_DATA_LONGJMP_H
#define STENCIL_RT_DATA_LONGJMP_H

#include "rt/abi/directives.h"

#include <stdbool.h>

// Has `left` called with the token, while its frame is still whole. False if that cannot be done,
// because the token is not on the thread's own stack.
bool jump_watch(struct stencil_token *token, void (*left)(void *token));

// The same on any stack, for a token that is in a true frame and is unwatched before that ends.
// Only a jump to another stack goes unnoticed.
void jump_watch_always(struct stencil_token *token, void (*left)(void *token));

// Readies a token that may go to jump_unwatch without having been watched.
void jump_clear(struct stencil_token *token);

// In any order.
void jump_unwatch(struct stencil_token *token);

#endif
