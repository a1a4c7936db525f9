#include "rt/queue/queue.h"

#include "rt/base/arch.h"
#include "rt/base/sets.h"
#include "rt/base/settings.h"
#include "rt/base/signals.h"
#include "rt/base/stack.h"
#include "rt/cpu/pace.h"
#include "rt/data/promise.h"
#include "rt/legality/sharing.h"
#include "rt/queue/capture.h"
#include "rt/queue/drain.h"
#include "rt/queue/pipeline.h"
#include "rt/queue/results.h"
#include "rt/queue/steps.h"
#include "rt/report/untiled.h"
#include "rt/tiling/tile_sizes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
  MAX_ENTRIES = 2048,
  MAX_BYTES = 2 << 20,
  MOST_SMALL_IN_A_ROW = 256,
  // Host code runs slowly while anything waits. After this much of it, the queue gives way.
  LEAST_PATIENCE = 1 << 10,
  WORK_PER_QUESTION = 1 << 12,
  QUESTIONS_PER_LAUNCH = 32
};

struct queue {
  int count, small_in_a_row;
  int64_t bytes, patience, nanoseconds;
  size_t stack_depth; // that its kernels may need
  bool overlaps;      // a launch was made within a `host` statement, to run before its next call
  void *device;       // null for the CPU
  queue_runner *run;
  struct float_modes modes;
  struct ranges reads, writes;
  struct ranges dead; // since the last entry
  struct results results;
  struct steps steps;
  struct entry *entries[MAX_ENTRIES];
};

static __thread struct queue *queue; // null while it is empty
__thread queue_runner *queue_default_runner;

bool queue_has_entries(void) {
  return queue;
}

bool queue_is_on_gpu(void) {
  return queue && queue->device;
}

bool queue_is_open_for_steps(void) {
  return queue && queue->steps.site && queue->steps.hold == signals_hold_number();
}

bool queue_writes_any(const struct ranges *ranges) {
  return queue && (queue->results.count || ranges_meet_any(&queue->writes, ranges));
}

// Each is taken to have been as much quicker or slower than expected as all together. One drain
// may have been lucky.
static void learn_pace(const struct queue *full, int64_t nanoseconds) {
  double ratio = (double)max64(nanoseconds, full->nanoseconds / 4) / (double)full->nanoseconds;
  for (struct entry *const *entry = full->entries; entry < full->entries + full->count; entry++)
    if ((*entry)->kind == ENTRY_LAUNCH && (*entry)->nanoseconds >= PACE_TIMED)
      pace_learn((*entry)->launch, (int64_t)(ratio * (double)(*entry)->nanoseconds));
}

static void drain_all(void) {
  struct queue *full = queue;
  if (!full)
    return;
  signals_hold();
  queue = NULL;
  if (full->nanoseconds > PACE_BRIEF)
    signals_survey();
  int64_t started = clock_now();
  struct float_modes current = float_modes_now();
  float_modes_restore(full->modes);
  drain_tiled = 0;
  int done = results_drain(&full->results, full->entries);
  if (full->run)
    full->run(full->entries, full->count, 0, full->device);
  else if (done < full->count)
    drain(full->entries + done, full->count - done, &full->dead);
  float_modes_restore(current);
  int64_t nanoseconds = clock_now() - started;
  pace_in_queue += nanoseconds;
  if (full->steps.site)
    steps_judge(&full->steps, full->count, drain_tiled);
  if (full->nanoseconds >= PACE_TIMED)
    learn_pace(full, nanoseconds);
  for (int i = 0; i < full->count; i++)
    entry_free(full->entries[i]);
  ranges_free(&full->dead);
  ranges_free(&full->reads);
  ranges_free(&full->writes);
  free(full);
}

// Any entry may set errno.
static bool is_errno(int64_t low, int64_t high) {
  return low <= (int64_t)(uintptr_t)&errno && (int64_t)(uintptr_t)&errno < high;
}

static bool conflicts(int64_t low, int64_t high, bool writes) {
  return queue && (ranges_meet(&queue->writes, low, high) || is_errno(low, high) ||
                   results_meet(&queue->results, low, high) ||
                   (writes && ranges_meet(&queue->reads, low, high)));
}

static bool launch_conflicts(const struct launch *launch) {
  for (const struct view *view = launch->views; view < launch->views + launch->nest->access_count;
       view++)
    if (view_is_kernels(view) && conflicts(view->low, view->high, view_has(view, STENCIL_WRITE)))
      return true;
  return false;
}

static void drain_because(const char *why) {
  struct cause saved = untiled_cause;
  untiled_cause = (struct cause){why, .is_own = true};
  drain_all();
  untiled_cause = saved;
}

