#include "rt/access/overlap.h"

#include "harness.h"

enum { TRIALS = 6000, MAX_POINTS = 4 * 4 * 4 * 4 * 4, BASE = 1 << 30 };

struct shape {
  struct view view;
  struct stencil_access access;
};

static void widen(struct view *view, int64_t stride, int64_t first, int64_t last) {
  view->low += min64(stride * first, stride * last);
  view->high += max64(stride * first, stride * last);
}

static const struct view *with_hull(struct shape *shape) {
  struct view *view = &shape->view;
  view->access = &shape->access;
  view->low = view->base;
  view->high = view->base + shape->access.size;
  for (int depth = 0; depth < view->box.depth; depth++)
    widen(view, view->strides[depth], view->box.spans[depth].first, view->box.spans[depth].last);
  for (int i = 0; i < view->spread_count; i++)
    widen(view, view->spreads[i].stride, 0, view->spreads[i].count - 1);
  return view;
}

// Doubles from `offset` on, with a count and a stride for each loop.
#define GRID(offset, ...)                                                                          \
  make_grid(&(struct shape){0}, offset, (const int64_t[2 * STENCIL_MAX_DEPTH + 1]){__VA_ARGS__})

static const struct view *make_grid(struct shape *shape, int64_t offset, const int64_t *loops) {
  struct view *view = &shape->view;
  shape->access.size = sizeof(double);
  view->base = BASE + offset * shape->access.size;
  for (; *loops; loops += 2, view->box.depth++) {
    view->box.spans[view->box.depth] = (struct span){0, loops[0] - 1, 1};
    view->strides[view->box.depth] = loops[1] * shape->access.size;
  }
  return with_hull(shape);
}

// `like`, if not null, lends most of the strides.
static const struct view *make_random(struct shape *shape, int depth, const struct view *like) {
  *shape = (struct shape){.access.size = 1 << between(0, 3)};
  struct view *view = &shape->view;
  view->base = BASE + between(-60, 60);
  view->box.depth = depth;
  for (int i = 0; i < depth; i++) {
    int64_t first = between(0, 3), step = one_in(4) ? between(2, 3) : 1;
    view->box.spans[i] = (struct span){first, first + step * between(0, 3), step};
    view->strides[i] = like && !one_in(4) ? like->strides[i] : between(-9, 9) * between(0, 16);
  }
  if (one_in(4))
    view->spreads[view->spread_count++] = (struct spread){
        .stride = between(-50, 50), .count = between(1, 3), .stands_for = STENCIL_NONE};
  return with_hull(shape);
}

struct points {
  int count, size;
  struct point {
    int64_t address, counters[STENCIL_MAX_DEPTH];
  } items[MAX_POINTS];
};

static void list_from(struct points *points, const struct view *view, int depth, struct point at) {
  if (depth == view->box.depth) {
    struct spread spread = view->spread_count ? view->spreads[0] : (struct spread){.count = 1};
    for (int64_t i = 0; i < spread.count; i++, at.address += spread.stride)
      points->items[points->count++] = at;
    return;
  }
  struct span span = view->box.spans[depth];
  for (int64_t counter = span.first; counter <= span.last; counter += span.step) {
    struct point next = at;
    next.counters[depth] = counter;
    next.address += view->strides[depth] * counter;
    list_from(points, view, depth + 1, next);
  }
}

typedef bool relation(const int64_t *a, const int64_t *b, int64_t parameter);

static bool meet(const struct view *a, const struct view *b, relation *related, int64_t parameter) {
  static struct points first, second;
  first.count = second.count = 0;
  list_from(&first, a, 0, (struct point){.address = a->base});
  list_from(&second, b, 0, (struct point){.address = b->base});
  for (const struct point *p = first.items; p < first.items + first.count; p++)
    for (const struct point *q = second.items; q < second.items + second.count; q++)
      if (p->address < q->address + b->access->size && q->address < p->address + a->access->size &&
          (!related || related(p->counters, q->counters, parameter)))
        return true;
  return false;
}

static bool first_differ_at(const int64_t *a, const int64_t *b, int64_t depth) {
  for (int outer = 0; outer < depth; outer++)
    if (a[outer] != b[outer])
      return false;
  return a[depth] != b[depth];
}

static bool are_swapped(const int64_t *a, const int64_t *b, int64_t skew) {
  return (a[0] - b[0]) * (a[1] - b[1] + skew * (a[0] - b[0])) < 0;
}

// Both answers must be common, or the test would show nothing.
static void require_both_answers(int clear) {
  assert_in_range(clear, TRIALS / 20, TRIALS - TRIALS / 20);
}

TEST(small_views_overlap_anywhere_just_if_they_share_a_byte) {
  int clear = 0;
  while (next_trial(TRIALS)) {
    struct shape shapes[2];
    const struct view *a = make_random(&shapes[0], (int)between(0, 3), NULL);
    const struct view *b = make_random(&shapes[1], (int)between(0, 3), a);
    CHECK(overlap_anywhere(a, b) == meet(a, b, NULL, 0));
    clear += !overlap_anywhere(a, b);
  }
  require_both_answers(clear);
}

