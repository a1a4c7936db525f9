#include "rt/gpu/run.h"

#include "rt/base/arch.h"
#include "rt/base/signals.h"
#include "rt/cpu/run.h"
#include "rt/gpu/first_run.h"
#include "rt/gpu/resident.h"
#include "rt/report/report.h"
#include "rt/site/variants.h"

static bool run_kernel(struct launch *launch, struct device *device,
                       const struct grid_kernel *kernel, const struct fused_steps *steps) {
  int64_t *states = NULL;
  struct driver_error error;
  pthread_rwlock_rdlock(&device->turn);
  const char *why = device_obstacle(device); // another thread's first run may just have failed
  bool done = !why && sweep_run(launch, device, kernel, steps, &states, &error);
  pthread_rwlock_unlock(&device->turn);
  if (!done)
    return launch_refuse(launch, "%s", why ? why : error.text);
  if (states)
    cpu_fold_states(launch, states, sweep_pieces(launch).count);
  return true;
}

static bool run(struct launch *launch, struct device *device, const struct fused_steps *steps,
                const struct box *part) {
  const struct stencil_variant *variant =
      variants_find(launch->nest, STENCIL_ON_GPU | (steps ? STENCIL_FUSES : 0));
  const char *obstacle = device_obstacle(device);
  if (obstacle)
    return launch_refuse(launch, "%s", obstacle);
  if (!variant)
    return launch_refuse(launch, "%s", launch->nest->why_no_image);
  if (!float_modes_equal(float_modes_now(), float_modes_default))
    return launch_refuse(launch, "the floating-point modes are not the default ones");

  signals_hold();
  const char *why = launch->nest->why_no_image;
  struct grid_kernel kernel;
  struct driver_error error;
  if (!grid_load(launch->nest, variant, device, &kernel, &error))
    return launch_refuse(launch, "%s%s%s", error.text, *why ? "; " : "", why);
  kernel.part = part;
  return grid_needs_first_run(launch, &kernel) ? first_run(launch, device, &kernel, steps)
                                               : run_kernel(launch, device, &kernel, steps);
}

bool gpu_run(struct launch *launch, struct device *device) {
  return run(launch, device, NULL, NULL);
}

bool gpu_run_steps(struct launch *launch, struct device *device, const struct fused_steps *steps) {
  return run(launch, device, steps, NULL);
}

bool gpu_run_box(struct launch *launch, struct device *device, const struct box *box) {
  return run(launch, device, NULL, box);
}

// Should the device fail, it may have had the only copy of what the launch starts from.
void gpu_run_entry(struct entry *entry, struct device *device) {
  report_account = entry->row;
  if (gpu_run(entry->launch, device))
    return;
  resident_sync_launch(entry->launch);
  entry_run(entry);
}
