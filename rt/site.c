#include "rt/site.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void shared_lock(void) {
  pthread_mutex_lock(&lock);
}

void shared_unlock(void) {
  pthread_mutex_unlock(&lock);
}

struct site *site_of(const struct stencil_nest *nest) {
  if (!*nest->site)
    *nest->site = calloc(1, sizeof(struct site));
  return *nest->site;
}
