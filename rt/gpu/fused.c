// A fused launch makes an odd number of steps from one array into the other, and leaves the first
// as it was, some steps too old. So at least one more step always follows, which overwrites that;
// and a chain ends with a plain launch, after which both are as the loop leaves them.
#include "rt/gpu/fused.h"

#include "rt/base/arch.h"
#include "rt/gpu/buffer.h"
#include "rt/gpu/resident.h"
#include "rt/gpu/run.h"
#include "rt/legality/sharing.h"
#include "rt/queue/match.h"
#include "rt/queue/queue.h"
#include "rt/report/report.h"
#include "rt/site/variants.h"

enum { LEAST_FUSED = 3 };

// The last launch on a GPU, if it could be a step.
static __thread struct {
  const struct stencil_nest *nest;
  struct match match;
} last;

static const struct stencil_variant *variant_of(const struct launch *launch) {
  return variants_find(launch->nest, STENCIL_ON_GPU | STENCIL_FUSES);
}

// Should the device fail, it may have had the only copy of what the step starts from.
static void run_single(struct entry *entry, struct device *device) {
  report_account = entry->row;
  if (gpu_run(entry->launch, device))
    return;
  resident_sync_launch(entry->launch);
  entry_run(entry);
}

static void run_steps(struct entry *const *entries, int count, int kept, void *device) {
  struct report_row *account = report_account;
  struct fused_steps steps = {.next = count > 1 ? entries[1]->launch : NULL,
                              .count = (count - 2) | 1};
  report_account = entries[0]->row;
  bool is_fused = steps.count >= LEAST_FUSED && gpu_run_steps(entries[0]->launch, device, &steps);
  for (int i = 0; i < count - kept; i++)
    if (is_fused && i < steps.count)
      report_add_drained(entries[i]->row, 0, true);
    else
      run_single(entries[i], device);
  report_account = account;
}

void fused_note(const struct launch *launch, bool done) {
  const struct stencil_variant *fused = done ? variant_of(launch) : NULL;
  last.nest = fused && match_step(launch, fused, &last.match) ? launch->nest : NULL;
}

// A step waits only if the same kernel has made its source, and the host has not fetched that.
// Until then the report can say that the kernel has failed.
struct entry *fused_queue(struct launch *launch, struct device *device) {
  const struct stencil_variant *fused = variant_of(launch);
  int64_t most = fused ? fused->shapes[device->driver->kind].steps : 0;
  if (most < LEAST_FUSED || device_obstacle(device) ||
      !float_modes_equal(float_modes_now(), float_modes_default) || !sharing_may_wait(launch))
    return NULL;
  const struct entry *before = queue_last_on(device);
  if (before && match_mirrors(before->launch, launch, fused))
    return queue_on_device(launch, device, run_steps, (int)most + 1);
  struct match match;
  if (before || last.nest != launch->nest || !match_step(launch, fused, &match) ||
      match.source != last.match.target || match.target != last.match.source)
    return NULL;
  const struct buffer *source = buffer_at(device, match.source);
  return source && source->newer.count ? queue_on_device(launch, device, run_steps, (int)most + 1)
                                       : NULL;
}
