// The pool of CPU threads.
#ifndef STENCIL_RT_BASE_THREADS_H
#define STENCIL_RT_BASE_THREADS_H

enum { THREADS_MAX = 1024 };

// Calls task(context, 0) on this thread, and task(context, i) for 0 < i < count on those workers
// that are free in time. Returns when all calls have. A task must therefore claim its work, and go
// on until none is left. Workers have this thread's floating-point modes and depth of stack, and
// their status (status.h) joins its own. If there are any, this starts a hold of signals.
void threads_run(int count, void (*task)(void *context, int thread), void *context);

// Has the function called once when this thread ends, however often it is asked for. For a few
// only.
void threads_call_at_end(void (*function)(void));

// One round of a wait for another thread. `rounds` starts at zero.
void threads_relax(unsigned *rounds);

// Before the runtime is unloaded: ends the workers, and makes this thread's calls at its end.
void threads_stop(void);

// In the child of a fork, which has no workers.
void threads_forget(void);

#endif
