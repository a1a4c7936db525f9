#include "rt/legality/allowance.h"

#include "rt/base/clock.h"
#include "rt/site/site.h"

enum {
  LEAST = MILLISECOND,
  WHILE_WAITING = 20 * MICROSECOND, // for the site's cheap checks
  WORK_PER_NANOSECOND = 16,
  SHARE_OF_EARLIER = 4,
  GROWTH = 3
};

void allowance_grant(struct launch *launch) {
  if (!launch->may_decline)
    return;
  const struct site *site = site_if_known(launch->nest);
  int64_t earlier = site ? site->unchecked.nanoseconds : 0;
  if (earlier) // it is a guess from their work
    earlier = min64(earlier, clock_now() - site->unchecked.since);
  launch->allowance = LEAST + launch->work / WORK_PER_NANOSECOND + earlier / SHARE_OF_EARLIER;
  if (site && launch->allowance < site->unchecked.wanted)
    launch->allowance = WHILE_WAITING;
}

bool allowance_was_exceeded(struct launch *launch) {
  int64_t allowance = launch->allowance;
  launch->is_put_off = !launch_spend(launch, 0);
  launch->allowance = 0;
  if (!launch->is_put_off)
    return false;
  struct site *site = site_find(launch->nest);
  if (site) {
    if (!site->unchecked.since)
      site->unchecked.since = clock_now();
    site->unchecked.nanoseconds += launch->work / WORK_PER_NANOSECOND * 2 + WHILE_WAITING;
    site->unchecked.wanted = max64(site->unchecked.wanted, GROWTH * allowance);
  }
  return !launch_refuse(launch, "its check would take longer than its launches have so far");
}
