#include "rt/access/inspect.h"

#include "rt/base/signals.h"

#include <stdlib.h>
#include <string.h>

enum { RUN_LENGTH = 512, MAX_SEGMENTS = 128 };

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

bool inspect_is_linked(void) {
  return true;
}

void inspect_prepare(struct launch *launch, int probe) {
  if (!launch->before_probe || launch->prepared[probe])
    return;
  launch->prepared[probe] = true;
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
  scan->launch->nest->inspect(&scan->launch->inspection, scan->probe, scan->count, scan->values);
  return true;
}

// Wraps, as addresses do.
static uint64_t weighted_sum(uint32_t mask, const int64_t *weights, const int64_t *counters) {
  uint64_t sum = 0;
  for (int depth = 0; mask >> depth; depth++)
    if (mask_has(mask, depth))
      sum += (uint64_t)weights[depth] * (uint64_t)counters[depth];
  return sum;
}

// Fits a plane through the first point and its neighbours, and tests all points against it.
static bool fit_plane(struct launch *launch, int probe, const struct box *box,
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
  struct summary summary = {.known = true, .low = INT64_MAX, .high = INT64_MIN};
  summary.affine = fit_plane(launch, probe, box, &summary);
  if (summary.affine)
    return summary;
  struct scan scan;
  for (scan_start(&scan, launch, probe, box); scan_next(&scan);)
    for (int64_t i = 0; i < scan.count; i++) {
      int64_t value = scan.values[i];
      summary.low = min64(summary.low, value == STENCIL_ABSENT ? INT64_MAX : value);
      summary.high = max64(summary.high, value);
    }
  summary.empty = summary.high == STENCIL_ABSENT;
  return summary;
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

bool inspect_is_ever_present(struct launch *launch, int probe, const struct box *box) {
  struct scan scan;
  for (scan_start(&scan, launch, probe, box); scan_next(&scan);) {
    int64_t present = 0;
    for (int64_t i = 0; i < scan.count; i++)
      present |= scan.values[i] ^ STENCIL_ABSENT;
    if (present)
      return true;
  }
  return false;
}

// Widens a progression, whose step is zero while it has one member, to hold `counter`.
static void span_include(struct span *span, int64_t counter) {
  if (span->first > span->last) {
    *span = (struct span){counter, counter, 0};
    return;
  }
  if (span->step != 1 && counter != span->last + span->step)
    span->step = gcd64(abs64(counter - span->last), span->step);
  span->first = min64(span->first, counter);
  span->last = max64(span->last, counter);
}

void inspect_guard(struct launch *launch, int probe, struct box *box, const int64_t *strides,
                   int64_t *low, int64_t *high) {
  struct span found[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    found[depth] = (struct span){0, -1, 0};
  *low = INT64_MAX;
  *high = INT64_MIN;

  struct scan scan;
  for (scan_start(&scan, launch, probe, box); scan_next(&scan);) {
    int64_t ends[2] = {STENCIL_NONE, STENCIL_NONE};
    for (int64_t i = 0; i < scan.count; i++) {
      if (scan.values[i] == STENCIL_ABSENT)
        continue;
      ends[ends[0] != STENCIL_NONE] = ends[1] = i;
      if (scan.mask)
        span_include(&found[scan.line], scan.counters[scan.line] + i);
    }
    if (ends[0] == STENCIL_NONE)
      continue;
    for (int depth = 0; depth < scan.line; depth++)
      span_include(&found[depth], scan.counters[depth]);
    uint64_t start = weighted_sum(scan.mask, strides, scan.counters);
    uint64_t stride = scan.mask ? (uint64_t)strides[scan.line] : 0;
    for (int end = 0; end < 2; end++) {
      int64_t sum = (int64_t)(start + stride * (uint64_t)ends[end]);
      *low = min64(*low, sum);
      *high = max64(*high, sum);
    }
  }

  if (*low > *high) {
    box->spans[0].last = box->spans[0].first - 1;
    return;
  }
  for (int depth = 0; depth < box->depth; depth++)
    if (mask_has(scan.mask, depth)) {
      box->spans[depth] = found[depth];
      box->spans[depth].step = max64(found[depth].step, 1);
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
      course->slope = segment->slope;
    }
  }
  struct course *copy = fits && course->count ? inspect_copy_course(course) : NULL;
  free(course);
  return copy;
}
