#include "rt/cpu/pieces.h"

#include "model.h"

#include <string.h>

static const int64_t origin[STENCIL_MAX_DEPTH];

static void start_random_band(void) {
  int64_t counts[STENCIL_MAX_DEPTH + 1] = {0};
  for (int64_t depth = 0, band = between(1, STENCIL_MAX_DEPTH), room = 3000; depth < band;
       depth++) {
    counts[depth] = between(1, one_in(3) ? room : min64(room, 4));
    room /= counts[depth];
  }
  model_start(counts);
  model_shuffle_order();
  if (one_in(4))
    model_loop((int)model.nest.band - 1, 5, STENCIL_NONE);
  if (one_in(2))
    model.nest.flags |= STENCIL_ORDERED;
  CHECK(model_check(VIEW_ROUGH));
  model.launch.work = between(1, 1ll << between(0, 40));
}

TEST(the_pieces_hold_every_point_once_and_in_order) {
  while (next_trial(1500)) {
    start_random_band();
    struct pieces pieces = pieces_cut(&model.launch, (int)between(1, one_in(2) ? 8 : 1024));
    int64_t expected[STENCIL_MAX_DEPTH] = {0};
    size_t size = (size_t)model.nest.band * sizeof *expected;
    bool more = true;
    for (int64_t piece = 0; piece < pieces.count; piece++) {
      int64_t first[STENCIL_MAX_DEPTH], end[STENCIL_MAX_DEPTH], counters[STENCIL_MAX_DEPTH];
      pieces_box(&pieces, &model.launch, piece, first, end);
      for (int depth = 0; depth < model.nest.band; depth++)
        CHECK(first[depth] < end[depth]);
      CHECK(model.nest.loop_count > model.nest.band ||
            first[model.nest.order[model.nest.band - 1]] % STENCIL_SEGMENT == 0);
      memcpy(counters, first, size);
      do {
        CHECK(more && memcmp(counters, expected, size) == 0);
        more = model_next_point(origin, model.launch.counts, expected);
      } while (model_next_point(first, end, counters));
    }
    CHECK(!more);
  }
}

TEST(the_cut_of_an_ordered_nest_ignores_the_threads) {
  while (next_trial(1000)) {
    start_random_band();
    model.nest.flags |= STENCIL_ORDERED;
    struct pieces one = pieces_cut(&model.launch, 1);
    struct pieces many = pieces_cut(&model.launch, (int)between(2, 1024));
    CHECK(one.place == many.place && one.length == many.length && one.count == many.count);
  }
}

TEST(large_work_of_any_shape_has_a_piece_for_each_thread) {
  static const int64_t shapes[][4] = {
      {1 << 20}, {2, 1 << 20}, {1 << 20, 2}, {1, 3, 1 << 20}, {1ll << 40, 1ll << 16}};
  for (int i = 0; i < LENGTH(shapes); i++) {
    model_start(shapes[i]);
    assert_true(model_check(VIEW_ROUGH));
    assert_in_range(pieces_cut(&model.launch, 64).count, 64, 1 << 16);
  }
}

TEST(the_tiles_of_a_box_hold_every_point_once) {
  while (next_trial(1000)) {
    NEST(1, 1, 1);
    model_shuffle_order();
    int64_t first[3], end[3], tile[3], corner[3], points = 1;
    for (int depth = 0; depth < 3; depth++) {
      corner[depth] = first[depth] = between(0, 3);
      end[depth] = between(first[depth] + 1, 10);
      tile[depth] = one_in(4) ? INT64_MAX : between(1, 5);
      points *= end[depth] - first[depth];
    }
    bool seen[10][10][10] = {0};
    do {
      int64_t at[3], stop[3];
      for (int depth = 0; depth < 3; depth++) {
        at[depth] = corner[depth];
        stop[depth] = corner[depth] + min64(tile[depth], end[depth] - corner[depth]);
      }
      do {
        CHECK(!seen[at[0]][at[1]][at[2]]);
        seen[at[0]][at[1]][at[2]] = true;
        points--;
      } while (model_next_point(corner, stop, at));
    } while (pieces_next_tile(model.nest.order, 3, first, end, tile, corner));
    CHECK(points == 0);
  }
}