static void spend_patience(int64_t questions) {
  if (queue && (queue->patience -= questions) < 0)
    drain_because("host code does too much between its launches");
}

void queue_sync(int64_t low, int64_t high, bool writes) {
  if (conflicts(low, high, writes))
    drain_all();
  spend_patience(1);
}

void queue_sync_launch(const struct launch *launch) {
  if (queue && launch_conflicts(launch))
    drain_all();
  spend_patience(QUESTIONS_PER_LAUNCH);
}

// Under a `data` promise the program may have changed the modes since the last entry.
static bool is_full(void) {
  return (queue->count >= (queue->steps.site ? queue->steps.most : MAX_ENTRIES) ||
          queue->bytes > MAX_BYTES || queue->results.count == MOST_WANTED ||
          queue->small_in_a_row > MOST_SMALL_IN_A_ROW ||
          !float_modes_equal(queue->modes, float_modes_now()));
}

static void make_room(void) {
  if (queue && is_full())
    drain_because("too many stores and small launches follow it");
}

// On failure frees nothing, and drains.
static bool add_footprint(const struct view *views, int count) {
  signals_hold();
  if (!queue && (queue = malloc(sizeof *queue))) {
    __builtin_memset(queue, 0, offsetof(struct queue, entries));
    queue->modes = float_modes_now();
    queue->run = queue_default_runner;
  }
  bool added = queue;
  for (const struct view *view = views; added && view < views + count; view++)
    added = !view_is_kernels(view) ||
            ranges_add(view_has(view, STENCIL_WRITE) ? &queue->writes : &queue->reads, view->low,
                       view->high);
  if (!added)
    drain_all();
  return added;
}

static void append(struct entry *entry, bool is_large) {
  steps_add(&queue->steps, entry);
  queue->entries[queue->count++] = entry;
  queue->dead.count = 0;
  queue->bytes += entry->bytes;
  queue->nanoseconds += entry->nanoseconds;
  queue->stack_depth = stack_depth();
  queue->small_in_a_row = is_large ? 0 : queue->small_in_a_row + 1;
  if (is_large)
    queue->patience = max64(queue->patience, LEAST_PATIENCE + entry->link.work / WORK_PER_QUESTION);
}

static bool may_defer(const struct entry *entry) {
  EACH_VIEW (view, &entry->link)
    if (is_errno(view->low, view->high) || !sharing_may_defer(view->low, view->high))
      return false;
  return true;
}

static bool add_host_entry(struct entry *entry, bool is_large) {
  if (entry && may_defer(entry) && add_footprint(entry->link.views, entry->link.view_count)) {
    append(entry, is_large);
    return true;
  }
  free(entry);
  drain_all();
  return false;
}

// Its points must be free to run in any order, on any thread, and it must leave nothing for the
// host.
static const char *why_it_cannot_wait(const struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  for (int i = 0; i < nest->access_count; i++)
    if (view_is_kernels(&launch->views[i]) && launch->views[i].wild)
      return "this nest has a subscript without bounds";
  if ((nest->flags & STENCIL_WAVEFRONT && !pipeline_wants(launch)) || launch->skew == CUT_AT_PIVOTS)
    return "this nest works in place, so its points keep an order";
  if (nest->private_count)
    return "this nest has a scratch row or a histogram";
  return nest->state_words && !results_can_wait(nest)
             ? "this nest has a result that is needed at once"
             : NULL;
}

// By an estimate from above: the views of a stencil count its array many times.
static bool may_be_large(const struct launch *launch) {
  int64_t bytes = 0;
  for (const struct view *view = launch->views; view < launch->views + launch->nest->access_count;
       view++)
    if (view_is_kernels(view))
      bytes += view_cached_bytes(view);
  return !tile_sizes_fit_cache(settings_hardware(), bytes);
}

static bool is_large(const struct launch *launch) {
  struct link link = {.views = launch->views, .view_count = (int)launch->nest->access_count};
  return !tile_sizes_fit_cache(settings_hardware(), chain_footprint(&link, 1));
}

// Its time must be known well enough that a handler need not wait for long.
static bool keeps_handlers_waiting(const struct launch *launch) {
  return (pace_is_open(launch->nest) || pace_estimate(launch) > PACE_ROUND) && signals_survey();
}

static bool is_within_host(void) {
  const struct promises *promises = promise_all();
  return promises->host_reads.count || promises->host_writes.count;
}

static bool has_fresh_tables(const struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  for (const struct stencil_probe *probe = nest->probes; probe < nest->probes + nest->probe_count;
       probe++)
    for (int i = 0; i < probe->source_count; i++) {
      const struct view *view = &launch->views[nest->sources[probe->first_source + i]];
      if (!view->empty && (!view_is_kernels(view) || conflicts(view->low, view->high, false)))
        return false;
    }
  return true;
}

