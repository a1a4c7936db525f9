#include "rt/api/echo.h"

#include "rt/api/sync.h"
#include "rt/gpu/launch.h"
#include "rt/legality/legality.h"
#include "rt/legality/setups.h"
#include "rt/queue/drain.h"
#include "rt/verify/batch.h"

static __thread struct device *last_gpu; // of the launches in the queue, or null

// Returns whether `copy` is legal. The caller releases it either way.
static bool check_again(struct launch *copy, const struct launch *launch, bool is_for_gpu) {
  *copy = (struct launch){.nest = launch->nest,
                          .words = launch->words,
                          .work = launch->work,
                          .turn = launch->turn,
                          .must_wait = is_for_gpu};
  return setups_check(copy, is_for_gpu ? VIEW_TIGHT : VIEW_ROUGH, sync_is_rewritten, sync_ranges);
}

static void run_together(struct entry *const *entries, int count, int kept, void *gpu) {
  (void)kept;
  if (!gpu)
    drain(entries, count, &(struct ranges){0});
  for (int i = 0; gpu && i < count; i++) {
    struct launch copy = {0};
    struct entry *queued = NULL;
    if (entries[i]->kind != ENTRY_LAUNCH || !check_again(&copy, entries[i]->launch, true) ||
        !gpu_launch(&copy, gpu, &queued)) {
      sync_release(STENCIL_EVERYTHING);
      entry_run(entries[i]);
    }
    if (queued)
      queued->row = entries[i]->row;
    legality_release(&copy);
  }
  if (gpu)
    sync_release(STENCIL_EVERYTHING);
}

static void verify(struct entry *const *entries, int count, int kept, void *device) {
  (void)kept, (void)device;
  batch_verify(entries, count, run_together, last_gpu);
}

struct entry *echo_launch(struct launch *launch, struct device *device,
                          const struct verification *check) {
  struct device *gpu = device->kind == DEVICE_GPU && device->driver ? device : NULL;
  if (gpu != last_gpu)
    sync_drain();
  if (!queue_has_entries()) // another thread may have drained it
    batch_forget();
  last_gpu = gpu;
  queue_default_runner = verify;
  struct launch echo;
  struct entry *entry = NULL;
  if (check_again(&echo, launch, gpu))
    entry = queue_launch(&echo);
  else
    sync_drain();
  launch->untiled = echo.untiled;
  legality_release(&echo);
  if (entry)
    batch_save(verify_bytes(check), verify_is_guess(check));
  return entry;
}

void echo_write(int64_t address, int64_t size) {
  batch_save(RANGES_OF(address, address + size), false);
}
