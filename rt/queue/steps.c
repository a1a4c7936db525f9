#include "rt/queue/steps.h"

#include "rt/base/clock.h"
#include "rt/base/signals.h"
#include "rt/site/site.h"

enum {
  LAUNCHES_BEFORE = 4, // the first try
  FEWEST_ENTRIES = 4,
  TRIED_ENTRIES = 64,
  MOST_ENTRIES = 256,         // so that they stay in the cache
  CREDIT = 150 * MICROSECOND, // that a try may lose, as by waking the threads
  SAVED_CHAINS = 4,           // of its gains, against a spell of noise
  PATIENCE = 32,              // times the cost of a try
  MOST_DOUBLINGS = 7
};

static bool is_worth_it(const struct stencil_nest *nest, int64_t work) {
  return steps_suit(work) && !(nest->leeway & STENCIL_APPROXIMATES) && !settings.check;
}

bool steps_are_due(const struct stencil_nest *nest, int64_t work) {
  struct site *site = is_worth_it(nest, work) ? site_if_known(nest) : NULL;
  if (!site)
    return false;
  int64_t launches = __atomic_load_n(&site->steps.launches, __ATOMIC_RELAXED);
  if (launches >= LAUNCHES_BEFORE || settings.forces_steps)
    return true;
  __atomic_store_n(&site->steps.launches, launches + 1, __ATOMIC_RELAXED);
  return false;
}

bool steps_want(const struct launch *launch, bool is_open) {
  const struct stencil_nest *nest = launch->nest;
  if (!is_worth_it(nest, launch->work) || !(site_if_known(nest) || site_find(nest)))
    return false;
  return is_open ||
         ((!launch->is_on_trial || settings.forces_steps) && steps_are_due(nest, launch->work));
}

void steps_open(struct steps *steps, const struct launch *launch) {
  struct site *site = site_if_known(launch->nest);
  *steps = (struct steps){site,
                          site->steps.credit > 0 ? MOST_ENTRIES : TRIED_ENTRIES,
                          launch->work,
                          launch->usual_rate,
                          .started = clock_now(),
                          .hold = signals_hold_number()};
}

void steps_add(struct steps *steps, const struct entry *entry) {
  enum { BYTES_A_NANOSECOND = 32 }; // of a copy within the caches
  double rate = entry->kind == ENTRY_LAUNCH ? entry->launch->usual_rate : 1.0 / BYTES_A_NANOSECOND;
  steps->expected += rate * (double)entry->link.work;
}

void steps_judge(const struct steps *steps, int count, int tiled) {
  struct site *site = steps->site;
  int64_t expected = (int64_t)steps->expected, wait = count;
  // A far longer time is most likely that of another process.
  int64_t gain = max64(expected - (clock_now() - steps->started), -2 * expected - CREDIT);
  int64_t most = 1 + SAVED_CHAINS * expected, credit = min64(site->steps.credit + gain, most);
  if (credit == most)
    site->steps.losses = 0;
  if (count >= FEWEST_ENTRIES && 2 * tiled >= count && credit > -CREDIT) {
    site->steps.credit = credit;
    return;
  }
  if (credit < 0)
    wait += (int64_t)((double)-credit / steps->rate / (double)steps->work);
  int64_t losses = min64(site->steps.losses++, MOST_DOUBLINGS);
  site->steps.credit = 0;
  __atomic_store_n(&site->steps.launches, -(wait * PATIENCE << losses), __ATOMIC_RELAXED);
}

void steps_refuse(const struct launch *launch) {
  struct steps steps;
  steps_open(&steps, launch);
  steps_judge(&steps, 1, 0);
}
