#include "rt/gpu/launch.h"

#include "rt/base/signals.h"
#include "rt/cpu/pace.h"
#include "rt/gpu/fused.h"
#include "rt/gpu/run.h"
#include "rt/gpu/sequence.h"
#include "rt/gpu/stays.h"
#include "rt/queue/queue.h"
#include "rt/report/report.h"

bool gpu_launch(struct launch *launch, struct device *device, struct entry **queued) {
  signals_hold();
  if (pace_estimate(launch) > PACE_BRIEF)
    signals_survey();
  report_charge(launch->nest, device->name);
  if (queued &&
      ((*queued = sequence_queue(launch, device)) || (*queued = fused_queue(launch, device)))) {
    fused_note((*queued)->launch, true);
    return true;
  }
  queue_sync_launch(launch);
  bool done = gpu_run(launch, device);
  fused_note(launch, done);
  if (!done)
    stays_note_refusal(launch);
  return done;
}
