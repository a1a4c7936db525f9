#include "rt/access/view.h"

#include "rt/access/inspect.h"
#include "rt/base/settings.h"
#include "rt/base/threads.h"

#include <stdatomic.h>
#include <string.h>

// Every address, and every stride times a count, stays below this, so that their sums fit 64 bits.
#define LARGEST ((int64_t)1 << 57)
// A greater count has most likely wrapped around where the loop is skipped.
#define LONGEST_GUARDED ((int64_t)1 << 28)

enum { FEW_VALUES = 1 << 12, WORK_PER_VALUE = 256 };

struct box view_whole_box(const struct launch *launch, int loop) {
  const struct stencil_loop *loops = launch->nest->loops;
  struct box box;
  memset(&box, 0, sizeof box);
  box.depth = loop == STENCIL_NONE ? 0 : loops[loop].depth + 1;
  for (; loop != STENCIL_NONE; loop = loops[loop].parent)
    box.spans[loops[loop].depth] = (struct span){0, launch->counts[loop] - 1, 1};
  return box;
}

static bool is_vague(const struct summary *bounds) {
  return bounds->low <= INT32_MIN / 2 || bounds->high >= INT32_MAX / 2;
}

// Vague bounds would hide the neighbours of an array from the scheduler, and a plane is worth more
// to it than any bounds. So where it is quick, look closer.
static bool takes_bounds(struct launch *launch, int probe, const struct box *whole,
                         struct summary bounds) {
  const struct stencil_probe *entry = &launch->nest->probes[probe];
  bool is_quick = view_is_quick(entry, whole, launch->work);
  if (!entry->source_count)
    return !is_quick && !inspect_guess_plane(launch, probe, whole, &bounds);
  return !is_quick || !is_vague(&bounds);
}

static void scan_with_kin(struct launch *launch, int probe, const struct box *whole) {
  const struct stencil_probe *probes = launch->nest->probes;
  int eldest = probe + probes[probe].to_eldest;
  for (int kin = 0; kin < launch->nest->probe_count; kin++)
    if (kin + probes[kin].to_eldest == eldest)
      inspect_prepare(launch, kin);
  struct summary all = inspect_extremes(launch, eldest, whole);
  all.is_loose = !all.known;
  launch->summaries[probe] = all;
  for (int kin = 0; all.known && kin < launch->nest->probe_count; kin++)
    if (kin + probes[kin].to_eldest == eldest)
      launch->summaries[kin] = all;
}

bool view_summarise_quickly(struct launch *launch, int probe, const struct box *whole) {
  struct summary *summary = &launch->summaries[probe];
  if (summary->known)
    return true;
  if (!summary->is_loose && !settings.check) {
    *summary = inspect_bounds(launch, probe, whole);
    summary->known = summary->known && takes_bounds(launch, probe, whole, *summary);
    summary->is_loose = true;
  }
  // A table that is small beside the work is listed if it may be a plane, or is short: then its
  // setup can be kept.
  const struct stencil_probe *entry = &launch->nest->probes[probe];
  int64_t size = box_size(whole, entry->mask);
  if (!summary->known && entry->source_count &&
      (size > launch->work / WORK_PER_VALUE ||
       (size > FEW_VALUES && !inspect_guess_plane(launch, probe, whole, &(struct summary){0}))))
    scan_with_kin(launch, probe, whole);
  return summary->known;
}

const struct summary *view_summary(struct launch *launch, int probe, const struct box *whole) {
  if (!view_summarise_quickly(launch, probe, whole))
    launch->summaries[probe] = inspect_summary(launch, probe, whole);
  return &launch->summaries[probe];
}

bool view_forget_bounds(struct launch *launch, bool only_vague) {
  bool any = false;
  for (struct summary *summary = launch->summaries;
       summary < launch->summaries + launch->nest->probe_count; summary++) {
    if (summary->known && summary->is_loose && (!only_vague || is_vague(summary)))
      any = true, summary->known = false;
  }
  return any;
}

// Over any box within the loop's.
static struct summary exact_summary(struct launch *launch, int probe, int loop,
                                    const struct box *box) {
  struct box whole = view_whole_box(launch, loop);
  uint32_t mask = launch->nest->probes[probe].mask;
  if (box_size(box, mask) != box_size(&whole, mask) || box_size(box, mask) == INT64_MAX)
    return inspect_summary(launch, probe, box);
  struct summary *summary = &launch->summaries[probe];
  summary->known &= !summary->is_loose;
  summary->is_loose = !summary->known;
  return *view_summary(launch, probe, &whole);
}

