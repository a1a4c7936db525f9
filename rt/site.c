#include "rt/site.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void shared_lock(void) {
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
  if (!*nest->site)
    *nest->site = calloc(1, sizeof(struct site));
  return *nest->site;
}
