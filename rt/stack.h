// The stack that the runtime runs on.
#ifndef STENCIL_RT_STACK_H
#define STENCIL_RT_STACK_H

#include <stdbool.h>

// Whether this is on the stack that the thread started with, rather than on a coroutine's.
bool stack_is_own(const void *address);

// Calls function(context): on a spare stack if the caller's has too little room for a GPU's driver,
// or if its room is unknown.
void stack_call(void (*function)(void *), void *context);

#endif
