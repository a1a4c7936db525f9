// What the runtime remembers about a nest between launches, and the lock for all that it shares.
#ifndef STENCIL_RT_SITE_SITE_H
#define STENCIL_RT_SITE_SITE_H

#include "rt/abi/nest.h"

#include <stdbool.h>

struct site {
  struct site *next;
  struct stencil_site *variable;         // the nest's, or null once its library is unloaded
  struct report_row *_Atomic report_row; // report.c: the one used last
  struct loaded_kernel *kernels;         // grid.c
  _Atomic double nanoseconds_per_work;   // pace.c; zero if unknown
  struct {
    int64_t launches; // that ran at once, less those that must before the next try
    _Atomic int64_t credit, losses;
  } steps; // steps.c
  struct {
    _Atomic int64_t launches;
    _Atomic double rates[2];
  } bypass; // bypass.c
  struct {
    _Atomic int64_t since, nanoseconds, wanted;
  } unchecked; // allowance.c
};

// Held only briefly, and across fork. It starts a hold of signals.
void shared_lock(void);
void shared_unlock(void);
// The same for the handlers of fork, after which nothing would end a hold.
void shared_lock_for_fork(void);
// For exit handlers: a fault's handler may have called exit while its own thread held the lock.
bool shared_lock_or_give_up(void);

// Needs the lock. Null if there is no memory.
struct site *site_of(const struct stencil_nest *nest);

// The same, for a caller without the lock.
struct site *site_find(const struct stencil_nest *nest);

// Needs none.
static inline struct site *site_if_known(const struct stencil_nest *nest) {
  return __atomic_load_n(&nest->variable->record, __ATOMIC_ACQUIRE);
}

// From now on it runs its original loop without asking, for any work below this. Needs no lock.
void site_ask_from(const struct site *site, int64_t work);
// Makes each site ask about every launch again. Needs the lock.
void site_ask_again(void);

// The library that has these addresses is about to be unloaded.
void site_orphan(uintptr_t low, uintptr_t high);
// So is this runtime. Nests that outlive it start afresh.
void site_free_all(void);

#endif
