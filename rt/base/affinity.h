// The processors that our threads may use. Under OMP_PROC_BIND and the like, OpenMP binds the main
// thread to one, which any thread that it starts would inherit.
#ifndef STENCIL_RT_BASE_AFFINITY_H
#define STENCIL_RT_BASE_AFFINITY_H

#include <pthread.h>
#include <stdbool.h>

// Notes the calling thread's processors, at the time when the runtime is loaded. It calls no
// function, so the dynamic linker may call it before it has relocated anything.
void affinity_note_start(void);

// Looks whether OpenMP binds threads. `is_late` says that it may have bound the one that loaded the
// runtime before it did.
void affinity_start(bool is_late);

int affinity_count(void);

// Moves a thread that has just been started off the caller's processor, and then allows it all.
void affinity_place(pthread_t thread);

#endif
