#include "rt/cpu/bypass.h"

#include "rt/access/view.h"
#include "rt/base/settings.h"
#include "rt/site/site.h"
#include "rt/site/variants.h"

enum {
  SHORTEST_ROW = 256,
  FIRST_TRIES = 4, // by turns; the first launches may also map their pages
  LAUNCHES_PER_TRY = 32
};

stencil_kernel *bypass_kernel(const struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  const struct stencil_variant *variant =
      launch->drops_results ? NULL : variants_find(nest, STENCIL_BYPASSES);
  int64_t written = 0;
  for (int i = 0; variant && i < nest->access_count; i++)
    written += view_has(&launch->views[i], STENCIL_WRITE) ? nest->accesses[i].size : 0;
  return written && launch_points(launch) > settings.level3_bytes / written &&
                 launch->counts[nest->order[nest->band - 1]] >= SHORTEST_ROW
             ? variant->kernel
             : NULL;
}

// Under `approx` the two kernels may differ in their bits.
bool bypass_choose(const struct launch *launch) {
  struct site *site = launch->nest->leeway & STENCIL_APPROXIMATES ? NULL : site_find(launch->nest);
  if (!site)
    return true;
  int64_t count = site->bypass.launches++;
  if (count < FIRST_TRIES)
    return count % 2 == 0;
  return (site->bypass.rates[true] <= site->bypass.rates[false]) == (count % LAUNCHES_PER_TRY != 0);
}

// One launch may have been unlucky.
void bypass_learn(const struct launch *launch, bool bypassed, int64_t nanoseconds) {
  static const double most_rise = 1.05;
  struct site *site = site_if_known(launch->nest);
  if (!site)
    return;
  double rate = (double)nanoseconds / (double)launch_points(launch);
  double most = most_rise * site->bypass.rates[bypassed];
  site->bypass.rates[bypassed] = most && most < rate ? most : rate;
}
