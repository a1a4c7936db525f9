#include "rt/access/inspect.h"

#include "rt/abi/survey.h"
#include "rt/base/settings.h"
#include "rt/base/share.h"
#include "rt/base/signals.h"

#include <stdlib.h>
#include <string.h>

enum { RUN_LENGTH = 512, MAX_SEGMENTS = 128 };
enum { CALL_NANOSECONDS = 20, BOX_NANOSECONDS = 80 }; // and one for each value

// Walks a box in runs of points along the deepest loop of a probe.
struct scan {
  struct launch *launch;
  const struct box *box;
  int probe, line;
  uint32_t mask;
  int64_t *counters; // of values[0]
  int64_t count;
  int64_t values[RUN_LENGTH];
};

void inspect_prepare(struct launch *launch, int probe) {
  if (launch->prepared[probe])
    return;
  launch->prepared[probe] = true;
  if (launch->before_probe)
    launch->before_probe(launch, probe);
}

static void scan_start(struct scan *scan, struct launch *launch, int probe, const struct box *box) {
  inspect_prepare(launch, probe);
  scan->launch = launch;
  scan->box = box;
  scan->probe = probe;
  scan->mask = launch->nest->probes[probe].mask;
  scan->line = scan->mask ? mask_deepest(scan->mask) : STENCIL_NONE;
  scan->counters = launch->inspection.counters;
  scan->count = 0;
  box_first_point(box, scan->counters);
}

static bool scan_next(struct scan *scan) {
  if (scan->line == STENCIL_NONE) {
    if (scan->count++)
      return false;
  } else {
    const struct span *span = &scan->box->spans[scan->line];
    int64_t *counter = &scan->counters[scan->line];
    *counter += scan->count;
    if (*counter > span->last) {
      *counter = span->first;
      if (!box_next_point(scan->box, scan->mask & ~(1u << scan->line), scan->counters))
        return false;
    }
    scan->count = min64(RUN_LENGTH, span->last - *counter + 1);
  }
  scan->launch->listed += scan->count;
  scan->launch->nest->inspect(&scan->launch->inspection, scan->probe, scan->count, scan->values);
  return true;
}

static bool can_afford_scan(struct launch *launch, int probe, const struct box *box) {
  uint32_t mask = launch->nest->probes[probe].mask;
  int64_t calls = box_size(box, mask ? mask & ~(1u << mask_deepest(mask)) : 0);
  return launch_spend(launch, CALL_NANOSECONDS * min64(calls, INT32_MAX) +
                                  min64(box_size(box, mask), INT64_MAX >> 24));
}

// Wraps, as addresses do.
static uint64_t weighted_sum(uint32_t mask, const int64_t *weights, const int64_t *counters) {
  uint64_t sum = 0;
  for (int depth = 0; mask >> depth; depth++)
    if (mask_has(mask, depth))
      sum += (uint64_t)weights[depth] * (uint64_t)counters[depth];
  return sum;
}

bool inspect_guess_plane(struct launch *launch, int probe, const struct box *box,
                         struct summary *summary) {
  struct scan scan;
  scan_start(&scan, launch, probe, box);
  int64_t corner, neighbour;
  launch->nest->inspect(&launch->inspection, probe, 1, &corner);
  if (corner == STENCIL_ABSENT)
    return false;
  for (int depth = 0; depth < box->depth; depth++) {
    if (!mask_has(scan.mask, depth) || box->spans[depth].first == box->spans[depth].last)
      continue;
    scan.counters[depth]++;
    launch->nest->inspect(&launch->inspection, probe, 1, &neighbour);
    scan.counters[depth]--;
    if (neighbour == STENCIL_ABSENT)
      return false;
    summary->slopes[depth] = (int64_t)((uint64_t)neighbour - (uint64_t)corner);
  }
  uint64_t origin = (uint64_t)corner - weighted_sum(scan.mask, summary->slopes, scan.counters);
  summary->origin = (int64_t)origin;
  for (int depth = 0; depth < box->depth; depth++)
    scan.counters[depth] = box->spans[depth].last;
  launch->nest->inspect(&launch->inspection, probe, 1, &corner);
  return (uint64_t)corner == origin + weighted_sum(scan.mask, summary->slopes, scan.counters);
}

static bool fit_plane(struct launch *launch, int probe, const struct box *box,
                      struct summary *summary) {
  if (!inspect_guess_plane(launch, probe, box, summary))
    return false;
  struct scan scan;
  scan_start(&scan, launch, probe, box);
  uint64_t origin = (uint64_t)summary->origin;
  uint64_t slope = scan.mask ? (uint64_t)summary->slopes[scan.line] : 0;
  while (scan_next(&scan)) {
    uint64_t expected = origin + weighted_sum(scan.mask, summary->slopes, scan.counters);
    uint64_t difference = 0;
    for (int64_t i = 0; i < scan.count; i++, expected += slope)
      difference |= (uint64_t)scan.values[i] ^ expected;
    if (difference)
      return false;
  }
  return true;
}