TEST(no_overlap_across_iterations_is_missed) {
  int clear = 0;
  while (next_trial(TRIALS)) {
    struct shape shapes[2];
    int depth = (int)between(0, 2);
    const struct view *a = make_random(&shapes[0], (int)between(depth + 1, 3), NULL);
    const struct view *b = one_in(3) ? a : make_random(&shapes[1], (int)between(depth + 1, 3), a);
    CHECK(overlap_across(a, b, depth) || !meet(a, b, first_differ_at, depth));
    clear += !overlap_across(a, b, depth);
  }
  require_both_answers(clear);
}

TEST(no_overlap_against_a_wavefront_is_missed) {
  int clear = 0;
  while (next_trial(TRIALS)) {
    struct shape shapes[2];
    int64_t skew = between(0, 3);
    const struct view *a = make_random(&shapes[0], (int)between(2, 3), NULL);
    const struct view *b = one_in(3) ? a : make_random(&shapes[1], (int)between(2, 3), a);
    CHECK(overlap_against_wavefront(a, b, skew) || !meet(a, b, are_swapped, skew));
    clear += !overlap_against_wavefront(a, b, skew);
  }
  require_both_answers(clear);
}

TEST(interleaved_shapes_are_told_apart) {
  enum { N = 10000 };
  // Neighbouring arrays, and the same with one element shared.
  assert_false(overlap_anywhere(GRID(0, N, 1), GRID(N, N, 1)));
  assert_true(overlap_anywhere(GRID(0, N, 1), GRID(N - 1, N, 1)));
  // Fields of an array of structs.
  assert_false(overlap_anywhere(GRID(0, N, 3 * N, N, 3), GRID(2, N, 3 * N, N, 3)));
  // The halves of a grid, side by side.
  assert_false(overlap_anywhere(GRID(0, N, N, N / 2, 1), GRID(N / 2, N, N, N / 2, 1)));
  // Two columns.
  assert_false(overlap_anywhere(GRID(0, N, N), GRID(N - 1, N, N)));
  // Even and odd rows.
  assert_false(overlap_anywhere(GRID(0, N, 2 * N, N, 1), GRID(N, N, 2 * N, N, 1)));
  // A face of a cube and its interior, which runs backwards.
  assert_false(overlap_anywhere(GRID(0, N, N * N, N, N), GRID(N - 2, N, N * N, N, N, N - 2, -1)));
}

TEST(a_grid_updated_in_place_is_parallel_in_every_loop) {
  enum { N = 1000 };
  const struct view *grid = GRID(0, N, N * N, N, N, N, 1), *same = GRID(0, N, N * N, N, N, N, 1);
  const struct view *transposed = GRID(0, N, 1, N, N, N, N * N);
  for (int depth = 0; depth < 3; depth++) {
    assert_false(overlap_across(grid, grid, depth));
    assert_false(overlap_across(grid, same, depth));
    assert_false(overlap_across(transposed, transposed, depth));
  }
  assert_true(overlap_across(grid, transposed, 0));
}

TEST(a_neighbour_blocks_only_the_loop_that_it_lies_along) {
  enum { N = 1000 };
  const struct view *centre = GRID(N + 1, N - 2, N, N - 2, 1);
  const struct view *north = GRID(1, N - 2, N, N - 2, 1), *west = GRID(N, N - 2, N, N - 2, 1);
  assert_true(overlap_across(centre, north, 0));
  assert_false(overlap_across(centre, north, 1));
  assert_false(overlap_across(centre, west, 0));
  assert_true(overlap_across(centre, west, 1));
}

TEST(rows_longer_than_their_pitch_overlap) {
  const struct view *rows = GRID(0, 100, 50, 51, 1);
  assert_true(overlap_across(rows, rows, 0));
  assert_false(overlap_across(rows, rows, 1));
}

TEST(a_diagonal_neighbour_needs_a_skew) {
  enum { N = 1000 };
  const struct view *centre = GRID(N + 1, N - 2, N, N - 2, 1);
  const struct view *north_east = GRID(2, N - 2, N, N - 2, 1);
  assert_false(overlap_against_wavefront(centre, GRID(1, N - 2, N, N - 2, 1), 0));
  assert_true(overlap_against_wavefront(centre, north_east, 0));
  assert_false(overlap_against_wavefront(centre, north_east, 1));
}

TEST(an_overlap_is_found_among_huge_strides_and_counts) {
  while (next_trial(TRIALS)) {
    struct shape shapes[2] = {{.access.size = 8}, {.access.size = 8}};
    int depth = (int)between(2, STENCIL_MAX_DEPTH);
    int64_t points[2][STENCIL_MAX_DEPTH] = {0};
    for (int side = 0; side < 2; side++) {
      struct view *view = &shapes[side].view;
      view->box.depth = depth;
      for (int i = 0; i < depth; i++) {
        int64_t bits = between(0, 50), count = between(1, 1ll << bits), most = 1ll << (52 - bits);
        view->box.spans[i] = (struct span){0, count - 1, 1};
        view->strides[i] = between(-most, most);
        points[side][i] = between(0, count - 1);
        view->base -= view->strides[i] * points[side][i];
      }
    }
    const struct view *a = with_hull(&shapes[0]), *b = with_hull(&shapes[1]);
    CHECK(overlap_anywhere(a, b));
    for (int i = 0; i < depth; i++)
      CHECK(!first_differ_at(points[0], points[1], i) || overlap_across(a, b, i));
    int64_t skew = between(0, 8), rows = points[0][0] - points[1][0];
    int64_t lead = points[0][1] - points[1][1] + skew * rows;
    CHECK((__int128)rows * lead >= 0 || overlap_against_wavefront(a, b, skew));
  }
}
