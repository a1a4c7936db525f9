#include "rt/queue/drain.h"

#include "rt/base/settings.h"
#include "rt/base/share.h"
#include "rt/cpu/bypass.h"
#include "rt/queue/copy_back.h"
#include "rt/queue/pairs.h"
#include "rt/queue/pipeline.h"
#include "rt/queue/scratch.h"
#include "rt/queue/shortcuts.h"
#include "rt/report/report.h"
#include "rt/report/trace.h"
#include "rt/report/untiled.h"

#include <stdlib.h>

__thread int drain_tiled;

struct batch {
  struct entry *const *entries;
  struct schedule schedule;
  struct scratch scratch;
  int phase;
};

struct task {
  struct entry *const *entries;
  struct pairs pairs;
  struct shortcuts shortcuts;
};

static void run_box(void *context, int link, const int64_t *first, const int64_t *end) {
  struct task *task = context;
  struct entry *const *entry = &task->entries[link];
  if ((*entry)->copy_back)
    pairs_take(&task->pairs, NULL, NULL, NULL);
  if (!shortcuts_take(&task->shortcuts, entry, first, end) &&
      !pairs_take(&task->pairs, *entry, first, end))
    entry_run_box(*entry, first, end, no_shifts);
}

static void run_task(void *context, int thread, int64_t index) {
  (void)thread;
  const struct batch *batch = context;
  struct task task = {.entries = batch->entries};
  if (batch->phase || !batch->scratch.count || !scratch_run_task(&batch->scratch, (int)index))
    schedule_visit(&batch->schedule, batch->phase, (int)index, run_box, &task);
  pairs_take(&task.pairs, NULL, NULL, NULL);
  shortcuts_take(&task.shortcuts, NULL, NULL, NULL);
}

// Whether no other link of the batch touches what this one writes.
static bool writes_for_later(const struct schedule *schedule, int index) {
  const struct chain *chain = schedule->chain;
  EACH_VIEW (write, &chain->links[index])
    for (int i = schedule->first; view_has(write, STENCIL_WRITE) && i < schedule->end; i++)
      EACH_VIEW (view, &chain->links[i])
        if (i != index && chain_array_of(chain, view) == chain_array_of(chain, write))
          return false;
  return true;
}

// The step before, most likely.
static const struct entry *last_of_same_nest(struct entry *const *entries, int index) {
  enum { FARTHEST = 64 };
  for (int i = index - 1; entries[index]->kind == ENTRY_LAUNCH && i >= 0 && i >= index - FARTHEST;
       i--)
    if (entries[i]->kind == ENTRY_LAUNCH &&
        entries[i]->launch->nest == entries[index]->launch->nest)
      return entries[i];
  return NULL;
}

static void choose_kernels(const struct batch *batch) {
  for (int i = batch->schedule.first; i < batch->schedule.end; i++) {
    struct entry *entry = batch->entries[i];
    stencil_kernel *best = entry->kind == ENTRY_LAUNCH ? bypass_kernel(entry->launch) : NULL;
    if (best && best != entry->kernel && writes_for_later(&batch->schedule, i))
      entry->kernel = best;
    pairs_match(batch->entries + i, batch->schedule.end - i);
  }
}

void drain_report_tiled(struct entry *const *entries, int count, int64_t started) {
  drain_tiled += count;
  if (!settings.report)
    return;
  double time = (double)(report_nanoseconds() - started), work = 1;
  for (int i = 0; i < count; i++)
    work += (double)entries[i]->link.work;
  for (int i = 0; i < count; i++)
    if (entries[i]->kind == ENTRY_LAUNCH)
      report_add_drained(entries[i]->row, (int64_t)(time * (double)entries[i]->link.work / work),
                         true);
}

