#include "rt/cpu/wavefront.h"

#include "model.h"
#include "rt/base/settings.h"

#include <string.h>
#include <unistd.h>

enum { MARGIN = 8, ROWS = 40, COLUMNS = 150, PITCH = COLUMNS + 2 * MARGIN };

static uint64_t grid[ROWS + 2 * MARGIN][PITCH], before[ROWS + 2 * MARGIN][PITCH];

static void add_point(int flags, int64_t row, int64_t column) {
  ACCESS(flags, 0, &grid[MARGIN + row][MARGIN + column], 8, sizeof *grid, 8);
}

// Every value is a hash of those that it was computed from, so any dependence that is broken shows.
TEST(a_sweep_in_place_leaves_what_the_original_loop_leaves) {
  static uint64_t expected[ROWS + 2 * MARGIN][PITCH];
  int skewed = 0;
  while (next_trial(100)) {
    NEST(between(1, ROWS), between(1, COLUMNS));
    model_make_wavefront();
    if (one_in(4))
      model_loop(1, 1, STENCIL_NONE);
    for (int i = 0; i < 3; i++)
      add_point(READ, between(-2, 2), between(-4, 4));
    add_point(WRITE, 0, 0);
    for (int depth = 0; depth < 2; depth++)
      model.nest.cpu_tile[depth] = one_in(2) ? between(1, one_in(4) ? 1000 : 6) : 0;

    fill_randomly(before, sizeof before);
    memcpy(grid, before, sizeof grid);
    model_run_original();
    memcpy(expected, grid, sizeof grid);
    memcpy(grid, before, sizeof grid);
    settings.threads = (int)between(1, 4);
    CHECK(model_check(VIEW_ROUGH) && wavefront_run(&model.launch));
    CHECK(memcmp(grid, expected, sizeof grid) == 0);
    skewed += model.launch.skew > 1;
  }
  assert_true(skewed > 10);
}

static void run_slowly_at_the_top(const int64_t *words, const int64_t *first, const int64_t *end,
                                  int64_t *state, const int64_t *shifts) {
  (void)words, (void)state, (void)shifts;
  if (first[0] == 0)
    usleep(2000);
  for (int64_t column = first[1]; column < end[1]; column++)
    grid[first[0] + 1][column] = grid[first[0]][column] + 1;
}

TEST(a_fast_strip_waits_for_a_slow_one_above) {
  enum { SIDE = 8 };
  NEST(SIDE, SIDE);
  model_make_wavefront();
  model_set_kernel(run_slowly_at_the_top);
  model.nest.cpu_tile[0] = model.nest.cpu_tile[1] = 1;
  memset(grid, 0, sizeof grid);
  assert_true(model_check(VIEW_ROUGH) && wavefront_run(&model.launch));
  for (int column = 0; column < SIDE; column++)
    assert_int_equal(grid[SIDE][column], SIDE);
}

static void hash_in(int64_t *earlier, const int64_t *later) {
  *earlier = (int64_t)mix(*earlier, *later);
}

static void hash_box(const int64_t *words, const int64_t *first, const int64_t *end, int64_t *state,
                     const int64_t *shifts) {
  (void)words, (void)shifts;
  hash_in(state, &(int64_t){(first[0] * 10000 + first[1]) * 10000 + end[1]});
}

TEST(results_are_grouped_alike_at_every_thread_count) {
  NEST(100, 5000);
  model_make_wavefront();
  model_set_kernel(hash_box);
  model_set_results(hash_in, 0);
  assert_true(model_check(VIEW_ROUGH));
  model.launch.skew = 1;
  int64_t results[5];
  for (settings.threads = 1; settings.threads < LENGTH(results); settings.threads++) {
    *model_result() = 0;
    assert_true(wavefront_run(&model.launch));
    results[settings.threads] = *model_result();
    assert_int_not_equal(*model_result(), 0);
    assert_int_equal(*model_result(), results[1]);
  }
}

TEST(a_sweep_that_has_no_memory_changes_nothing) {
  NEST(ROWS, COLUMNS);
  model_make_wavefront();
  add_point(WRITE, 0, 0);
  memcpy(before, grid, sizeof grid);
  assert_true(model_check(VIEW_ROUGH));
  int failures = 0;
  for (fail_allocation(1); !wavefront_run(&model.launch); fail_allocation(++failures + 1)) {
    assert_memory_equal(grid, before, sizeof grid);
    assert_non_null(strstr(model.launch.reason, "no memory"));
  }
  assert_true(failures > 0);
}