struct summary inspect_summary(struct launch *launch, int probe, const struct box *box) {
  if (!can_afford_scan(launch, probe, box))
    return (struct summary){.known = true, .low = -INT64_MAX, .high = INT64_MAX};
  struct summary summary = {.known = true, .low = INT64_MAX, .high = INT64_MIN};
  summary.affine = fit_plane(launch, probe, box, &summary);
  if (summary.affine)
    return summary;
  struct scan scan;
  int64_t below = INT64_MAX, high = INT64_MIN; // one less than an absent value is the greatest
  for (scan_start(&scan, launch, probe, box); scan_next(&scan);)
    for (int64_t i = 0; i < scan.count; i++) {
      below = min64(below, (int64_t)((uint64_t)scan.values[i] - 1));
      high = max64(high, scan.values[i]);
    }
  summary.low = below + (below < INT64_MAX);
  summary.high = high;
  summary.empty = summary.high == STENCIL_ABSENT;
  return summary;
}

// Unless the inspector answers, the values may be anything.
__attribute__((noinline)) static struct stencil_survey
ask(struct launch *launch, int probe, const struct box *box, enum stencil_question question) {
  struct stencil_survey survey = {.level = settings.cpu_level, .low = INT64_MIN, .high = INT64_MAX};
  inspect_prepare(launch, probe);
  for (int depth = 0; depth < box->depth; depth++) {
    launch->inspection.counters[depth] = box->spans[depth].first;
    survey.last[depth] = box->spans[depth].last;
  }
  launch->nest->inspect(&launch->inspection, probe, question, (int64_t *)&survey);
  return survey;
}

static struct summary summary_between(int64_t low, int64_t high) {
  bool empty = high == STENCIL_ABSENT;
  return (struct summary){.known = empty || (low != INT64_MIN && low <= high),
                          .empty = empty,
                          .low = low,
                          .high = high};
}

struct summary inspect_bounds(struct launch *launch, int probe, const struct box *box) {
  struct stencil_survey survey = ask(launch, probe, box, STENCIL_ASK_BOUNDS);
  return summary_between(survey.low, survey.high);
}

// The outermost loop of the probe that has several points in the box. There must be one.
static struct span *span_to_cut(const struct launch *launch, int probe, struct box *box) {
  int depth = 0;
  while (!mask_has(launch->nest->probes[probe].mask, depth) ||
         box->spans[depth].first == box->spans[depth].last)
    depth++;
  return &box->spans[depth];
}

enum { MOST_SLABS = 64, SLAB_BYTES = 1 << 17, LINE_BYTES = 64 };

struct slabs {
  const struct launch *launch;
  const struct box *box;
  int probe;
  int64_t count, lows[MOST_SLABS], highs[MOST_SLABS];
};

static void scan_slab(void *context, int thread, int64_t slab) {
  (void)thread;
  struct slabs *slabs = context;
  struct launch own = *slabs->launch; // for its counters and its cache of pages
  struct box box = *slabs->box;
  if (slabs->count > 1) {
    struct span *span = span_to_cut(&own, slabs->probe, &box);
    int64_t length = span->last - span->first + 1;
    span->last = span->first + length * (slab + 1) / slabs->count - 1;
    span->first += length * slab / slabs->count;
  }
  struct stencil_survey survey = ask(&own, slabs->probe, &box, STENCIL_ASK_EXTREMES);
  slabs->lows[slab] = survey.high == STENCIL_ABSENT ? INT64_MAX : survey.low;
  slabs->highs[slab] = survey.high;
}

struct summary inspect_extremes(struct launch *launch, int probe, const struct box *box) {
  // One point tells whether there will be an answer.
  struct box corner = *box;
  for (int depth = 0; depth < box->depth; depth++)
    corner.spans[depth].last = corner.spans[depth].first;
  if (ask(launch, probe, &corner, STENCIL_ASK_EXTREMES).low == INT64_MIN)
    return (struct summary){0};
  const struct stencil_nest *nest = launch->nest;
  const struct stencil_probe *entry = &nest->probes[probe];
  int64_t bytes = sizeof(int32_t); // that each value brings into the cache
  for (int i = 0; i < entry->source_count; i++) {
    const struct stencil_access *source = &nest->accesses[nest->sources[entry->first_source + i]];
    if (nest->loops[source->loop].depth >= mask_deepest(entry->mask))
      bytes = max64(bytes, launch->words[source->strides[mask_deepest(entry->mask)]]);
  }
  int64_t count = box_size(box, entry->mask) / (SLAB_BYTES / min64(bytes, LINE_BYTES));
  count = min64(count, MOST_SLABS);
  struct slabs slabs = {launch, box, probe, .count = settings.threads > 1 && count ? count : 1};
  share_out((int)max64(1, min64(settings.threads, slabs.count)), slabs.count, false, scan_slab,
            &slabs);
  for (int64_t slab = 1; slab < slabs.count; slab++) {
    slabs.lows[0] = min64(slabs.lows[0], slabs.lows[slab]);
    slabs.highs[0] = max64(slabs.highs[0], slabs.highs[slab]);
  }
  return summary_between(slabs.lows[0], slabs.highs[0]);
}

