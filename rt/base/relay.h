// Linux gives a process's signal to the main thread, unless that blocks it. Programs count on this,
// as when a handler leaves by siglongjmp, although they have other threads, such as OpenMP's. So
// during a hold of the main thread, a stand-in handler takes what reaches those, and keeps it.
#ifndef STENCIL_RT_BASE_RELAY_H
#define STENCIL_RT_BASE_RELAY_H

#include <signal.h>
#include <stdbool.h>

// These are for the main thread. It starts the relay before it blocks its signals, and again if the
// hold turns out to be long.
void relay_start(bool is_long);
// Leaves out those that the program itself had blocked, and so means for other threads.
void relay_narrow(const sigset_t *mask);
bool relay_has_signal(void);
// Unblocks the signals, and puts their handlers back.
void relay_stop(void);
// Sends this thread the signals that were kept.
void relay_deliver(void);

// Our own threads take no signals, and need no relay.
void relay_count_workers(int change);
// Whether the program has more than one of its own.
bool relay_has_other_threads(void);

// In the child of a fork.
void relay_forget(void);

#endif
