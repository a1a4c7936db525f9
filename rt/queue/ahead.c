#include "rt/queue/ahead.h"

#include "rt/base/arch.h"
#include "rt/base/settings.h"
#include "rt/queue/drain.h"
#include "rt/queue/magnitudes.h"
#include "rt/queue/patch.h"

#include <stdlib.h>
#include <string.h>

enum {
  ENOUGH_STEPS = 8, // tiled together, for most of the gain
  FEWEST_STEPS = 3, // that repay the widest patch
  MANY_STEPS = 64,
  LONGEST_REST = 32
};

struct ahead {
  struct patch patch;
  struct magnitudes magnitudes;
  int done, steps; // entries that the patch has taken, and bounds that it has given
  int followed;    // entries that the magnitudes have taken
  bool is_finite;  // the last of those
  bool has_failed; // to decide a test
  const struct entry *last;
  int64_t first_rows, rows; // that the first of those had, and the last
  int64_t state[];
};

// What this thread has learnt of the nest that it tests.
static __thread struct lesson {
  struct observer observer; // first, for its callback
  const struct stencil_nest *nest;
  struct stencil_delivery delivery;
  double reach;        // of the patch from its centre, as a part of the rows
  int rest, next_rest; // tests that go without a patch, after one that was of no use
  // Of the last launch that ran with its results.
  int64_t pieces, peak;
  double largest, before;
} lesson;

static double value_in(const int64_t *state, struct stencil_delivery delivery) {
  union real value;
  memcpy(&value, state + delivery.word, sizeof value);
  return delivery.size == sizeof(float) ? value.narrow : value.wide;
}

// The floating-point flags are the program's here.
static void see_piece(struct observer *observer, const int64_t *state, bool is_running) {
  struct lesson *own = (struct lesson *)observer;
  if (is_running != (own->delivery.growth == STENCIL_SERIAL_SUM))
    return;
  uint32_t flags = float_flags_now();
  double value = value_in(state, own->delivery), part = value - own->before;
  own->before = is_running ? value : 0;
  if (!own->pieces++ || part > own->largest) {
    own->largest = part;
    own->peak = own->pieces;
  }
  float_flags_set(flags);
}

void ahead_find_peak(struct launch *launch) {
  if (launch->nest != lesson.nest)
    return;
  lesson.pieces = 0;
  lesson.before = 0;
  launch->observer = &lesson.observer;
}

// One thread runs the patch, while the others wait. They would gain little on a serial sum anyway.
static double widest_reach(void) {
  return lesson.delivery.growth == STENCIL_SERIAL_SUM ? 0.25
                                                      : 0.3 / (double)max64(settings.threads, 2);
}

// A batch of r steps costs about r rows more for each step, and two sweeps more at its end.
static void start_lesson(const struct entry *entry, struct stencil_delivery delivery) {
  int64_t count = entry->link.counts[0], rows = 2;
  while (rows * rows * settings.threads < 2 * count)
    rows += 1 + rows / 8;
  lesson = (struct lesson){
      {see_piece}, entry->launch->nest, delivery, .reach = (double)rows / (double)count};
}

static struct ahead *start(struct entry *const *entries, const struct entry *entry) {
  int steps = 0;
  for (struct entry *const *at = entries; *at != entry; at++)
    steps += (*at)->kind == ENTRY_LAUNCH && (*at)->launch->nest == lesson.nest;
  if (steps >= ENOUGH_STEPS || lesson.rest-- > 0)
    return NULL;
  lesson.rest = 0;
  struct ahead *ahead =
      calloc(1, sizeof *ahead + (size_t)lesson.nest->state_words * sizeof(int64_t));
  double centre = lesson.pieces ? ((double)lesson.peak - 0.5) / (double)lesson.pieces : 0.5;
  if (lesson.reach > widest_reach())
    lesson.reach = widest_reach();
  if (ahead) {
    ahead->patch.from = centre - lesson.reach;
    ahead->patch.to = centre + lesson.reach;
  }
  return ahead;
}