struct survey {
  const struct launch *launch;
  const int *loops; // for each probe, a loop that it is wanted in, or none
  atomic_int next;
};

static void summarise_some(void *context, int thread) {
  (void)thread;
  struct survey *survey = context;
  struct launch own = *survey->launch; // for its counters and its cache of pages
  own.allowance = 0;
  for (int probe; (probe = atomic_fetch_add(&survey->next, 1)) < own.nest->probe_count;)
    if (survey->loops[probe] != STENCIL_NONE) {
      struct box box = view_whole_box(&own, survey->loops[probe]);
      own.summaries[probe] = inspect_summary(&own, probe, &box);
    }
}

void view_summarise_terms(struct launch *launch) {
  enum { THREAD_VALUES = 1 << 13 };
  const struct stencil_nest *nest = launch->nest;
  int loops[nest->probe_count + 1];
  int64_t values = 0, probes = 0;
  for (int probe = 0; probe < nest->probe_count; probe++)
    loops[probe] = STENCIL_NONE;
  for (const struct stencil_access *access = nest->accesses;
       access < nest->accesses + nest->access_count; access++)
    for (const struct stencil_term *term = access->terms; term < access->terms + access->term_count;
         term++) {
      struct box box = view_whole_box(launch, access->loop);
      if (term->ranged || loops[term->probe] != STENCIL_NONE || box_is_empty(&box) ||
          view_summarise_quickly(launch, term->probe, &box))
        continue;
      loops[term->probe] = access->loop;
      inspect_prepare(launch, term->probe); // which no worker can do
      values += min64(box_size(&box, nest->probes[term->probe].mask), INT32_MAX);
      probes++;
    }
  int64_t threads = min64(min64(settings.threads, probes), values / THREAD_VALUES);
  if (threads < 2 || !launch_spend(launch, values / threads))
    return;
  threads_run((int)threads, summarise_some, &(struct survey){.launch = launch, .loops = loops});
  launch->listed += values;
}

// The largest of the counts that a probe gave; they are unsigned, so INT64_MAX stands for many.
PART(inspection)
static int64_t largest_count(const struct summary *summary, const struct box *box) {
  if (summary->empty)
    return 0;
  if (!summary->affine)
    return summary->low < 0 ? INT64_MAX : summary->high;
  __int128 low = summary->origin, high = summary->origin;
  for (int depth = 0; depth < box->depth; depth++) {
    __int128 a = (__int128)summary->slopes[depth] * box->spans[depth].first;
    __int128 b = (__int128)summary->slopes[depth] * box->spans[depth].last;
    low += a < b ? a : b;
    high += a < b ? b : a;
  }
  return low < 0 || high > LARGEST ? INT64_MAX : (int64_t)high;
}

// As the site does, this takes a count that varies for half the outermost, or half its own longest.
PART(inspection) static int64_t count_work(const struct launch *launch, int index) {
  const struct stencil_loop *loops = launch->nest->loops;
  int64_t iteration = loops[index].cost;
  for (int child = index + 1; child < launch->nest->loop_count; child++)
    iteration += loops[child].parent == index ? min64(count_work(launch, child), INT32_MAX) : 0;
  int64_t count =
      loops[index].probe != STENCIL_NONE
          ? min64(launch->counts[index], max64(launch->counts[0], launch->counts[index]) / 2 + 1)
      : loops[index].count != STENCIL_NONE ? launch->counts[index]
                                           : STENCIL_GUESSED_COUNT;
  return min64(count, INT32_MAX) * min64(iteration, INT32_MAX);
}

bool view_count_loops(struct launch *launch) {
  for (int index = 0; index < launch->nest->loop_count; index++)
    launch->counts[index] = 1; // for the view of a load that gives its own loop's count
  bool varies = false;
  for (int index = 0; index < launch->nest->loop_count; index++) {
    const struct stencil_loop *loop = &launch->nest->loops[index];
    int64_t count = 1; // no address depends on the counter of a loop without a count
    if (loop->count != STENCIL_NONE)
      count = launch->words[loop->count];
    if (loop->probe != STENCIL_NONE) {
      struct box box = view_whole_box(launch, loop->parent);
      count = box_is_empty(&box) ? 0 : largest_count(view_summary(launch, loop->probe, &box), &box);
    }
    if (count < 0 || count > (loop->guarded ? LONGEST_GUARDED : LARGEST))
      return launch_refuse(launch, "a loop's count is too large to check");
    launch->counts[index] = count;
    varies |= loop->probe != STENCIL_NONE;
  }
  if (varies)
    launch->work = count_work(launch, 0);
  return true;
}

