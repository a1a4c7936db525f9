#include "rt/site/site.h"

#include "rt/base/signals.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct site *sites;

void shared_lock(void) {
  signals_hold();
  pthread_mutex_lock(&lock);
}

void shared_lock_for_fork(void) {
  pthread_mutex_lock(&lock);
}

void shared_unlock(void) {
  pthread_mutex_unlock(&lock);
}

bool shared_lock_or_give_up(void) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec++;
  return pthread_mutex_timedlock(&lock, &deadline) == 0;
}

struct site *site_of(const struct stencil_nest *nest) {
  struct site *site = nest->variable->record;
  if (site || !(site = calloc(1, sizeof *site)))
    return site;
  site->next = sites;
  site->variable = nest->variable;
  __atomic_store_n(&nest->variable->record, sites = site, __ATOMIC_RELEASE);
  return site;
}

struct site *site_find(const struct stencil_nest *nest) {
  struct site *site = site_if_known(nest);
  if (site)
    return site;
  shared_lock();
  site = site_of(nest);
  shared_unlock();
  return site;
}

void site_ask_from(const struct site *site, int64_t work) {
  if (site && site->variable &&
      __atomic_load_n(&site->variable->least_work, __ATOMIC_RELAXED) < work)
    __atomic_store_n(&site->variable->least_work, work, __ATOMIC_RELAXED);
}

void site_ask_again(void) {
  for (struct site *site = sites; site; site = site->next)
    if (site->variable)
      __atomic_store_n(&site->variable->least_work, 0, __ATOMIC_RELAXED);
}

// It is not freed, so that its address stands for no other nest.
void site_orphan(uintptr_t low, uintptr_t high) {
  shared_lock();
  for (struct site *site = sites; site; site = site->next)
    if (low <= (uintptr_t)site->variable && (uintptr_t)site->variable < high)
      site->variable = NULL;
  shared_unlock();
}

void site_free_all(void) {
  shared_lock();
  site_ask_again();
  for (struct site *site; (site = sites); free(site)) {
    sites = site->next;
    if (site->variable)
      __atomic_store_n(&site->variable->record, NULL, __ATOMIC_RELEASE);
  }
  shared_unlock();
}
