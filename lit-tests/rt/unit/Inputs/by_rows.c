#include "model.h"

enum { BASE = 1 << 30, N = 64, ROW = 8 * N };

// Two grids whose rows are shuffled together, with uneven gaps.
static void scatter_rows(int64_t rows[2 * N]) {
  for (int64_t i = 0, next = BASE; i < 2 * N; i++, next += ROW + 8 * between(0, 2)) {
    int64_t other = between(0, i);
    rows[i] = rows[other];
    rows[other] = next;
  }
}

static void copy_between_tables(const int64_t rows[2 * N]) {
  NEST(N, N);
  model_row(ACCESS(WRITE, 0, 0, 8, 0, 8), model_table(0, rows));
  model_row(ACCESS(READ, 1, 0, 8, 0, 8), model_table(0, rows + N));
}

TEST(shuffled_rows_are_legal_until_two_share_a_byte) {
  while (next_trial(100)) {
    int64_t rows[2 * N] = {0};
    scatter_rows(rows);
    copy_between_tables(rows);
    CHECK(model_check(VIEW_ROUGH));
    int64_t written = between(0, N - 1), other = (written + between(1, 2 * N - 1)) % (2 * N);
    rows[other] = rows[written] + (one_in(2) ? ROW - 1 : 1 - ROW);
    CHECK(!model_check(VIEW_ROUGH));
  }
}

TEST(a_row_may_be_its_own_source_and_read_rows_may_repeat) {
  int64_t rows[2 * N] = {0};
  scatter_rows(rows);
  rows[N + 5] = rows[5];
  rows[N + 6] = rows[N + 7];
  copy_between_tables(rows);
  assert_true(model_check(VIEW_ROUGH));
  rows[N + 6] = rows[5];
  assert_true(model_refuses("the write to A may overlap the read of B"));
}

static int64_t has_colour(const int64_t *counters, int64_t colour) {
  return (counters[0] + counters[1]) % 2 == colour ? 0 : STENCIL_ABSENT;
}

static bool red_may_read(int rows, int columns) {
  NEST(N - 2, N - 2);
  int red = model_probe(3, has_colour, 0);
  model_guard(ACCESS(WRITE, 0, BASE, 8, ROW, 8), red);
  model_guard(ACCESS(READ, 0, BASE + rows * ROW + columns * 8, 8, ROW, 8), red);
  return model_check(VIEW_ROUGH);
}

TEST(one_colour_of_a_board_may_read_only_the_other_and_itself) {
  for (int rows = -1; rows <= 1; rows++)
    for (int columns = -1; columns <= 1; columns++)
      assert_int_equal(red_may_read(rows, columns), rows == 0 || columns == 0);
}

static int64_t row_plus(const int64_t *counters, int64_t extra) {
  return counters[0] + extra;
}

TEST(one_triangle_may_be_copied_to_the_other) {
  NEST(N);
  int count = model_probe(1, row_plus, 0);
  model.loops[model_loop(0, 0, count)].parallel = true;
  ACCESS(STENCIL_WRITE, 0, BASE, 8, ROW, 8);
  ACCESS(STENCIL_READ, 0, BASE, 8, 8, ROW);
  assert_true(model_check(VIEW_ROUGH));
  *model_parameter(count) = 2;
  assert_false(model_check(VIEW_ROUGH));
}

TEST(packed_rows_of_different_lengths_are_legal) {
  int64_t starts[N], lengths[N];
  for (int64_t i = 0, next = 0; i < N; next += lengths[i++]) {
    starts[i] = next;
    lengths[i] = between(1, 9);
  }
  NEST(N);
  model_loop(0, 0, model_table(0, lengths));
  model_term(ACCESS(STENCIL_WRITE, 0, BASE, 8, 0, 8), model_table(0, starts), 8);
  assert_true(model_check(VIEW_ROUGH));
  lengths[N / 2]++;
  assert_true(model_refuses("the writes to A overlap between iterations"));
}

static int64_t nearly_even(const int64_t *counters, int64_t pitch) {
  return (counters[0] + counters[1]) * pitch + (counters[0] + counters[1]) % 2 * 8;
}

TEST(too_many_rows_are_refused_rather_than_compared) {
  NEST(1 << 13, 1 << 13, 2);
  int probe = model_probe(1, nearly_even, 64), other = model_probe(2, nearly_even, 1 << 20);
  struct stencil_access *access = ACCESS(WRITE, 0, BASE, 8, 0, 0, 8);
  model_row(access, probe);
  model_row(access, other);
  assert_true(model_refuses("its accesses may overlap, and there are too many rows to check"));
}