// The check of a launch rests on its words after the kernels', and on its tables. Whatever writes
// to a table that an entry reads is queued too, or drains.
static struct entry *add_twin(const struct stencil_nest *nest, const int64_t *words) {
  enum { FARTHEST = 48 };
  if (!queue_is_open_for_steps() || is_within_host() || nest->state_words ||
      nest->flags & (STENCIL_WAVEFRONT | STENCIL_DEEP))
    return NULL;
  for (int i = queue->count - 1; i >= 0 && i >= queue->count - FARTHEST; i--) {
    struct entry *earlier = queue->entries[i];
    if (earlier->kind != ENTRY_LAUNCH || earlier->launch->nest != nest || earlier->capture ||
        memcmp(earlier->words + nest->kernel_words, words + nest->kernel_words,
               (size_t)(nest->state_first - nest->kernel_words) * sizeof *words) != 0)
      continue;
    struct entry *entry = has_fresh_tables(earlier->launch) ? entry_of_twin(earlier, words) : NULL;
    if (entry)
      append(entry, entry->launch->is_step);
    return entry;
  }
  return NULL;
}

bool queue_again(const struct stencil_nest *nest, const int64_t *words) {
  return queue && !is_full() && add_twin(nest, words);
}

static struct entry *add_launch(struct launch *launch, bool is_large) {
  bool opens = !queue;
  struct entry *entry = is_large ? NULL : add_twin(launch->nest, launch->words);
  if (entry)
    return entry;
  if (add_footprint(launch->views, (int)launch->nest->access_count))
    entry = entry_of_launch(launch);
  if (!entry) {
    drain_all();
    return NULL;
  }
  if (is_large)
    queue->steps.site = NULL;
  else if (opens && launch->is_step)
    steps_open(&queue->steps, launch);
  append(entry, is_large || launch->is_step);
  if (launch->nest->state_words)
    results_add(&queue->results, entry, launch->words);
  queue->overlaps = is_within_host();
  return entry;
}

const struct entry *queue_last_for(const void *device, queue_runner *run) {
  return queue && queue->device == device && queue->run == run ? queue->entries[queue->count - 1]
                                                               : NULL;
}

struct entry *queue_on_device(struct launch *launch, void *device, queue_runner *run, int most) {
  if (queue && !queue_last_for(device, run))
    return NULL;
  struct entry *entry = add_launch(launch, true);
  if (!entry)
    return NULL;
  queue->device = device;
  queue->run = run;
  queue->bytes = queue->nanoseconds = 0;
  if (queue->count < most)
    return entry;
  struct queue *own = queue;
  queue = NULL;
  run(own->entries, own->count, 1, device);
  for (int i = 0; i < own->count - 1; i++)
    entry_free(own->entries[i]);
  own->count = 1;
  queue = own;
  return own->entries[0] = entry;
}

// For a launch that conflicts. Returns whether it no longer does.
PART(captures) static bool frees_by_captures(const struct launch *launch) {
  struct link link = {.views = launch->views, .view_count = (int)launch->nest->access_count};
  EACH_VIEW (view, &link)
    if (settings.check || conflicts(view->low, view->high, false))
      return false;
  EACH_VIEW (view, &link) {
    if (!view_has(view, STENCIL_WRITE) || !ranges_meet(&queue->reads, view->low, view->high))
      continue;
    int64_t bytes = capture_all(queue->entries, queue->count, &queue->reads, &queue->writes,
                                (struct range){view->low, view->high});
    queue->bytes += bytes;
    if (!bytes || !ranges_remove(&queue->reads, view->low, view->high))
      return false;
  }
  return true;
}

static const char fits[] = "its arrays fit the caches";

static const char *why_it_need_not_wait(struct launch *launch) {
  if (queue_is_on_gpu())
    return "this nest runs on the CPU, and others on a GPU";
  if (queue && queue->steps.site && launch->nest->leeway & STENCIL_APPROXIMATES)
    return "under 'approx' its bits depend on its tiles, which a clock may not choose";
  if (!launch->is_large && !launch->is_step &&
      (!launch_conflicts(launch) || frees_by_captures(launch)))
    return fits;
  if (!sharing_may_wait(launch))
    return "this nest uses a shared mapping";
  return keeps_handlers_waiting(launch) ? "this nest is too long for a signal handler to wait"
                                        : NULL;
}

// Returns why not, or null.
static const char *decide_to_wait(struct launch *launch) {
  const char *obstacle = launch->is_large || launch->is_step ? why_it_cannot_wait(launch) : fits;
  if (!queue && obstacle)
    return obstacle;
  signals_hold();
  view_narrow_all(launch);
  launch->is_large = may_be_large(launch) && is_large(launch);
  launch->is_large |= pipeline_wants(launch) || launch->must_wait;
  obstacle = why_it_cannot_wait(launch);
  return obstacle ? obstacle : why_it_need_not_wait(launch);
}

