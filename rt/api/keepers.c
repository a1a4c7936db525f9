// Between two requests a thread touches nothing that its queue does, so another may run that.
#include "rt/api/keepers.h"

#include "rt/api/sync.h"
#include "rt/base/signals.h"
#include "rt/base/status.h"
#include "rt/base/threads.h"
#include "rt/gpu/resident.h"
#include "rt/queue/queue.h"

#include <pthread.h>
#include <stdatomic.h>

enum user { NOBODY, OWNER, OTHER };

static __thread struct keeper {
  struct keeper *next;
  _Atomic enum user user;
  atomic_bool has_work;    // as of its last request; or else no other thread looks
  struct queue **queue;    // null unless it is listed
  struct buffer **buffers; // null if the program has no GPU kernels
} self;

static struct keeper *keepers;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// A handler that left by siglongjmp may have left the owner's mark.
static void take(struct keeper *keeper, enum user user) {
  enum user found = NOBODY;
  for (unsigned rounds = 0;
       !atomic_compare_exchange_weak(&keeper->user, &found, user) && found != user; found = NOBODY)
    threads_relax(&rounds);
}

static void unlist(void) {
  pthread_mutex_lock(&lock);
  struct keeper **link = &keepers;
  while (*link && *link != &self)
    link = &(*link)->next;
  if (*link)
    *link = self.next;
  self.queue = NULL;
  pthread_mutex_unlock(&lock);
}

bool keepers_are_linked(void) {
  return true;
}

void keepers_enter(void) {
  if (self.has_work)
    take(&self, OWNER);
}

void keepers_leave(void) {
  bool has_work = sync_is_stale();
  if (has_work != self.has_work)
    self.has_work = has_work;
  if (self.user == OWNER)
    atomic_store_explicit(&self.user, NOBODY, memory_order_release);
  if (has_work && !self.queue) {
    pthread_mutex_lock(&lock);
    self = (struct keeper){keepers, NOBODY, true, queue_of_thread(), resident_of_thread()};
    keepers = &self;
    pthread_mutex_unlock(&lock);
    threads_call_at_end(unlist);
  }
}

static void swap_buffers(const struct keeper *keeper) {
  struct buffer **own = resident_of_thread(), *first = own ? *own : NULL;
  if (own)
    *own = *keeper->buffers, *keeper->buffers = first;
}

void keepers_release(bool also_gpus) {
  struct status own = *status_own();
  pthread_mutex_lock(&lock);
  for (struct keeper *keeper = keepers; keeper; keeper = keeper->next) {
    if (keeper == &self)
      continue;
    take(keeper, OTHER);
    if (keeper->has_work) {
      swap_buffers(keeper);
      queue_drain_other(keeper->queue);
      if (also_gpus)
        sync_release(STENCIL_EVERYTHING);
      swap_buffers(keeper);
    }
    keeper->user = NOBODY;
  }
  pthread_mutex_unlock(&lock);
  *status_own() = own;
}

void keepers_forget(void) {
  pthread_mutex_init(&lock, NULL);
  keepers = self.queue ? &self : NULL;
  self.next = NULL;
  self.user = NOBODY;
}
