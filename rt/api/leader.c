#include "rt/api/leader.h"

#include "rt/api/keepers.h"
#include "rt/api/serve.h"
#include "rt/api/sync.h"
#include "rt/base/linked.h"
#include "rt/base/process.h"
#include "rt/base/settings.h"
#include "rt/base/signals.h"
#include "rt/base/stack.h"
#include "rt/base/status.h"
#include "rt/base/threads.h"
#include "rt/gpu/device.h"
#include "rt/report/report.h"
#include "rt/site/site.h"

static struct leader self = {.serve = serve};
static struct follower *_Atomic followers;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_retiring;

bool leader_is_own(const struct leader *leader) {
  return leader == &self;
}

bool leader_is_retiring(void) {
  return is_retiring;
}

bool __stencil_runtime_join(struct follower *follower, int least_parts) {
  static bool leads;
  pthread_mutex_lock(&lock);
  bool joins =
      (!is_retiring || process_has_address(follower)) && (leads || linked_count() >= least_parts);
  if (joins && !follower->leader) {
    leads = true;
    self.is_permanent = process_is_program();
    if (!process_has_address(follower)) {
      follower->next = followers;
      followers = follower;
    }
    follower->leader = &self;
  }
  pthread_mutex_unlock(&lock);
  return joins;
}

static void inform(const struct follower *follower) {
  follower->update(__atomic_load_n(&__stencil_runtime_may_disable, __ATOMIC_RELAXED),
                   __stencil_runtime_pending);
}

// A follower that wrongly thinks something pending asks, and learns better.
void leader_inform(const struct follower *follower, bool all) {
  if (follower)
    inform(follower);
  if (!all || !followers)
    return;
  signals_hold();
  pthread_mutex_lock(&lock);
  for (follower = followers; follower; follower = follower->next)
    inform(follower);
  pthread_mutex_unlock(&lock);
}

// Under `data`, its launches may still wait. At exit their arrays may be gone.
void leader_dismiss(struct follower *follower, uintptr_t low, uintptr_t high) {
  if (!process_is_exiting()) {
    sync_drain();
    keepers_leave();
    keepers_release(false);
    keepers_enter();
  }
  site_orphan(low, high);
  pthread_mutex_lock(&lock);
  struct follower *before = followers;
  while (before && before->next != follower)
    before = before->next;
  if (before)
    before->next = follower->next;
  else if (followers == follower)
    followers = follower->next;
  pthread_mutex_unlock(&lock);
}

// A thread that is within a region comes back soon, finds all released, and is no visitor then.
static void send_followers_away(void) {
  unsigned rounds = 0;
  pthread_mutex_lock(&lock);
  is_retiring = true;
  for (struct follower *follower; (follower = followers);) {
    followers = follower->next;
    follower->leader = NULL;
    while (follower->entering)
      threads_relax(&rounds);
  }
  pthread_mutex_unlock(&lock);
  while (self.visitors)
    threads_relax(&rounds);
}

static void finish_work(void *unused) {
  (void)unused;
  sync_release(STENCIL_EVERYTHING);
  keepers_release(true);
  process_make_last_calls();
  device_close_all();
}

void leader_retire(void) {
  signals_hold();
  status_enter();
  send_followers_away();
  stack_call(finish_work, NULL);
  report_bequeath();
  threads_stop();
  site_free_all();
  settings_free();
  status_leave();
  signals_release();
}

void leader_forget(void) {
  pthread_mutex_init(&lock, NULL);
  self.visitors = 0;
  for (struct follower *follower = followers; follower; follower = follower->next)
    follower->entering = 0;
}