bool inspect_is_injective(struct launch *launch, int probe, const struct box *box,
                          const struct summary *summary) {
  enum { BITS = 64 };
  uint64_t words = ((uint64_t)summary->high - (uint64_t)summary->low) / BITS + 1;
  if (words > (uint64_t)box_size(box, launch->nest->probes[probe].mask))
    return false;
  signals_hold();
  uint64_t *seen = calloc(words, sizeof *seen);
  bool injective = seen != NULL;
  struct scan scan;
  for (scan_start(&scan, launch, probe, box); injective && scan_next(&scan);)
    for (int64_t i = 0; injective && i < scan.count; i++) {
      if (scan.values[i] == STENCIL_ABSENT)
        continue;
      uint64_t at = (uint64_t)scan.values[i] - (uint64_t)summary->low, bit = 1ull << at % BITS;
      injective = at / BITS < words && !(seen[at / BITS] & bit);
      if (injective)
        seen[at / BITS] |= bit;
    }
  free(seen);
  return injective;
}

// Widens a progression, whose step is zero while it has one member, to hold `counter`.
__attribute__((noinline)) static void span_include(struct span *span, int64_t counter) {
  if (span->first > span->last) {
    *span = (struct span){counter, counter, 0};
    return;
  }
  if (span->step != 1 && counter != span->last + span->step)
    span->step = gcd64(abs64(counter - span->last), span->step);
  span->first = min64(span->first, counter);
  span->last = max64(span->last, counter);
}

// Where a probe has been found present, and the range there of the sum of stride * counter.
struct finding {
  uint32_t mask;
  const int64_t *strides;
  struct span spans[STENCIL_MAX_DEPTH];
  int64_t low, high;
};

// Of each span, the first, the last and any that are `step` beyond the first.
__attribute__((noinline)) static void include_box(struct finding *found, const struct box *box) {
  uint64_t low = 0, high = 0;
  for (int depth = 0; depth < box->depth; depth++) {
    if (!mask_has(found->mask, depth))
      continue;
    struct span span = box->spans[depth];
    for (int i = 0; i < 3; i++)
      span_include(&found->spans[depth],
                   i == 2 ? span.last : min64(span.first + i * span.step, span.last));
    int64_t stride = found->strides[depth];
    low += (uint64_t)stride * (uint64_t)(stride < 0 ? span.last : span.first);
    high += (uint64_t)stride * (uint64_t)(stride < 0 ? span.first : span.last);
  }
  found->low = min64(found->low, min64((int64_t)low, (int64_t)high));
  found->high = max64(found->high, max64((int64_t)low, (int64_t)high));
}

// As `search`, point by point.
__attribute__((noinline)) static bool search_points(struct launch *launch, int probe,
                                                    const struct box *box, struct finding *found) {
  struct scan scan;
  for (scan_start(&scan, launch, probe, box); scan_next(&scan);) {
    struct span present = {0, -1, 0};
    for (int64_t i = 0; i < scan.count; i++)
      if (scan.values[i] == STENCIL_ABSENT)
        continue;
      else if (present.step && i == present.last + present.step)
        present.last = i;
      else
        span_include(&present, i);
    if (present.first > present.last)
      continue;
    if (!found)
      return true;
    struct box run = {.depth = box->depth};
    for (int depth = 0; depth < box->depth; depth++) {
      struct span *span = &run.spans[depth];
      *span = depth == scan.line ? present : (struct span){0};
      span->first += scan.counters[depth];
      span->last += scan.counters[depth];
    }
    include_box(found, &run);
  }
  return false;
}

