#include "model.h"

#include "rt/legality/pivots.h"

#include <sys/mman.h>

enum { BASE = 1 << 30, N = 100, ROW = 8 * N };

static bool encloses(int outer, int loop) {
  while (loop > outer)
    loop = model.loops[loop].parent;
  return loop == outer;
}

// Whether two points run in turn because the launch is cut between them.
static bool is_cut_between(const int64_t *p, const int64_t *q) {
  if (model.launch.skew != CUT_AT_PIVOTS)
    return false;
  legality_tighten(&model.launch);
  int depth = p[0] == q[0];
  struct pivots pivots = pivots_find(&model.launch);
  for (int range = 1; depth < model.nest.band && range < PIVOT_RANGES; range++)
    if (p[depth] < pivots.bounds[depth][range] && pivots.bounds[depth][range] <= q[depth])
      return true;
  return false;
}

// Whether the kernels may run `later` before `earlier`.
static bool may_swap(const struct event *earlier, const struct event *later) {
  if ((earlier->access->flags | later->access->flags) & (STENCIL_CELL | STENCIL_FROZEN))
    return true;
  const int64_t *p = earlier->counters, *q = later->counters;
  if ((model.nest.flags & STENCIL_WAVEFRONT) && p[0] != q[0])
    return q[1] + model.launch.skew * q[0] < p[1] + model.launch.skew * p[0];
  if (is_cut_between(p, q))
    return false;
  for (int index = 0; index < model.nest.loop_count; index++) {
    const struct stencil_loop *loop = &model.loops[index];
    if (encloses(index, earlier->access->loop) && encloses(index, later->access->loop) &&
        p[loop->depth] != q[loop->depth])
      return loop->parallel;
  }
  return false;
}

static bool has_conflict(void) {
  int count;
  const struct event *events = model_events(&count);
  for (const struct event *b = events; b < events + count; b++)
    for (const struct event *a = events; a < b; a++)
      if (a->address < b->address + b->access->size && b->address < a->address + a->access->size &&
          ((a->access->flags | b->access->flags) & STENCIL_WRITE) && may_swap(a, b))
        return true;
  return false;
}

// As between two launches of one nest.
static void change_something(void) {
  const struct stencil_access *access = &model.accesses[between(0, model.nest.access_count - 1)];
  int64_t *const words[] = {
      &model.words[access->base], &model.words[access->strides[between(0, 1)]],
      &model.words[model.loops[0].count],
      access->term_count ? &model.words[access->terms[0].factor] : model_parameter(0),
      model_parameter((int)between(0, max64(model.nest.probe_count - 1, 0)))};
  if (one_in(4))
    model.memory++;
  else
    ++*words[between(0, LENGTH(words) - 1)];
}

TEST(a_nest_with_a_conflict_is_never_legal_and_most_others_are) {
  int conflicts = 0, accepted = 0, missed = 0;
  while (next_trial(6000)) {
    model_randomise();
    for (int launch = 0; launch < 3; launch++, change_something()) {
      bool legal = model_check(one_in(2) ? VIEW_ROUGH : VIEW_TIGHT), conflict = has_conflict();
      CHECK(!(legal && conflict));
      CHECK(legal == (model.launch.reason[0] == 0));
      ++*(legal ? &accepted : conflict ? &conflicts : &missed);
    }
  }
  assert_true(conflicts > 3000 && accepted > 3000);
  assert_true(missed < accepted / 4);
}

TEST(a_source_may_be_another_array_or_the_same_one_but_not_a_shifted_one) {
  NEST(N, N);
  ACCESS(WRITE, 0, BASE, 8, ROW, 8);
  int64_t *source = &model.words[ACCESS(READ, 1, BASE, 8, ROW, 8)->base];
  assert_true(model_check(VIEW_ROUGH));
  *source += 1;
  assert_true(model_refuses("the write to A may overlap the read of B"));
  *source += N * ROW - 2;
  assert_true(model_refuses("the write to A may overlap the read of B"));
  *source += 1;
  assert_true(model_check(VIEW_ROUGH));
}

TEST(reads_may_overlap_and_writes_may_not) {
  NEST(N);
  ACCESS(READ, 0, BASE, 8, 8);
  ACCESS(READ, 1, BASE + 8, 8, 8);
  assert_true(model_check(VIEW_ROUGH));
  model.accesses[0].flags = model.accesses[1].flags = WRITE;
  assert_true(model_refuses("the write to A may overlap the write to B"));
}

TEST(a_frozen_read_may_not_be_written_even_at_its_own_point) {
  NEST(N);
  ACCESS(WRITE, 0, BASE, 8, 8);
  ACCESS(READ | STENCIL_FROZEN, 1, BASE, 8, 8);
  assert_true(model_refuses("the write to A may overlap the read of B"));
}

TEST(distinct_writes_may_not_meet_even_at_one_point) {
  NEST(N);
  ACCESS(WRITE | STENCIL_DISTINCT, 0, BASE, 8, 8);
  struct stencil_access *other = ACCESS(WRITE, 1, BASE, 8, 8);
  assert_true(model_check(VIEW_ROUGH));
  other->flags |= STENCIL_DISTINCT;
  assert_true(model_refuses("the write to A may overlap the write to B"));
}

