// The stacks that the runtime and the kernels run on.
#ifndef STENCIL_RT_BASE_STACK_H
#define STENCIL_RT_BASE_STACK_H

#include <stdbool.h>
#include <stddef.h>

// Whether this is on the stack that the thread started with, rather than on a coroutine's.
bool stack_is_own(const void *address);

// Whether the caller is on that stack, and has enough of it left.
bool stack_has_room(void);

// Calls function(context): on a spare stack if the caller's has too little room for a GPU's driver,
// or if its room is unknown.
void stack_call(void (*function)(void *), void *context);

// A nest with large local arrays runs on a *deep* stack, of which each thread has one. This gives a
// size that holds whatever the stack of the program's code at `frame` would.
size_t stack_depth_for(const void *frame);
// Makes this thread's at least so large, or returns false.
bool stack_deepen(size_t bytes);
// Its size, or zero.
size_t stack_depth(void);
void stack_call_deep(void (*function)(void *), void *context);

#endif
