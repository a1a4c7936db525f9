// Takes the place of the runtime's launch. It asks the inspector about many boxes, and holds each
// answer against the values at all their points. Then the original loop runs.
#include "rt/abi/survey.h"
#include "rt/site/box.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BOXES = 24, MOST_POINTS = 1 << 16, PAGE = 4096 };

struct range {
  int64_t low, high, absent;
};

// Of the latest launch: the answers to each question, and the bounds that were the truth.
int surveyed_bounds, surveyed_extremes, surveyed_exactly, surveyed_loosely;

static const struct stencil_nest *nest;
static struct stencil_inspection inspection;
static int64_t counts[256];

static int32_t readable(struct stencil_inspection *unused, int64_t address, int64_t size) {
  (void)unused;
  for (int64_t at = address & -PAGE; at < address + size; at += PAGE)
    if (!at || (syscall(SYS_rt_sigprocmask, -1, at, NULL, 8L) && errno == EFAULT))
      return 0;
  return 1;
}

static struct range look(int probe, const struct box *box) {
  struct range range = {INT64_MAX, STENCIL_ABSENT, 0};
  box_first_point(box, inspection.counters);
  do {
    int64_t value;
    nest->inspect(&inspection, probe, 1, &value);
    range.absent += value == STENCIL_ABSENT;
    range.low = value != STENCIL_ABSENT && value < range.low ? value : range.low;
    range.high = value > range.high ? value : range.high;
  } while (box_next_point(box, nest->probes[probe].mask, inspection.counters));
  return range;
}

static struct stencil_survey ask(int probe, const struct box *box, int question, int level) {
  struct stencil_survey survey = {.level = level, .low = INT64_MIN, .high = INT64_MAX, .narrows = 2};
  box_first_point(box, inspection.counters);
  for (int depth = 0; depth < box->depth; depth++)
    survey.last[depth] = box->spans[depth].last;
  nest->inspect(&inspection, probe, question, (int64_t *)&survey);
  return survey;
}

static void require(bool holds, const char *what, struct stencil_survey survey, struct range truth) {
  if (holds)
    return;
  fprintf(stderr, "%s, line %ld: %s are %ld to %ld, for values from %ld to %ld and %ld absent\n",
          nest->function, nest->line, what, survey.low, survey.high, truth.low, truth.high,
          truth.absent);
  exit(1);
}

static void check_box(int probe, const struct box *box, bool is_whole) {
  struct range truth = look(probe, box);
  bool is_empty = truth.high == STENCIL_ABSENT;
  struct stencil_survey survey = ask(probe, box, STENCIL_ASK_BOUNDS, 0);
  require((is_empty || (survey.low <= truth.low && truth.high <= survey.high)) &&
              !(survey.is_everywhere && truth.absent),
          "bounds", survey, truth);
  if (is_whole && survey.narrows != 2) {
    bool is_exact = survey.high == truth.high && (is_empty || survey.low == truth.low);
    surveyed_bounds++;
    ++*(is_exact ? &surveyed_exactly : &surveyed_loosely);
  }
  for (int level = 0; level <= !!__builtin_cpu_supports("avx2"); level++) {
    survey = ask(probe, box, STENCIL_ASK_EXTREMES, level);
    if (survey.low == INT64_MIN)
      continue;
    require(survey.high == truth.high && (is_empty || survey.low == truth.low), "extremes", survey,
            truth);
    surveyed_extremes += is_whole && !level;
  }
}

static struct box box_of(int loop) {
  struct box box = {.depth = loop == STENCIL_NONE ? 0 : nest->loops[loop].depth + 1};
  for (; loop != STENCIL_NONE; loop = nest->loops[loop].parent)
    box.spans[nest->loops[loop].depth] = (struct span){0, counts[loop] - 1, 1};
  return box;
}

static void check_probe(int probe, int loop) {
  static unsigned seed;
  const struct box whole = box_of(loop);
  if (probe == STENCIL_NONE || box_is_empty(&whole) ||
      box_size(&whole, nest->probes[probe].mask) > MOST_POINTS)
    return;
  check_box(probe, &whole, true);
  for (int trial = 0; trial < BOXES; trial++) {
    struct box box = whole;
    for (struct span *span = box.spans; span < box.spans + box.depth; span++) {
      span->first = rand_r(&seed) % (span->last + 1);
      span->last = span->first + (rand_r(&seed) % (span->last - span->first + 1) >> rand_r(&seed) % 8);
    }
    check_box(probe, &box, false);
  }
}

int64_t LAUNCH(const struct stencil_nest *launched, int64_t *words, int64_t work,
               const char *clause) {
  (void)work, (void)clause;
  int error = errno;
  nest = launched;
  inspection = (struct stencil_inspection){.words = words, .readable = readable};
  surveyed_bounds = surveyed_extremes = surveyed_exactly = surveyed_loosely = 0;
  for (int index = 0; index < nest->loop_count; index++) {
    const struct stencil_loop *loop = &nest->loops[index];
    struct box outer = box_of(loop->parent);
    counts[index] = loop->count == STENCIL_NONE ? 1 : words[loop->count];
    if (loop->probe != STENCIL_NONE)
      counts[index] = box_is_empty(&outer) ? 0 : look(loop->probe, &outer).high;
    counts[index] = counts[index] < 0 ? 0 : counts[index];
    check_probe(loop->probe, loop->parent);
  }
  for (int i = 0; i < nest->hazard_count; i++)
    check_probe(nest->hazards[i].probe, nest->hazards[i].loop);
  for (const struct stencil_access *access = nest->accesses;
       access < nest->accesses + nest->access_count; access++) {
    for (int i = 0; i < access->guard_count; i++)
      check_probe(access->guards[i], access->loop);
    for (int i = 0; i < access->term_count; i++)
      check_probe(access->terms[i].probe, access->loop);
  }
  errno = error;
  return STENCIL_RUN_ORIGINAL;
}
