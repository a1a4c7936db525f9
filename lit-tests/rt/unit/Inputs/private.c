#include "rt/cpu/private.h"

#include "model.h"
#include "rt/base/settings.h"
#include "rt/cpu/run.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

enum { POINTS = 24, LONGEST = 12 };

static struct {
  uint64_t scratch[6 * LONGEST], out[POINTS];
} data, before, expected;

static struct stencil_access *add_scratch(int flags, int64_t first, int64_t step) {
  return ACCESS(flags, 0, &data.scratch[first], 8, 0, 8 * step);
}

// The context has a flag for each element that the point has written, and then one for a stale
// read.
static void note_coverage(const struct event *event, void *context) {
  bool *written = context, *stale = &written[LENGTH(data.scratch)];
  int64_t element = (event->address - (int64_t)data.scratch) / 8;
  if (event->access->array != 0)
    return;
  if (event->access->flags & STENCIL_WRITE)
    written[element] = true;
  else
    *stale |= !written[element];
}

static bool reads_stale_scratch(void) {
  bool written[LENGTH(data.scratch) + 1] = {0};
  model_visit_point((const int64_t[]){0}, note_coverage, written);
  return written[LENGTH(data.scratch)];
}

// Each point fills parts of a row of scratch in one or two loops, and reads it in a last one, which
// may also write ahead of itself.
static void start_scratch_nest(void) {
  NEST(POINTS);
  model_private(0, STENCIL_SCRATCH, 8);
  int fills = (int)between(1, 2);
  for (int i = 0; i < fills; i++) {
    model_loop(0, between(0, LONGEST), STENCIL_NONE);
    add_scratch(WRITE, 3 * LONGEST + between(-4, 2), one_in(5) ? between(-2, 1) : 1);
    model.covers[model.nest.cover_count++] = (struct stencil_cover){fills, i, false};
  }
  model_loop(0, between(1, LONGEST / 2), STENCIL_NONE);
  int64_t first = 3 * LONGEST + between(-2, 2), step = one_in(3) ? between(-2, 2) : 1;
  add_scratch(READ, first, step);
  if (one_in(2)) {
    add_scratch(WRITE, first + between(-3, 3), step);
    model.covers[model.nest.cover_count++] = (struct stencil_cover){fills, fills + 1, true};
  }
  ACCESS(WRITE, 1, data.out, 8, 8);
}

TEST(scratch_is_private_only_if_written_first_and_ends_as_the_original_leaves_it) {
  int accepted = 0, refused = 0;
  while (next_trial(1500)) {
    start_scratch_nest();
    if (model_refuses(model.covers[0].read == 1
                          ? "B may read what an earlier iteration left there"
                          : "C may read what an earlier iteration left there")) {
      refused++;
      continue;
    }
    CHECK(!reads_stale_scratch());
    fill_randomly(&before, sizeof before);
    data = before;
    model_run_original();
    expected = data;
    data = before;
    settings.threads = (int)between(1, 4);
    CHECK(cpu_run(&model.launch));
    CHECK(memcmp(&data, &expected, sizeof data) == 0);
    accepted++;
  }
  assert_true(accepted > 300 && refused > 300);
}

TEST(a_recurrence_needs_only_its_first_element_written) {
  for (int step = -1; step <= 1; step += 2) {
    NEST(POINTS);
    model_private(0, STENCIL_SCRATCH, 8);
    add_scratch(WRITE, LONGEST, 0);
    model_loop(0, LONGEST, STENCIL_NONE);
    add_scratch(READ, LONGEST, step);
    add_scratch(WRITE, LONGEST + step, step);
    model.covers[model.nest.cover_count++] = (struct stencil_cover){1, 2, true};
    assert_false(model_check(VIEW_ROUGH));
    model.covers[model.nest.cover_count++] = (struct stencil_cover){1, 0, false};
    model.words[model.loops[0].count]--; // or the last verdict would be recalled
    assert_true(model_check(VIEW_ROUGH));
  }
}

TEST(scratch_may_not_share_a_byte_with_another_array) {
  NEST(1);
  model_private(0, STENCIL_SCRATCH, 8);
  add_scratch(WRITE, 0, 0);
  ACCESS(READ, 1, data.scratch, 8, 8);
  assert_true(model_refuses("the write to A may overlap the read of B"));
}

enum { BINS = 256, USED_BINS = 5, SAMPLES = 1000 };

