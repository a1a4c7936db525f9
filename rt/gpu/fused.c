// A fused launch makes an odd number of steps from one array into the other, and leaves the first
// as it was, some steps too old. So at least one more step always follows, which overwrites that;
// and a chain ends with a plain launch, after which both are as the loop leaves them.
//
// Where a copy back follows each step, a fused launch stands for the steps and the copies between
// them. The copy after it mends the first array. One before it has made the two arrays agree
// wherever the copies reach, so the border of the first is that of every step.
#include "rt/gpu/fused.h"

#include "rt/base/arch.h"
#include "rt/gpu/buffer.h"
#include "rt/gpu/run.h"
#include "rt/legality/sharing.h"
#include "rt/queue/match.h"
#include "rt/queue/queue.h"
#include "rt/report/report.h"
#include "rt/site/variants.h"

enum { LEAST_FUSED = 3 };

// The last launch on a GPU if it could be a step, or the one before if the last was a copy.
static __thread struct {
  const struct stencil_nest *nest;
  const struct stencil_nest *copy; // that has followed this nest
  struct match match;
  bool is_copied;
} last;

static const struct stencil_variant *variant_of(const struct launch *launch) {
  return variants_find(launch->nest, STENCIL_ON_GPU | STENCIL_FUSES);
}

// How many launches from the first on swap their arrays.
static int count_swaps(struct entry *const *entries, int count,
                       const struct stencil_variant *fused) {
  int found = 1;
  while (found < count &&
         match_follows(entries[found - 1]->launch, entries[found]->launch, true, fused))
    found++;
  return found;
}

// How many times the first is repeated, each time between two copies back. It has an entry before.
static int count_copied(struct entry *const *entries, int count,
                        const struct stencil_variant *fused) {
  const struct launch *step = entries[0]->launch, *copy = entries[-1]->launch;
  int found = 0;
  for (bool holds = match_copies_back(copy, step, fused); holds && 2 * found + 1 < count;
       found += holds) {
    const struct launch *next = entries[2 * found + 1]->launch;
    holds = match_follows(step, entries[2 * found]->launch, false, fused) &&
            match_copies_back(next, step, fused) && match_copies_alike(copy, next);
  }
  return found;
}

// Returns how many entries from this one on it has run in one launch, which never has the last.
static int run_fused(struct entry *const *entries, int at, int count, struct device *device) {
  struct launch *launch = entries[at]->launch;
  const struct stencil_variant *fused = variant_of(launch);
  if (!fused || at + 1 == count)
    return 0;
  struct fused_steps steps = {.next = entries[at + 1]->launch};
  bool copies = steps.next->nest->copied;
  int found = !copies ? count_swaps(entries + at, count - at, fused) - 1
              : at    ? count_copied(entries + at, count - at, fused)
                      : 0;
  steps.count = min64((found - 1) | 1, fused->shapes[device->driver->kind].steps);
  report_account = entries[at]->row;
  if (steps.count < LEAST_FUSED || !gpu_run_steps(launch, device, &steps))
    return 0;
  return (int)(copies ? 2 * steps.count - 1 : steps.count);
}

static void run_steps(struct entry *const *entries, int count, int kept, void *device) {
  struct report_row *account = report_account;
  for (int at = 0; at < count - kept;) {
    int together = run_fused(entries, at, count, device);
    if (!together)
      gpu_run_entry(entries[at++], device);
    while (together--)
      report_add_drained(entries[at++]->row, 0, true);
  }
  report_account = account;
}

void fused_note(const struct launch *launch, bool done) {
  const struct stencil_nest *before = last.nest;
  if (done && before && !last.is_copied && launch->nest->copied) {
    last.copy = launch->nest;
    last.is_copied = true;
    return;
  }
  const struct stencil_variant *fused = done ? variant_of(launch) : NULL;
  last.nest = fused && match_step(launch, fused, &last.match) ? launch->nest : NULL;
  last.copy = last.nest == before ? last.copy : NULL;
  last.is_copied = false;
}

// Whether the launch goes on from the last as if the two could be fused. Only the runner makes
// sure.
static bool goes_on(const struct launch *launch, const struct stencil_variant *fused,
                    bool is_open) {
  if (launch->nest == last.copy)
    return !last.is_copied && launch->views[last.copy->copied - 1].low <= last.match.target &&
           last.match.target < launch->views[last.copy->copied - 1].high;
  struct match match;
  if (launch->nest != last.nest || !match_step(launch, fused, &match))
    return false;
  return last.is_copied ? is_open && match.source == last.match.source
                        : match.source == last.match.target && match.target == last.match.source;
}

// A launch waits only if its kernel has run, and the host has not fetched what the last step made.
// Until then the report can say that the kernel has failed.
struct entry *fused_queue(struct launch *launch, struct device *device) {
  const struct stencil_variant *fused =
      last.nest ? variants_find(last.nest, STENCIL_ON_GPU | STENCIL_FUSES) : NULL;
  int most = fused ? (int)fused->shapes[device->driver->kind].steps : 0;
  bool is_open = queue_last_for(device, run_steps);
  if (most < LEAST_FUSED || !goes_on(launch, fused, is_open) || device_obstacle(device) ||
      !float_modes_equal(float_modes_now(), float_modes_default) || !sharing_may_wait(launch))
    return NULL;
  const struct buffer *made = buffer_at(device, last.match.target);
  bool copies = last.is_copied || launch->nest == last.copy;
  return is_open || (made && made->newer.count)
             ? queue_on_device(launch, device, run_steps, (copies ? 2 * most : most) + 1)
             : NULL;
}