TEST(a_cell_may_lie_between_the_writes_but_not_under_one) {
  NEST(N);
  ACCESS(WRITE, 0, BASE, 8, 16);
  model_cell(STENCIL_READ, BASE + 8, 8);
  assert_true(model_check(VIEW_ROUGH));
  model.words[model.accesses[1].base] += 1;
  assert_true(model_refuses("the write to A may overlap the read of B"));
}

static int64_t only_at(const int64_t *counters, int64_t point) {
  return counters[0] * 1000 + counters[1] == point ? 0 : STENCIL_ABSENT;
}

TEST(a_hazard_at_any_one_point_forbids_the_launch) {
  NEST(3, 600);
  int probe = model_probe(3, only_at, 0);
  model.hazards[model.nest.hazard_count++] = (struct stencil_hazard){probe, 1, 0};
  for (int point = 0; point < 4000; point++) {
    *model_parameter(probe) = point;
    assert_int_equal(model_refuses("A"), point < 3000 && point % 1000 < 600);
  }
}

static bool subscript_fits(int flag, int bits, int64_t first, int64_t last) {
  NEST(2);
  ACCESS(flag, 0, first, bits, last - first);
  return !model_refuses("the subscript of A wraps around");
}

TEST(a_subscript_must_fit_its_type_to_the_last_value) {
  assert_true(subscript_fits(STENCIL_FITS_UNSIGNED, 8, 255, 0));
  assert_false(subscript_fits(STENCIL_FITS_UNSIGNED, 8, 0, 256));
  assert_false(subscript_fits(STENCIL_FITS_UNSIGNED, 32, -1, 5));
  assert_true(subscript_fits(STENCIL_FITS_SIGNED, 32, INT32_MIN, INT32_MAX));
  assert_false(subscript_fits(STENCIL_FITS_SIGNED, 32, INT32_MIN - 1ll, 0));
  assert_false(subscript_fits(STENCIL_FITS_SIGNED, 32, 0, INT32_MAX + 1ll));
}

TEST(a_scatter_needs_distinct_subscripts_or_the_users_word) {
  int64_t table[N];
  for (int i = 0; i < N; i++)
    table[i] = i * 37 % N;
  for (int independent = 0; independent < 2; independent++) {
    NEST(N);
    model_term(ACCESS(WRITE | (independent ? STENCIL_INDEPENDENT : 0), 0, BASE, 8, 0),
               model_table(0, table), 8);
    table[N - 1] = N;
    assert_true(model_check(VIEW_ROUGH));
    table[N - 1] = table[0];
    assert_int_equal(model_refuses("the writes to A overlap between iterations"), !independent);
  }
}

TEST(auto_declines_a_gather_that_costs_no_more_than_its_check) {
  static const int64_t table[N] = {5, 3};
  NEST(N);
  model_term(ACCESS(READ, 0, BASE, 8, 0), model_table(0, table), 8);
  for (int point_work = 2; point_work <= 200; point_work *= 100) {
    legality_release(&model.launch);
    model.launch = (struct launch){
        .nest = &model.nest, .words = model.words, .work = N * point_work, .may_decline = true};
    assert_int_equal(legality_check(&model.launch, VIEW_ROUGH), point_work == 200);
  }
}

TEST(a_speculated_read_needs_all_its_pages_at_every_launch) {
  char *pages = map_pages(3);
  NEST(3 * PAGE_BYTES / 8);
  ACCESS(STENCIL_READ | STENCIL_SPECULATED, 0, pages, 8, 8);
  for (int page = 0; page < 3; page++) {
    assert_true(model_check(VIEW_ROUGH));
    mprotect(pages + page * PAGE_BYTES, PAGE_BYTES, PROT_NONE);
    assert_true(model_refuses("A may not exist beyond the point that decides the result"));
    mprotect(pages + page * PAGE_BYTES, PAGE_BYTES, PROT_READ);
  }
}

// The skew of an update in place that reads the point this far away, or none.
static int64_t skew_for(int rows, int columns) {
  NEST(N - 24, N - 24);
  model_make_wavefront();
  ACCESS(WRITE, 0, BASE, 8, ROW, 8);
  ACCESS(READ, 0, BASE + rows * ROW + columns * 8, 8, ROW, 8);
  return model_check(VIEW_ROUGH) ? model.launch.skew : STENCIL_NONE;
}

TEST(a_wavefront_takes_the_least_skew_that_keeps_the_order) {
  assert_int_equal(skew_for(0, -1), 0);
  assert_int_equal(skew_for(-1, -1), 0);
  assert_int_equal(skew_for(-1, 1), 1);
  assert_int_equal(skew_for(1, -2), 2);
  assert_int_equal(skew_for(-2, 5), 3);
  assert_int_equal(skew_for(-1, 20), STENCIL_NONE);
}

TEST(a_check_that_runs_out_of_memory_says_so_or_still_is_right) {
  int refused = 0;
  while (next_trial(1500)) {
    model_randomise();
    fail_allocation((int)between(1, 5));
    bool legal = model_check(VIEW_TIGHT);
    refused += fail_allocation(0) && !legal;
    CHECK(legal ? !has_conflict() : model.launch.reason[0] != 0);
  }
  assert_true(refused > 100);
}