static void run_tiled(struct batch *batch, const struct ranges *dead) {
  int64_t started = report_clock();
  choose_kernels(batch);
  scratch_plan(&batch->scratch, &batch->schedule, batch->entries, dead);
  for (batch->phase = 0; batch->phase < SCHEDULE_PHASES; batch->phase++) {
    int tasks = schedule_task_count(&batch->schedule, batch->phase);
    if (tasks)
      share_out((int)min64(settings.threads, tasks), tasks, false, run_task, batch);
  }
  scratch_free(&batch->scratch);
  drain_report_tiled(batch->entries + batch->schedule.first,
                     batch->schedule.end - batch->schedule.first, started);
}

static void run_one_by_one(struct entry *const *entries, int first, int end) {
  for (int i = first; i < end; i++) {
    int64_t started = report_clock();
    entry_run(entries[i]);
    if (settings.report && entries[i]->kind == ENTRY_LAUNCH)
      report_add_drained(entries[i]->row, report_nanoseconds() - started, false);
  }
}

// `tiled` says how the entries from `first` up to `end` ran.
static void explain(struct entry *const *entries, int count, int first, int end, bool tiled) {
  static const struct cause no_tiles = {
      "its steps reach too far for tiles that fit the caches, or use their arrays in another order",
      .is_own = true};
  for (int i = first; settings.report && i < end; i++) {
    if (entries[i]->kind != ENTRY_LAUNCH)
      continue;
    bool repeats = last_of_same_nest(entries, i);
    for (int later = i + 1; !repeats && later < count; later++)
      repeats = entries[later]->kind == ENTRY_LAUNCH &&
                entries[later]->launch->nest == entries[i]->launch->nest;
    if (!repeats || !tiled)
      untiled_add(entries[i]->row, repeats ? no_tiles : untiled_cause,
                  entries[i]->launch->is_large);
  }
}

void drain_trace_courses(struct entry *const *entries, int first, int end) {
  int64_t work = 0;
  for (int i = 0; i < end; i++)
    work += min64(entries[i]->link.work, INT64_MAX / end);
  for (int i = first; i < end; i++)
    if (entries[i]->kind == ENTRY_LAUNCH && !entries[i]->is_twin)
      entry_trace_courses(entries[i], last_of_same_nest(entries, i), work);
}

// Runs the next batch, and as many as repeat it on the same schedule. Returns where they end.
static int run_batches(const struct chain *chain, struct entry *const *entries, int first,
                       const struct ranges *dead) {
  static const struct ranges none;
  struct batch batch;
  struct schedule *schedule = &batch.schedule;
  if (!schedule_make(schedule, chain, first, settings_hardware())) {
    explain(entries, chain->count, first, schedule->end, false);
    run_one_by_one(entries, first, schedule->end);
    return schedule->end;
  }
  int done = first, most = schedule->end - first, length = most;
  while (2 * length > most && !chain_repeats(chain, first, first + length, length))
    length--;
  if (2 * length <= most)
    length = most;
  do {
    length = (int)min64(length, chain->count - done);
    schedule->end = first + length;
    batch.entries = entries + done - first;
    explain(entries, chain->count, done, done + length, true);
    done += length;
    run_tiled(&batch, done == chain->count ? dead : &none);
  } while (chain_repeats(chain, first, done, length));
  schedule_free(schedule);
  return done;
}

void drain(struct entry *const *entries, int count, const struct ranges *dead) {
  int64_t started = report_clock();
  if (count > 1)
    drain_trace_courses(entries, 0, count);
  if (pipeline_drain(entries, count, dead))
    return;
  struct link *links = count > 1 ? malloc((size_t)count * sizeof *links) : NULL;
  struct chain chain = {0};
  for (int i = 0; links && i < count; i++)
    links[i] = entries[i]->link;
  int done = 0;
  if (links && chain_project(&chain, links, count)) {
    struct copy_back *found = copy_back_find(&chain, entries);
    while (done < count)
      done = run_batches(&chain, entries, done, dead);
    copy_back_free(found);
  }
  explain(entries, count, done, count, false);
  run_one_by_one(entries, done, count);
  chain_free(&chain);
  free(links);
  trace_until_now(TRACE_DRAIN, NULL, started);
}
