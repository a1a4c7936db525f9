// The threads that have had launches waiting, or data on a GPU. Another thread may close a library
// while one of them still needs its code.
#ifndef STENCIL_RT_API_KEEPERS_H
#define STENCIL_RT_API_KEEPERS_H

#include <stdbool.h>

// Around each request. In between, this thread's queue and buffers are its own.
void keepers_enter(void);
void keepers_leave(void);

// Runs the queues of all other threads, and if asked also brings their data back from GPUs. This
// thread's own queue must be empty, and for the second it must have no such data itself.
void keepers_release(bool also_gpus);

// In the child of a fork.
void keepers_forget(void);

#endif
