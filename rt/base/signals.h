// Keeps the program's signal handlers, and cancellation, away from a thread that is in no state for
// them. A handler may read the arrays, call exit or leave by siglongjmp. So the thread *holds* its
// signals while it has a lock, is in malloc, shares a job with workers, or has launches waiting.
//
// Any part may start a hold. serve.c ends it, once memory is as between two statements.
#ifndef STENCIL_RT_BASE_SIGNALS_H
#define STENCIL_RT_BASE_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

// Blocks all signals but faults, and puts cancellation off. Does nothing if they are held.
void signals_hold(void);
// Handlers run within this call, and may not return.
void signals_release(void);

// A number for the current hold, which no other of this thread has; or zero. None of the program's
// unseen code runs during a hold.
int64_t signals_hold_number(void);

// For a hold that may be long: lets through each signal that has no handler. Returns whether a
// handler or a cancellation may still be kept waiting. It takes a system call for each signal, once
// in a hold.
bool signals_survey(void);
// The same for the three signals that most often end a program, before work that is most likely
// short.
void signals_survey_quickly(void);

// Whether the hold has lasted long, and something may be waiting for its end.
bool signals_are_due(void);

// For a thread that is about to start another, which inherits the mask.
void signals_block(sigset_t *saved);

// In the child of a fork.
void signals_forget(void);

#endif