// Small enough for every sum and product to be exact.
static void update_bin(char *bins, int64_t point) {
  const struct stencil_private *array = &model.privates[0];
  char *bin = bins + point % USED_BINS * array->size;
  uint64_t noise = mix(point, 0), rare = noise % 50 ? 0 : 1ull << (noise >> 8) % 64;
  bool add = array->kind == STENCIL_FLOAT_ADD;
  double value = add ? (double)(noise % 9) : point % 3 == 0 ? -1 : point % 3 == 1 ? 2 : 0.5;
  union {
    uint64_t bits;
    float single;
    double twice;
  } element = {0};
  memcpy(&element, bin, (size_t)array->size);
  if (array->kind == STENCIL_ADD)
    element.bits += noise;
  else if (array->kind == STENCIL_AND)
    element.bits &= ~rare;
  else if (array->kind == STENCIL_OR)
    element.bits |= rare;
  else if (array->kind == STENCIL_XOR)
    element.bits ^= noise;
  else if (array->size == sizeof(float))
    element.single = (float)(add ? element.single + value : element.single * value);
  else
    element.twice = add ? element.twice + value : element.twice * value;
  memcpy(bin, &element, (size_t)array->size);
}

static void update_bins(const int64_t *words, const int64_t *first, const int64_t *end,
                        int64_t *state, const int64_t *shifts) {
  (void)state;
  for (int64_t point = first[0]; point < end[0]; point++)
    update_bin(pointer_to(words[0] + shifts[0]), point);
}

// The subscript is known only to be a byte, and the array ends at a page that would fault.
static char *start_histogram(enum stencil_private_kind kind, int size) {
  char *guard = map_pages(2) + PAGE_BYTES, *bins = guard - USED_BINS * size;
  mprotect(guard, PAGE_BYTES, PROT_NONE);
  NEST(SAMPLES);
  model_private(0, kind, size);
  model_set_kernel(update_bins);
  model.words[0] = (int64_t)bins;
  struct stencil_term *term =
      model_term(ACCESS(READ | WRITE, 0, bins, size, 0), STENCIL_NONE, size);
  term->ranged = true;
  term->high = BINS - 1;
  assert_true(model_check(VIEW_ROUGH));
  return bins;
}

TEST(every_kind_of_histogram_adds_to_its_bins_and_touches_nothing_beyond) {
  for (enum stencil_private_kind kind = STENCIL_ADD; kind <= STENCIL_FLOAT_MULTIPLY; kind++)
    for (int size = kind >= STENCIL_FLOAT_ADD ? 4 : 1; size <= 8; size *= 2) {
      char *bins = start_histogram(kind, size), serial[USED_BINS * 8];
      const float single = 3;
      const double twice = 3;
      const void *start = size == sizeof single ? (const void *)&single : &twice;
      for (int bin = 0; bin < USED_BINS; bin++)
        memcpy(bins + bin * size, start, (size_t)size);
      if (kind < STENCIL_FLOAT_ADD)
        fill_randomly(bins, USED_BINS * size);
      memcpy(serial, bins, USED_BINS * size);
      for (int point = 0; point < SAMPLES; point++)
        update_bin(serial, point);
      assert_true(cpu_run(&model.launch));
      assert_memory_equal(bins, serial, USED_BINS * size);
    }
}

TEST(a_bin_that_nothing_is_added_to_keeps_its_negative_zero) {
  double *bins = (double *)start_histogram(STENCIL_FLOAT_ADD, sizeof(double));
  bins[USED_BINS - 1] = -0.0;
  model.words[model.loops[0].count] = USED_BINS - 1;
  assert_true(model_check(VIEW_ROUGH) && cpu_run(&model.launch));
  assert_true(signbit(bins[USED_BINS - 1]));
}

TEST(a_histogram_that_has_no_memory_changes_nothing) {
  char *bins = start_histogram(STENCIL_ADD, 1), zeros[USED_BINS] = {0};
  int failures = 0;
  for (fail_allocation(1); !cpu_run(&model.launch); fail_allocation(++failures + 1)) {
    assert_memory_equal(bins, zeros, USED_BINS);
    assert_non_null(strstr(model.launch.reason, "no memory"));
  }
  assert_true(failures > 0);
  assert_memory_not_equal(bins, zeros, USED_BINS);
}

TEST(an_enormous_array_is_not_copied) {
  start_histogram(STENCIL_ADD, 8);
  model.accesses[0].terms[0].high = 1ll << 40;
  assert_true(model_check(VIEW_ROUGH));
  assert_false(cpu_run(&model.launch));
  assert_non_null(strstr(model.launch.reason, "too large to copy"));
}
