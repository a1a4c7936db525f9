#include "rt/queue/pipeline.h"

#include "rt/base/heap.h"
#include "rt/base/settings.h"
#include "rt/base/share.h"
#include "rt/base/threads.h"
#include "rt/cpu/run.h"
#include "rt/cpu/wavefront.h"
#include "rt/queue/drain.h"
#include "rt/queue/rows.h"
#include "rt/report/report.h"
#include "rt/report/untiled.h"

#include <stdatomic.h>
#include <string.h>

enum { STRIP_ROWS = 8, STRIPS_PER_THREAD = 4, STEPS_PER_THREAD = 2 };

struct stage {
  _Alignas(64) _Atomic int64_t done; // rows
  int64_t limit;                     // up to which it is known to be free to run
};

struct pipeline {
  struct entry *const *entries; // the first is a wavefront
  int count;
  struct stage *stages; // for each entry
  int64_t strip;
};

static bool is_wavefront(const struct entry *entry) {
  return entry->kind == ENTRY_LAUNCH && entry->launch->nest->flags & STENCIL_WAVEFRONT;
}

bool pipeline_wants(const struct launch *launch) {
  return launch->nest->flags & STENCIL_WAVEFRONT && (launch->is_large || cpu_threads(launch) > 1);
}

// The index of the first from `index` on, or the count.
static int next_wavefront(struct entry *const *entries, int count, int index) {
  while (index < count && !is_wavefront(entries[index]))
    index++;
  return index;
}

static int64_t rows_done(const struct pipeline *pipeline, int index) {
  return atomic_load_explicit(&pipeline->stages[index].done, memory_order_acquire);
}

// How many rows of an entry keep clear of what an earlier one has yet to touch.
static int64_t limit_behind(const struct pipeline *pipeline, int index, int earlier) {
  const struct entry *entry = pipeline->entries[index], *other = pipeline->entries[earlier];
  int64_t done = rows_done(pipeline, earlier), limit = rows_count(entry);
  if (done == rows_count(other))
    return limit;
  EACH_VIEW (theirs, &other->link) {
    struct rows left = rows_of(other, theirs, NULL);
    int64_t low = max64(theirs->low, left.first.low + done * left.stride);
    EACH_VIEW (own, &entry->link) {
      if (low >= theirs->high || own->high <= low || theirs->high <= own->low ||
          !(view_has(own, STENCIL_WRITE) || view_has(theirs, STENCIL_WRITE)))
        continue;
      struct rows rows = rows_of(entry, own, NULL);
      limit = min64(limit, rows.stride && low >= rows.first.high
                               ? (low - rows.first.high) / rows.stride + 1
                               : 0);
    }
  }
  return limit;
}

// All entries before `oldest` are done.
static int64_t find_limit(const struct pipeline *pipeline, int index, int oldest) {
  int64_t limit = rows_count(pipeline->entries[index]);
  for (int earlier = index - 1; limit && earlier >= oldest; earlier--)
    limit = min64(limit, limit_behind(pipeline, index, earlier));
  return limit;
}

static bool is_done(const struct pipeline *pipeline, int index) {
  return rows_done(pipeline, index) == rows_count(pipeline->entries[index]);
}

// Returns whether any rows ran.
static bool advance(const struct pipeline *pipeline, int index, int oldest) {
  const struct entry *entry = pipeline->entries[index];
  struct stage *stage = &pipeline->stages[index];
  int64_t first[STENCIL_MAX_DEPTH] = {rows_done(pipeline, index)}, end[STENCIL_MAX_DEPTH] = {0};
  // A wavefront is faster on several rows at once.
  int64_t least = min64(first[0] + (is_wavefront(entry) ? pipeline->strip : 1), rows_count(entry));
  if (stage->limit < least)
    stage->limit = find_limit(pipeline, index, oldest);
  if (stage->limit < least)
    return false;
  for (int depth = 1; depth < entry->link.band; depth++)
    end[depth] = entry->link.counts[depth];
  end[0] = is_wavefront(entry) ? least : stage->limit;
  int64_t shifts[STENCIL_SHIFTS] = {0};
  if (is_wavefront(entry)) {
    shifts[STENCIL_LAG] = wavefront_lag(entry->launch);
    end[1] += shifts[STENCIL_LAG] * end[0];
  }
  entry_run_box(entry, first, end, shifts);
  atomic_store_explicit(&stage->done, end[0], memory_order_release);
  return true;
}