// Adds the points where the probe is present to `found`; or if that is null, returns whether there
// is one. The box is halved until bounds decide its parts, so a test of the counters costs the
// logarithm of its size.
static bool search(struct launch *launch, int probe, struct box box, struct finding *found) {
  enum { FEW_POINTS = 64 };
  struct stencil_survey survey = ask(launch, probe, &box, STENCIL_ASK_BOUNDS);
  if (survey.high == STENCIL_ABSENT)
    return false;
  bool is_few = box_size(&box, launch->nest->probes[probe].mask) <= FEW_POINTS;
  if (!survey.is_everywhere && !is_few && !survey.narrows && !found) {
    struct summary all = inspect_extremes(launch, probe, &box);
    if (all.known)
      return !all.empty;
  }
  bool lists = is_few || !survey.narrows;
  if (survey.is_everywhere || !launch_spend(launch, BOX_NANOSECONDS) ||
      (lists && !can_afford_scan(launch, probe, &box))) {
    for (int depth = 0; depth < box.depth; depth++)
      box.spans[depth].step = 1;
    if (found)
      include_box(found, &box);
    return !found;
  }
  if (lists)
    return search_points(launch, probe, &box, found);
  struct span *span = span_to_cut(launch, probe, &box), whole = *span;
  span->last = whole.first + (whole.last - whole.first) / 2;
  if (search(launch, probe, box, found))
    return true;
  *span = (struct span){span->last + 1, whole.last, 1};
  return search(launch, probe, box, found);
}

bool inspect_is_ever_present(struct launch *launch, int probe, const struct box *box) {
  return search(launch, probe, *box, NULL);
}

void inspect_guard(struct launch *launch, int probe, struct box *box, const int64_t *strides,
                   int64_t *low, int64_t *high) {
  struct finding found = {launch->nest->probes[probe].mask, strides, .low = INT64_MAX,
                          .high = INT64_MIN};
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    found.spans[depth].last = -1;
  search(launch, probe, *box, &found);
  *low = found.low;
  *high = found.high;
  if (*low > *high) {
    box->spans[0].last = box->spans[0].first - 1;
    return;
  }
  for (int depth = 0; depth < box->depth; depth++)
    if (mask_has(found.mask, depth)) {
      box->spans[depth] = found.spans[depth];
      box->spans[depth].step = max64(found.spans[depth].step, 1);
    }
}

void inspect_record(struct launch *launch, int probe, const struct box *box, int64_t *values) {
  struct scan scan;
  for (scan_start(&scan, launch, probe, box); scan_next(&scan); values += scan.count)
    memcpy(values, scan.values, (size_t)scan.count * sizeof *values);
}

// Returns false if there is no room. Segments from `open` on may grow.
static bool extend_course(struct course *course, int open, int64_t counter, int64_t value) {
  struct segment *last = course->count > open ? &course->segments[course->count - 1] : NULL;
  if (last && last->last == counter - 1 && last->first == last->last)
    last->slope = value - last->value;
  if (last && last->last == counter - 1 &&
      value == last->value + last->slope * (counter - last->first)) {
    last->last = counter;
    return true;
  }
  if (course->count == MAX_SEGMENTS)
    return false;
  struct segment *next = &course->segments[course->count++];
  *next = (struct segment){counter, counter, value, 0};
  // Any two values lie on a line, but the first may be from the far end of the array.
  if (last && last->last == counter - 1 && last->first == counter - 2) {
    int64_t previous = last->value + last->slope;
    *next = (struct segment){counter - 1, counter, previous, value - previous};
    *last = (struct segment){last->first, last->first, last->value, 0};
  }
  return true;
}

static size_t course_bytes(int segments) {
  return sizeof(struct course) + (size_t)segments * sizeof(struct segment);
}

struct course *inspect_copy_course(const struct course *course) {
  struct course *copy = course ? malloc(course_bytes(course->count)) : NULL;
  return copy ? memcpy(copy, course, course_bytes(course->count)) : NULL;
}

struct course *inspect_course(struct launch *launch, int probe, const struct box *box, int depth) {
  struct course *course = malloc(course_bytes(MAX_SEGMENTS));
  if (!course)
    return NULL;
  *course = (struct course){.depth = depth};
  uint32_t others = launch->nest->probes[probe].mask & ~(1u << depth);
  int64_t counters[STENCIL_MAX_DEPTH];
  bool fits = true;
  box_first_point(box, counters);
  do {
    struct box line = *box;
    for (int other = 0; other < box->depth; other++)
      if (other != depth)
        line.spans[other].first = line.spans[other].last = counters[other];
    int open = course->count;
    struct scan scan;
    for (scan_start(&scan, launch, probe, &line); fits && scan_next(&scan);)
      for (int64_t i = 0; fits && i < scan.count; i++)
        fits = scan.values[i] == STENCIL_ABSENT ||
               extend_course(course, open, scan.counters[depth] + i, scan.values[i]);
  } while (fits && box_next_point(box, others, counters));

  for (int64_t i = 0, longest = 0; i < course->count; i++) {
    const struct segment *segment = &course->segments[i];
    course->step = gcd64(gcd64(abs64(segment->slope), course->step),
                         abs64(segment->value - course->segments[0].value));
    if (segment->last - segment->first > longest) {
      longest = segment->last - segment->first;
      course->longest = (int)i;
      course->slope = segment->slope;
    }
  }
  struct course *copy = fits && course->count ? inspect_copy_course(course) : NULL;
  free(course);
  return copy;
}
