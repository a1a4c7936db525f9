#include "fake_gpu.h"
#include "rt/base/settings.h"
#include "rt/cpu/run.h"
#include "rt/gpu/run.h"

#include <fenv.h>
#include <string.h>

static unsigned char visits[1 << 20];

// The number of a point, or of a run of this length, in the kernels' order.
static int64_t number_of(const int64_t *counters, int64_t length) {
  int64_t number = 0;
  for (int place = 0; place < model.nest.band; place++) {
    int64_t depth = model.nest.order[place], run = place == model.nest.band - 1 ? length : 1;
    number = number * divide_up(model.launch.counts[depth], run) + counters[depth] / run;
  }
  return number;
}

static void count_visit(const int64_t *counters, int64_t *states) {
  (void)states;
  visits[number_of(counters, 1)]++;
}

// Returns how many launches it took.
static int visit_grid(void) {
  memset(visits, 0, sizeof visits);
  fake_gpu.on_point = count_visit;
  CHECK(fake_gpu_run());
  for (int64_t point = launch_points(&model.launch) - 1; point >= 0; point--)
    CHECK(visits[point] == 1);
  return fake_gpu.launches;
}

TEST(a_grid_of_any_depth_runs_every_point_once) {
  while (next_trial(200)) {
    int64_t counts[STENCIL_MAX_DEPTH + 1] = {0};
    for (int64_t depth = between(0, STENCIL_MAX_DEPTH - 1); depth >= 0; depth--)
      counts[depth] = between(1, 4);
    model_start(counts);
    model_shuffle_order();
    fake_gpu_start();
    CHECK(visit_grid() == 1 || model.nest.grid > 3);
  }
}

TEST(an_axis_with_too_many_groups_is_split) {
  for (int axis = 0; axis < 3; axis++)
    for (int extra = 0; extra < 2; extra++) {
      int64_t counts[] = {2, 1, 2, 0};
      counts[axis] = 2 * DRIVER_MAX_GROUPS + extra;
      model_start(counts);
      fake_gpu_start();
      static const struct stencil_shape shape = {1, {2, 2, 2}, STENCIL_NONE, 1};
      model_variant(STENCIL_ON_GPU)->shapes = &shape;
      assert_int_equal(visit_grid(), 1 + extra);
    }
}

// Neither associative nor commutative, so the result tells how the segments were grouped.
static void hash_in(int64_t *earlier, const int64_t *later) {
  *earlier = (int64_t)mix(*earlier, *later);
}

static int64_t segment_length(void) {
  return model.nest.loop_count > model.nest.band ? 1 : STENCIL_SEGMENT;
}

static void write_segment(const int64_t *counters, int64_t *states) {
  int64_t segment = number_of(counters, segment_length());
  states[segment] = segment;
}

static void fold_box(const int64_t *words, const int64_t *first, const int64_t *end, int64_t *state,
                     const int64_t *shifts) {
  (void)words, (void)shifts;
  int64_t counters[STENCIL_MAX_DEPTH] = {0}, line = model.nest.order[model.nest.band - 1];
  memcpy(counters, first, (size_t)model.nest.band * sizeof *first);
  do
    if ((counters[line] - first[line]) % segment_length() == 0)
      hash_in(state, &(int64_t){number_of(counters, segment_length())});
  while (model_next_point(first, end, counters));
}

static void start_reduction(void) {
  NEST(between(1, 4), between(1, 400), one_in(2) ? between(1, 9) : 0);
  model_shuffle_order();
  if (one_in(4))
    model_loop((int)model.nest.band - 1, 2, STENCIL_NONE);
  model_set_results(hash_in, 7);
  model_set_kernel(fold_box);
  fake_gpu_start();
  fake_gpu.on_point = write_segment;
}

TEST(results_are_grouped_as_on_any_number_of_threads) {
  while (next_trial(200)) {
    start_reduction();
    CHECK(model_check(VIEW_TIGHT));
    model.launch.work = 1ll << between(10, 30);
    *model_result() = trial;
    CHECK(gpu_run(&model.launch, &fake_gpu.device));
    int64_t on_gpu = *model_result();
    *model_result() = trial;
    settings.threads = (int)between(1, 7);
    CHECK(cpu_run(&model.launch));
    CHECK(on_gpu != trial && *model_result() == on_gpu);
  }
}

TEST(any_failure_leaves_the_results_as_they_were) {
  start_reduction();
  assert_true(fake_gpu_run());
  *model_result() = 0;
  for (int calls = fake_gpu.calls - fake_gpu.loads, call = 1; call <= calls; call++) {
    fake_gpu.calls = 0;
    fake_gpu.failing_call = call;
    assert_false(fake_gpu_run());
    assert_int_equal(*model_result(), 0);
  }
  fake_gpu.failing_call = 0;
  int number = 1;
  for (fail_allocation(1); !gpu_run(&model.launch, &fake_gpu.device); fail_allocation(++number)) {
    assert_int_equal(*model_result(), 0);
    assert_int_equal(fake_gpu.buffers, 0);
  }
  assert_true(number > 1);
}

TEST(a_kernel_is_loaded_once_even_if_that_fails) {
  for (int fails = 0; fails < 2; fails++) {
    NEST(4);
    fake_gpu_start();
    fake_gpu.failing_call = fails;
    for (int launch = 0; launch < 3; launch++) {
      assert_int_equal(fake_gpu_run(), !fails);
      assert_string_equal(model.launch.reason, fails ? "the device failed" : "");
    }
    assert_int_equal(fake_gpu.loads, 1);
  }
}

TEST(a_nest_without_an_image_says_why_and_leaves_the_device_alone) {
  NEST(4);
  fake_gpu_start();
  model.nest.variant_count = 1;
  model.nest.why_no_image = "it calls exp";
  assert_false(fake_gpu_run());
  assert_string_equal(model.launch.reason, "it calls exp");
  assert_int_equal(fake_gpu.calls, 0);
}

TEST(a_rounding_mode_keeps_a_nest_off_the_gpu_and_a_raised_flag_does_not) {
  NEST(4);
  fake_gpu_start();
  feraiseexcept(FE_INVALID);
  assert_true(fake_gpu_run());
  fesetround(FE_DOWNWARD);
  bool done = fake_gpu_run();
  fesetenv(FE_DFL_ENV);
  assert_false(done);
  assert_string_equal(model.launch.reason, "the floating-point modes are not the default ones");
}

static int64_t next_around(const int64_t *counters, int64_t count) {
  return (counters[0] + 1) % count;
}

static int64_t inspected_by_a_launch(void) {
  model.inspected = 0;
  assert_true(fake_gpu_launch(&fake_gpu.device));
  return model.inspected;
}

TEST(a_repeated_launch_is_not_inspected_again) {
  NEST(100);
  int probe = model_probe(1, next_around, 100);
  model_term(ACCESS(READ, 0, model_arena, 8, 0), probe, 8);
  fake_gpu_start();
  assert_true(inspected_by_a_launch() >= 100);
  assert_int_equal(inspected_by_a_launch(), 0);
  *model_parameter(probe) = 50;
  assert_true(inspected_by_a_launch() >= 100);
  fake_gpu_release();
}
