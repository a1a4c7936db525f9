// The pool of CPU threads.
#ifndef STENCIL_RT_THREADS_H
#define STENCIL_RT_THREADS_H

#include <signal.h>

enum { THREADS_MAX = 1024 };

// Calls task(context, 0) on this thread, and task(context, i) for 0 < i < count on those workers
// that are free in time, in this thread's floating-point modes. Returns when all calls have. A task
// must therefore claim its work, and go on until none is left.
void threads_run(int count, void (*task)(void *context, int thread), void *context);

// Holds back all signals but faults. A handler that left by longjmp, or called exit, would pull the
// stack and the arrays from under the workers or the driver.
void threads_block_signals(sigset_t *saved);

// Has the function called once when this thread ends, however often it is asked for. For a few
// only.
void threads_call_at_end(void (*function)(void));

// One round of a wait for another thread. `rounds` starts at zero.
void threads_relax(unsigned *rounds);

// In the child of a fork, which has no workers.
void threads_forget(void);

#endif