// Within part of the outer loops, an inner one may be shorter than at its longest.
PART(inspection) static void shorten_loops(struct launch *launch, int index, struct box *box) {
  if (index == STENCIL_NONE)
    return;
  const struct stencil_loop *loop = &launch->nest->loops[index];
  shorten_loops(launch, loop->parent, box);
  if (loop->probe == STENCIL_NONE || box_is_empty(box))
    return;
  struct summary summary = exact_summary(launch, loop->probe, loop->parent, box);
  struct span *span = &box->spans[loop->depth];
  span->last = min64(span->last, largest_count(&summary, box) - 1);
}

static int64_t add_product(int64_t sum, int64_t a, int64_t b) {
  return (int64_t)((uint64_t)sum + (uint64_t)a * (uint64_t)b);
}

static bool stays_small(int64_t a, int64_t b) {
  int64_t product;
  return !__builtin_mul_overflow(a, b, &product) && product > -LARGEST && product < LARGEST;
}

static void add_spread(struct view *view, int probe, int64_t factor, int64_t low, int64_t high) {
  int64_t width;
  view->base = add_product(view->base, factor, low);
  if (__builtin_sub_overflow(high, low, &width) || width >= LARGEST || !stays_small(factor, width))
    view->wild = true;
  else
    view->spreads[view->spread_count++] =
        (struct spread){factor, width + 1, STENCIL_NONE, probe, low, NULL};
  view->exact = false;
}

bool view_is_quick(const struct stencil_probe *probe, const struct box *box, int64_t work) {
  return box_size(box, probe->mask) <= max64(FEW_VALUES, work / WORK_PER_VALUE);
}

static bool runs_probe(const struct launch *launch, int probe, const struct box *box,
                       enum precision precision) {
  return precision == VIEW_TIGHT ||
         (precision == VIEW_QUICK && !launch->nest->probes[probe].source_count &&
          view_is_quick(&launch->nest->probes[probe], box, launch->work));
}

// Returns whether it left the strides as they were.
PART(inspection)
static bool add_inspected_term(struct view *view, struct launch *launch,
                               const struct stencil_term *term, enum precision precision) {
  int64_t factor = launch->words[term->factor];
  struct box all;
  const struct box *whole = precision == VIEW_TIGHT ? &view->box : &all;
  if (whole == &all)
    all = view_whole_box(launch, view->access->loop);
  if (term->probe == STENCIL_NONE ||
      (term->ranged && !runs_probe(launch, term->probe, whole, precision))) {
    struct summary bounds = {0};
    if (term->bounded_by)
      bounds = inspect_bounds(launch, term->bounded_by - 1, whole);
    view->empty = bounds.empty;
    add_spread(view, STENCIL_NONE, factor, bounds.known ? bounds.low : term->low,
               bounds.known ? bounds.high : term->high);
    return true;
  }
  struct summary summary = precision != VIEW_TIGHT
                               ? *view_summary(launch, term->probe, whole)
                               : exact_summary(launch, term->probe, view->access->loop, &view->box);
  if (summary.empty) {
    view->empty = true;
  } else if (summary.affine) {
    view->base = add_product(view->base, factor, summary.origin);
    for (int depth = 0; depth < view->box.depth; depth++)
      view->strides[depth] = add_product(view->strides[depth], factor, summary.slopes[depth]);
  } else {
    add_spread(view, term->probe, factor, summary.low, summary.high);
    uint32_t mask = launch->nest->probes[term->probe].mask;
    if (precision == VIEW_TIGHT && !view->wild && view_has(view, STENCIL_WRITE) &&
        __builtin_popcount(mask) == 1 &&
        inspect_is_injective(launch, term->probe, &view->box, &summary))
      view->spreads[view->spread_count - 1].stands_for = mask_deepest(mask);
  }
  return !summary.affine;
}

static bool add_term(struct view *view, struct launch *launch, const struct stencil_term *term,
                     enum precision precision) {
  if (term->probe != STENCIL_NONE || term->bounded_by)
    return add_inspected_term(view, launch, term, precision);
  add_spread(view, STENCIL_NONE, launch->words[term->factor], term->low, term->high);
  return true;
}