// The oldest entry that is left can always run, and the steps are handed out in order.
static void run_step(void *context, int thread, int64_t first) {
  (void)thread;
  const struct pipeline *pipeline = context;
  if (!is_wavefront(pipeline->entries[first]))
    return;
  int end = next_wavefront(pipeline->entries, pipeline->count, (int)first + 1), oldest = 0;
  unsigned rounds = 0;
  for (bool has_more = true; has_more;) {
    bool has_run = has_more = false;
    while (oldest < first && is_done(pipeline, oldest))
      oldest++;
    for (int index = (int)first; index < end; index++) {
      has_run |= !is_done(pipeline, index) && advance(pipeline, index, oldest);
      has_more |= !is_done(pipeline, index);
    }
    if (has_run)
      rounds = 0;
    else
      threads_relax(&rounds);
  }
}

static void rewind_stages(const struct pipeline *pipeline) {
  memset((void *)pipeline->stages, 0, (size_t)pipeline->count * sizeof *pipeline->stages);
}

// Whether each step can start while the one before is half done, and takes as long. Returns how
// many there are, or zero.
static int count_steps(const struct pipeline *pipeline) {
  const struct entry *model = pipeline->entries[0];
  int steps = 1;
  rewind_stages(pipeline);
  for (int first = 0, next;
       (next = next_wavefront(pipeline->entries, pipeline->count, first + 1)) < pipeline->count;
       first = next, steps++) {
    pipeline->stages[first].done = rows_count(pipeline->entries[first]) / 2;
    for (int index = first + 1; index < next; index++)
      pipeline->stages[index].done = find_limit(pipeline, index, first);
    if (!find_limit(pipeline, next, first) ||
        pipeline->entries[next]->link.work != model->link.work)
      return 0;
  }
  return steps;
}

static bool run_together(struct entry *const *entries, int count) {
  int64_t rows = rows_count(entries[0]), started = report_clock();
  int threads = (int)max64(1, min64(settings.threads, rows / STRIPS_PER_THREAD / 2));
  struct pipeline pipeline = {
      entries, count, heap_aligned(sizeof(struct stage), (size_t)count * sizeof(struct stage)),
      max64(1, min64(STRIP_ROWS, rows / STRIPS_PER_THREAD / threads))};
  bool gains = pipeline.stages && count_steps(&pipeline) >= STEPS_PER_THREAD * threads;
  if (gains) {
    rewind_stages(&pipeline);
    share_in_order(threads, 0, count, INT64_MAX, run_step, &pipeline);
    drain_report_tiled(entries, count, started);
  }
  heap_free_aligned(pipeline.stages);
  return gains;
}

bool pipeline_drain(struct entry *const *entries, int count, const struct ranges *dead) {
  static const struct ranges none;
  int first = next_wavefront(entries, count, 0);
  if (first == count || count == 1)
    return false;
  if (first)
    drain(entries, first, &none);
  if (run_together(entries + first, count - first))
    return true;
  struct cause saved = untiled_cause;
  if (next_wavefront(entries, count, first + 1) < count)
    untiled_cause =
        (struct cause){"too few of its steps can follow each other down the rows", .is_own = true};
  while (first < count) {
    int end = is_wavefront(entries[first]) ? first + 1 : next_wavefront(entries, count, first);
    drain(entries + first, end - first, end == count ? dead : &none);
    first = end;
  }
  untiled_cause = saved;
  return true;
}
