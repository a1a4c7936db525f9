#include "rt/gpu/sequence.h"

#include "rt/base/arch.h"
#include "rt/base/settings.h"
#include "rt/gpu/fetch_ahead.h"
#include "rt/gpu/patches.h"
#include "rt/gpu/resident.h"
#include "rt/gpu/round_trial.h"
#include "rt/gpu/run.h"
#include "rt/legality/sharing.h"
#include "rt/queue/queue.h"
#include "rt/report/report.h"
#include "rt/site/variants.h"

enum {
  MOST_ENTRIES = 256,
  LAUNCH_POINTS = 1024 // that a unit could do in the time that a launch takes
};

// Of this thread's queue, while that is run from here.
static __thread struct {
  const struct stencil_sequence *table;
  struct device *device;
  int64_t stages, entries, points;
} waiting;

static const struct stencil_variant *variant_of(const struct stencil_nest *nest) {
  const struct stencil_nest *owner = nest->sequence_owner ? *nest->sequence_owner : NULL;
  return owner ? variants_find(owner, STENCIL_ON_GPU | STENCIL_HAS_STAGES) : NULL;
}

static void run_whole(struct entry *entry, struct device *device) {
  if (entry->kind == ENTRY_LAUNCH) {
    gpu_run_entry(entry, device);
    return;
  }
  EACH_VIEW (view, &entry->link)
    resident_sync(RANGES_OF(view->low, view->high), view_has(view, STENCIL_WRITE));
  entry_run(entry);
}

struct patch_cost {
  double places, launch;
};

static void add_cost(void *context, const struct cuboid *patch) {
  struct patch_cost *cost = context;
  cost->places += cuboid_places(patch) + cost->launch;
}

// The patches must cost far less than the whole launches would.
static bool pays(const struct round *round, const struct device *device) {
  struct cuboid output, hole;
  struct patch_cost cost = {.launch = (double)device->traits.units * LAUNCH_POINTS};
  patches_find_output(round, &output, &hole);
  patches_list(round, (int)round->table->stage_count, add_cost, &cost);
  return !cuboid_is_empty(&output) &&
         (settings.forces_steps || 4 * cost.places < cuboid_places(&round->domain));
}

struct patch_run {
  const struct round_calls *calls;
  int stage;
};

// Once a patch has run, the fields are in no state that the host could go on from.
static void give_up(const struct round_calls *calls, const char *why) {
  settings_fail("data that only %s held is lost: %s", calls->device->name, why);
}

static void run_patch(void *context, const struct cuboid *patch) {
  const struct patch_run *run = context;
  const struct round *round = run->calls->round;
  struct launch *launch = round->stages[run->stage];
  struct box box = {.depth = round->axes};
  for (int axis = 0; axis < round->axes; axis++) {
    int64_t shift = round_stage(round, run->stage)->shift[axis];
    box.spans[round_depth(launch, axis)] =
        (struct span){patch->first[axis] - shift, patch->end[axis] - 1 - shift, 1};
  }
  if (!gpu_run_box(launch, run->calls->device, &box))
    give_up(run->calls, launch->reason);
}

static bool launch_half(struct round_calls *calls, bool (*launch)(struct round_calls *, bool)) {
  report_account = calls->round->entries[0]->row;
  pthread_rwlock_rdlock(&calls->device->turn);
  bool done = launch(calls, false);
  pthread_rwlock_unlock(&calls->device->turn);
  ahead_reset();
  return done;
}

static bool run_fused(struct round_calls *calls) {
  const struct round *round = calls->round;
  if (!launch_half(calls, round_calls_begin))
    return false;
  struct patch_run run = {.calls = calls};
  for (struct entry *const *entry = round->entries; entry < round->entries + round->count;
       entry++) {
    if ((*entry)->kind != ENTRY_LAUNCH || (*entry)->launch != round->stages[run.stage]) {
      run_whole(*entry, calls->device);
      continue;
    }
    report_account = (*entry)->row;
    patches_list(round, run.stage, run_patch, &run);
    report_add_drained((*entry)->row, 0, true);
    run.stage++;
  }
  if (!launch_half(calls, round_calls_end))
    give_up(calls, calls->error.text);
  return true;
}