static void advance(struct ahead *ahead, struct entry *const *entries, const struct entry *entry) {
  int index = 0;
  while (entries[index] != entry)
    index++;
  ahead->rows = 0;
  ahead->last = entry;
  if (index < ahead->done)
    return;
  drain_trace_courses(entries, ahead->done, index + 1);
  while (ahead->done < index)
    patch_run(&ahead->patch, entries[ahead->done++], NULL);
  memcpy(ahead->state, entry_state(entry), (size_t)lesson.nest->state_words * sizeof(int64_t));
  ahead->rows = patch_run(&ahead->patch, entries[ahead->done++], ahead->state);
  if (!ahead->steps++)
    ahead->first_rows = ahead->rows;
}

static bool is_number(struct ahead *ahead, struct entry *const *entries) {
  while (ahead->followed < ahead->done)
    ahead->is_finite = magnitudes_follow(&ahead->magnitudes, entries[ahead->followed++]);
  return ahead->is_finite;
}

enum stencil_bound ahead_bound(struct ahead **own, struct entry *const *entries,
                               const struct entry *entry, int index, enum stencil_need need,
                               double *bound) {
  static const double for_rounding = 1 - 0x1p-10; // far more than any order of a sum can differ
  const struct stencil_nest *nest = entry->launch->nest;
  struct stencil_delivery delivery = nest->deliveries[index];
  if (!delivery.growth || nest->flags & STENCIL_WAVEFRONT ||
      (*own && ((*own)->has_failed || nest != lesson.nest)))
    return STENCIL_NO_BOUND;
  if (nest != lesson.nest)
    start_lesson(entry, delivery);
  bool is_wanted = need != STENCIL_IN_VAIN;
  struct ahead *ahead = *own = *own || !is_wanted ? *own : start(entries, entry);
  if (!ahead)
    return STENCIL_NO_BOUND;
  if (is_wanted && ahead->last != entry)
    advance(ahead, entries, entry);
  double value = is_wanted && ahead->rows ? value_in(ahead->state, delivery) : 0;
  if (delivery.growth == STENCIL_REORDERED_SUM)
    value = value_in(entry_state(entry), delivery) >= 0 && value < 0x1p1000 && value > 0x1p-900
                ? value * for_rounding
                : 0;
  bool needs_proof = need == STENCIL_WITHOUT_NAN || delivery.growth == STENCIL_FICKLE_MAXIMUM;
  if ((ahead->has_failed = !(value > 0) || (needs_proof && !is_number(ahead, entries))))
    return STENCIL_NO_BOUND;
  *bound = value;
  return needs_proof || delivery.growth == STENCIL_MAXIMUM ? STENCIL_AT_LEAST
                                                           : STENCIL_AT_LEAST_OR_NAN;
}

static void learn(const struct ahead *ahead) {
  if (ahead->has_failed && ahead->steps <= FEWEST_STEPS && lesson.reach >= widest_reach()) {
    lesson.rest = lesson.next_rest;
    lesson.next_rest = (int)min64(2 * lesson.next_rest + 1, LONGEST_REST);
    return;
  }
  if (ahead->has_failed && ahead->steps <= ENOUGH_STEPS)
    lesson.reach *= 2;
  else if (ahead->steps > MANY_STEPS || (!ahead->has_failed && ahead->steps > ENOUGH_STEPS &&
                                         2 * ahead->rows > ahead->first_rows))
    lesson.reach *= 0.75;
  if (ahead->steps > FEWEST_STEPS)
    lesson.next_rest = 0;
}

void ahead_end(struct ahead *ahead) {
  if (!ahead)
    return;
  learn(ahead);
  patch_free(&ahead->patch);
  ranges_free(&ahead->magnitudes.scanned);
  free(ahead);
}
