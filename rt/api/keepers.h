// The threads that have had launches waiting, or data on a GPU. Another thread may close a library
// while one of them still needs its code.
#ifndef STENCIL_RT_API_KEEPERS_H
#define STENCIL_RT_API_KEEPERS_H

#include "rt/abi/parts.h"

#include <stdbool.h>

// They are wherever the queue is.
PART(queue) bool keepers_are_linked(void);

// Around each request. In between, this thread's queue and buffers are its own.
PART(queue) void keepers_enter(void);
PART(queue) void keepers_leave(void);

// Runs the queues of all other threads, and if asked also brings their data back from GPUs. This
// thread's own queue must be empty.
PART(queue) void keepers_release(bool also_gpus);

// In the child of a fork.
PART(queue) void keepers_forget(void);

#endif