static void widen_hull(struct view *view, int64_t stride, int64_t first, int64_t last) {
  view->low += min64(stride * first, stride * last);
  view->high += max64(stride * first, stride * last);
}

// `guarded` has the loops whose part of the hull is known to be from `low` to `high`.
static void find_hull(struct view *view, uint32_t guarded, int64_t low, int64_t high) {
  view->wild |= !stays_small(view->base, 1);
  for (int depth = 0; depth < view->box.depth; depth++)
    view->wild |= !stays_small(view->strides[depth], view->box.spans[depth].last + 1);
  if (view->wild) {
    view->exact = false;
    view->low = -LARGEST * STENCIL_MAX_DEPTH;
    view->high = LARGEST * STENCIL_MAX_DEPTH;
    return;
  }
  view->low = view->base + low;
  view->high = view->base + high + (view_is_memory(view) ? view->access->size : 1);
  for (int depth = 0; depth < view->box.depth; depth++)
    if (!mask_has(guarded, depth))
      widen_hull(view, view->strides[depth], view->box.spans[depth].first,
                 view->box.spans[depth].last);
  for (int i = 0; i < view->spread_count; i++)
    widen_hull(view, view->spreads[i].stride, 0, view->spreads[i].count - 1);
}

PART(inspection) static void clip_hull(struct view *view, struct launch *launch) {
  struct summary bounds = inspect_bounds(launch, view->access->bounded_by - 1, &view->box);
  if (!bounds.known || bounds.empty)
    return;
  view->low = max64(view->low, bounds.low);
  view->high = min64(view->high - view->access->size, bounds.high) + view->access->size;
  view->empty = view->low >= view->high;
}

void view_build(struct view *view, struct launch *launch, const struct stencil_access *access,
                const struct box *box, enum precision precision) {
  memset(view, 0, sizeof *view);
  view->access = access;
  memmove(&view->box, box, sizeof *box);
  view->exact = view_has(view, STENCIL_ALWAYS);
  view->base = add_product(launch->words[access->base], access->offset, 1);
  for (int depth = 0; depth < box->depth; depth++)
    view->strides[depth] = launch->words[access->strides[depth]];

  uint32_t guarded = 0;
  int64_t guarded_low = 0, guarded_high = 0;
  if (precision == VIEW_TIGHT)
    shorten_loops(launch, access->loop, &view->box);
  for (int i = 0; i < access->guard_count && !box_is_empty(&view->box); i++) {
    int64_t low, high;
    if (!runs_probe(launch, access->guards[i], &view->box, precision))
      continue;
    inspect_guard(launch, access->guards[i], &view->box, view->strides, &low, &high);
    guarded |= launch->nest->probes[access->guards[i]].mask;
    guarded_low = add_product(guarded_low, low, 1);
    guarded_high = add_product(guarded_high, high, 1);
  }
  view->empty = box_is_empty(&view->box);
  for (int i = 0; i < access->term_count && !view->empty; i++)
    if (!add_term(view, launch, &access->terms[i], precision))
      guarded = guarded_low = guarded_high = 0;
  if (!view->empty)
    find_hull(view, guarded, guarded_low, guarded_high);
  if (!view->empty && access->bounded_by)
    clip_hull(view, launch);
}

void view_narrow_all(struct launch *launch) {
  launch->is_tight = false;
  for (int i = 0; launch->nest->probe_count && i < launch->nest->access_count; i++) {
    const struct stencil_access *access = &launch->nest->accesses[i];
    if (!view_is_kernels(&launch->views[i]) || !(access->guard_count || access->term_count))
      continue;
    struct box box = view_whole_box(launch, access->loop);
    view_build(&launch->views[i], launch, access, &box, VIEW_QUICK);
  }
}

int64_t view_widest_gap(const struct view *view) {
  int64_t widest = 0, reach = view->access->size;
  for (uint32_t left = (1u << view->box.depth) - 1; left;) {
    int finest = mask_deepest(left);
    for (int depth = 0; depth < view->box.depth; depth++)
      if (mask_has(left, depth) && abs64(view->strides[depth]) < abs64(view->strides[finest]))
        finest = depth;
    left &= ~(1u << finest);
    int64_t stride = abs64(view->strides[finest]);
    int64_t steps = view->box.spans[finest].last - view->box.spans[finest].first;
    if (steps)
      widest = max64(widest, stride - reach);
    reach += stride * steps;
  }
  return widest;
}