// Returns how many of the entries it has run.
static int run_round(struct entry *const *entries, int count, struct device *device) {
  const struct launch *first = entries[0]->launch;
  const struct stencil_variant *variant = variant_of(first->nest);
  struct round round;
  struct round_calls calls = {&round, .device = device};
  report_account = entries[0]->row;
  if (device_obstacle(device) ||
      !round_match(&round, &variant->sequences[device->driver->kind], entries, count) ||
      !pays(&round, device) ||
      !grid_load(*first->nest->sequence_owner, variant, device, &calls.kernel, &calls.error))
    return 0;
  bool is_trial = grid_needs_first_run(first, &calls.kernel);
  bool done = is_trial ? round_trial_run(&calls) : run_fused(&calls);
  for (int i = 0; done && is_trial && i < round.count; i++)
    run_whole(entries[i], device);
  if (done && is_trial)
    round_trial_judge(&calls);
  round_calls_free(&calls);
  return done ? round.count : 0;
}

static void run_entries(struct entry *const *entries, int count, int kept, void *device) {
  (void)kept;
  struct report_row *account = report_account;
  for (int at = run_round(entries, count, device); at < count; at++)
    run_whole(entries[at], device);
  report_account = account;
}

// Runs a round that is whole. Returns whether one is still being gathered.
static bool is_open(void) {
  if (!waiting.table || !queue_last_for(waiting.device, run_entries))
    return false;
  if (waiting.stages < 2 * waiting.table->stage_count && waiting.entries < MOST_ENTRIES)
    return true;
  queue_sync(0, INT64_MAX, true);
  return false;
}

// A launch waits only if its kernel has run. Until then the report can say that it has failed.
static bool may_wait(struct launch *launch, struct device *device) {
  const struct stencil_variant *sweep = variants_find(launch->nest, STENCIL_ON_GPU);
  struct grid_kernel kernel;
  struct driver_error error;
  return sweep && !launch->nest->state_words && !device_obstacle(device) &&
         float_modes_equal(float_modes_now(), float_modes_default) &&
         grid_load(launch->nest, sweep, device, &kernel, &error) && kernel.loaded->has_run &&
         !grid_needs_first_run(launch, &kernel) && sharing_may_wait(launch);
}

struct entry *sequence_queue(struct launch *launch, struct device *device) {
  const struct stencil_variant *variant = variant_of(launch->nest);
  const struct stencil_sequence *table = variant ? &variant->sequences[device->driver->kind] : NULL;
  const struct stencil_site *site = launch->nest->variable;
  bool goes_on = is_open() && waiting.device == device;
  if (goes_on && (table ? site != waiting.table->sites[waiting.stages % waiting.table->stage_count]
                        : 2 * launch_points(launch) > waiting.points)) {
    queue_sync(0, INT64_MAX, true);
    goes_on = false;
  }
  bool opens = !goes_on && table && table->stage_count && site == table->sites[0];
  struct entry *entry = (goes_on || opens) && may_wait(launch, device)
                            ? queue_on_device(launch, device, run_entries, INT32_MAX)
                            : NULL;
  if (entry && opens)
    waiting = (typeof(waiting)){table, device, .points = launch_points(launch)};
  waiting.stages += entry && table;
  waiting.entries += entry != NULL;
  return entry;
}

// The queue makes at once the loads that none of its entries affect.
bool sequence_queue_store(const struct stencil_store *store, const int64_t *words) {
  if (!is_open())
    return false;
  for (int64_t i = 1; i <= store->load_count; i++) {
    const struct ranges *bytes = RANGES_OF(words[i], words[i] + store->sizes[i]);
    if (!queue_writes_any(bytes))
      resident_sync(bytes, false);
  }
  bool is_queued = queue_store(store, words);
  waiting.entries += is_queued;
  return is_queued;
}
