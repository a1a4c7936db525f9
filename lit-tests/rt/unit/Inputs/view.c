#include "model.h"

enum { BASE = 1 << 30 };

// Whether the spreads from `index` on can add up to `rest`.
static bool spreads_reach(const struct view *view, int index, int64_t rest) {
  if (index == view->spread_count)
    return rest == 0;
  for (int64_t i = 0; i < view->spreads[index].count; i++)
    if (spreads_reach(view, index + 1, rest - i * view->spreads[index].stride))
      return true;
  return false;
}

static void check_holds(const struct view *view, const struct event *event) {
  CHECK(!view->empty && !view->wild);
  CHECK(view->low <= event->address && event->address + event->access->size <= view->high);
  int64_t rest = event->address - view->base;
  for (int depth = 0; depth < view->box.depth; depth++) {
    struct span span = view->box.spans[depth];
    int64_t counter = event->counters[depth];
    CHECK(span.first <= counter && counter <= span.last && (counter - span.first) % span.step == 0);
    rest -= view->strides[depth] * counter;
  }
  CHECK(spreads_reach(view, 0, rest));
}

static struct view view_of(const struct stencil_access *access, enum precision precision) {
  model_check(VIEW_ROUGH);
  CHECK(view_count_loops(&model.launch)); // a refusal that is recalled does without them
  struct view view;
  struct box box = view_whole_box(&model.launch, access->loop);
  view_build(&view, &model.launch, access, &box, precision);
  return view;
}

TEST(a_view_holds_every_address_of_its_access_and_an_exact_one_no_more) {
  int exact = 0;
  while (next_trial(4000)) {
    model_randomise();
    int count;
    const struct event *events = model_events(&count);
    const struct stencil_access *access = &model.accesses[between(0, model.nest.access_count - 1)];
    for (enum precision precision = VIEW_ROUGH; precision <= VIEW_TIGHT; precision++) {
      struct view view = view_of(access, precision);
      int64_t points = 0;
      for (int i = 0; i < count; i++)
        if (events[i].access == access) {
          check_holds(&view, &events[i]);
          points++;
        }
      if (view.exact && !view.empty) {
        CHECK(view.spread_count == 0 && points == box_size(&view.box, ~0u));
        exact++;
      }
    }
  }
  assert_true(exact > 1000);
}

TEST(no_gap_is_wider_than_the_widest_gap) {
  while (next_trial(3000)) {
    NEST(between(1, 4), between(1, 4), between(1, 4));
    int size = (int)between(1, 8);
    struct view view =
        view_of(ACCESS(READ, 0, BASE, size, between(-70, 70), between(-20, 20), between(-8, 8)),
                VIEW_ROUGH);
    bool touched[512] = {0};
    int count;
    const struct event *events = model_events(&count);
    for (int i = 0; i < count; i++)
      for (int byte = 0; byte < size; byte++)
        touched[events[i].address + byte - view.low] = true;
    for (int64_t at = 0, gap = 0; at < view.high - view.low; at++) {
      gap = touched[at] ? 0 : gap + 1;
      CHECK(gap <= view_widest_gap(&view));
    }
  }
}

TEST(a_whole_grid_is_dense_and_its_interior_is_not) {
  NEST(10, 20);
  struct view whole = view_of(ACCESS(READ, 0, BASE, 8, -8, 80), VIEW_ROUGH);
  struct view interior = view_of(ACCESS(READ, 0, BASE, 8, 176, 8), VIEW_ROUGH);
  assert_int_equal(view_widest_gap(&whole), 0);
  assert_int_equal(view_widest_gap(&interior), 16);
}

TEST(evenly_spaced_rows_become_a_stride_unless_one_is_out_of_line) {
  enum { ROWS = 1500, PITCH = 96 };
  static int64_t rows[ROWS];
  for (int i = 0; i < ROWS; i++)
    rows[i] = BASE + i * PITCH;
  NEST(ROWS, 10);
  struct stencil_access *access = ACCESS(READ, 0, 0, 8, 0, 8);
  model_row(access, model_table(0, rows));
  struct view view = view_of(access, VIEW_ROUGH);
  assert_true(view.exact);
  assert_int_equal(view.base, BASE);
  assert_int_equal(view.strides[0], PITCH);

  for (int odd = 0; odd < ROWS; odd++) {
    rows[odd] = BASE - 1000;
    view = view_of(access, VIEW_ROUGH);
    assert_false(view.exact);
    assert_int_equal(view.low, BASE - 1000);
    rows[odd] = BASE + odd * PITCH;
  }
}

static int64_t every_third_from(const int64_t *counters, int64_t first) {
  return counters[0] >= first && (counters[0] - first) % 3 == 0 ? 0 : STENCIL_ABSENT;
}

TEST(a_guard_narrows_a_tight_view_and_is_not_run_for_a_rough_one) {
  NEST(2000);
  struct stencil_access *access = ACCESS(READ, 0, BASE, 8, 8);
  int guard = model_probe(1, every_third_from, 600);
  model_guard(access, guard);
  assert_int_equal(view_of(access, VIEW_ROUGH).low, BASE);
  assert_int_equal(model.inspected, 0);

  struct view view = view_of(access, VIEW_TIGHT);
  assert_int_equal(view.low, BASE + 8 * 600);
  assert_int_equal(view.high, BASE + 8 * 1999);
  assert_int_equal(view.box.spans[0].step, 3);

  *model_parameter(guard) = 2000;
  assert_true(view_of(access, VIEW_TIGHT).empty);
}

static int64_t row_plus(const int64_t *counters, int64_t extra) {
  return counters[0] + extra;
}

TEST(a_loop_whose_count_varies_is_as_long_as_its_longest_run) {
  NEST(100);
  int triangle = model_loop(0, 0, model_probe(1, row_plus, 1));
  int never = model_loop(0, 0, model_probe(1, every_third_from, 100));
  assert_true(model_check(VIEW_ROUGH));
  assert_int_equal(model.launch.counts[triangle], 100);
  assert_int_equal(model.launch.counts[never], 0);
}

TEST(a_count_too_large_to_reckon_with_is_refused) {
  NEST(INT64_MAX);
  assert_true(model_refuses("a loop's count is too large to check"));
  NEST(100);
  model_loop(0, 0, model_probe(1, row_plus, -1));
  assert_true(model_refuses("a loop's count is too large to check"));
}

static int64_t extreme(void) {
  static const int64_t values[] = {INT64_MIN + 100, INT64_MAX - 100, 1ll << 57, -(1ll << 57)};
  int64_t most = 1ll << between(0, 61);
  return one_in(6) ? values[between(0, 3)] + between(-2, 2) : between(-most, most);
}

TEST(extreme_addresses_overflow_nothing_and_never_clear_a_certain_conflict) {
  while (next_trial(5000)) {
    int64_t table[3] = {extreme(), extreme(), extreme()}, address = extreme();
    NEST(3, between(1, 1ll << between(0, 58)));
    if (one_in(3))
      model_make_wavefront();
    // The two meet at the first point, where the read is frozen.
    for (int i = 0; i < 2; i++) {
      struct stencil_access *access =
          ACCESS(i ? READ | STENCIL_FROZEN : WRITE, i, address, 8, extreme(), extreme());
      if (trial % 2)
        model_row(access, model_table(0, table));
    }
    CHECK(!model_check(VIEW_TIGHT));
  }
}