struct entry *queue_launch(struct launch *launch) {
  launch->is_large = may_be_large(launch) || pipeline_wants(launch) || launch->must_wait;
  if (queue) {
    signals_hold();
    make_room();
  }
  launch->is_step = (!queue || queue->steps.site) && steps_want(launch, queue);
  if (!(launch->untiled = decide_to_wait(launch)))
    return add_launch(launch, launch->is_large);
  if (!queue && launch->is_step)
    steps_refuse(launch);
  untiled_cause = (struct cause){.why = launch->untiled, launch->nest};
  queue_sync_launch(launch);
  return NULL;
}

PART(results) static bool queue_follow(const struct stencil_store *store, const int64_t *words) {
  int64_t low = words[0], high = low + store->sizes[0];
  signals_hold();
  return !queue->device && !ranges_meet(&queue->reads, low, high) &&
         !ranges_meet(&queue->writes, low, high) &&
         !ranges_meet(&queue->writes, words[1], words[1] + store->sizes[1]) &&
         sharing_may_defer(low, high) && results_follow(&queue->results, store, words);
}

bool queue_store(const struct stencil_store *store, const int64_t *words) {
  make_room();
  bool reads_result = false;
  for (int i = 1; queue && i <= store->load_count; i++)
    reads_result |= results_meet(&queue->results, words[i], words[i] + store->sizes[i]);
  if (reads_result && store->scales && queue_follow(store, words))
    return true;
  if (!reads_result)
    queue_overwrite(words[0], words[0] + store->sizes[0]);
  uint32_t captured = 0;
  for (int i = 1; i <= store->load_count; i++)
    captured |= (uint32_t)!conflicts(words[i], words[i] + store->sizes[i], false) << i;
  if (__builtin_popcount(captured) < store->load_count ||
      conflicts(words[0], words[0] + store->sizes[0], true)) {
    signals_hold();
    return add_host_entry(entry_of_store(store, words, captured), false);
  }
  spend_patience(1);
  return false;
}

bool queue_move(int64_t to, int64_t from, int64_t size) {
  make_room();
  if (abs64(to - from) >= size &&
      (conflicts(to, to + size, true) || conflicts(from, from + size, false))) {
    signals_hold();
    return add_host_entry(entry_of_move(to, from, size),
                          !tile_sizes_fit_cache(settings_hardware(), 2 * size));
  }
  queue_sync(to, to + size, true);
  queue_sync(from, from + size, false);
  return false;
}

bool queue_fill(int64_t to, int byte, int64_t size) {
  make_room();
  queue_overwrite(to, to + size);
  if (conflicts(to, to + size, true)) {
    signals_hold();
    return add_host_entry(entry_of_fill(to, byte, size),
                          !tile_sizes_fit_cache(settings_hardware(), size));
  }
  spend_patience(1);
  return false;
}

enum stencil_bound queue_bound(int64_t address, int64_t size, enum stencil_need need,
                               double *bound) {
  return queue && !ranges_meet(&queue->writes, address, address + size) &&
                 float_modes_equal(queue->modes, float_modes_now())
             ? results_bound(&queue->results, queue->entries, &queue->reads,
                             (struct range){address, address + size}, need, bound)
             : STENCIL_NO_BOUND;
}

void queue_overwrite(int64_t low, int64_t high) {
  if (queue)
    results_drop(&queue->results, low, high, &queue->reads);
}

void queue_discard(const struct ranges *ranges) {
  for (int64_t i = 0; queue && i < ranges->count; i++)
    ranges_add(&queue->dead, ranges->items[i].low, ranges->items[i].high);
}

void queue_release(const struct ranges *kept) {
  if (queue && (queue->results.count || settings.check || !ranges_hold_all(kept, &queue->writes) ||
                !ranges_hold_all(kept, &queue->reads) || (queue->overlaps && is_within_host())))
    drain_all();
}

int64_t queue_nanoseconds(void) {
  return queue ? queue->nanoseconds : 0;
}

bool queue_is_overdue(void) {
  return queue && queue->nanoseconds > PACE_QUEUE && signals_survey();
}

struct queue *queue_exchange(struct queue *other) {
  struct queue *own = queue;
  queue = other;
  return own;
}

struct queue **queue_of_thread(void) {
  return &queue;
}

void queue_drain_other(struct queue **other) {
  queue = *other;
  *other = NULL;
  if (queue && !stack_deepen(queue->stack_depth))
    settings_fail("out of memory");
  drain_all();
}
