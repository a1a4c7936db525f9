#include "fake_gpu.h"
#include "rt/gpu/run.h"

#include <string.h>
#include <sys/mman.h>

static char before[MODEL_ARENA_BYTES], expected[MODEL_ARENA_BYTES];
static bool touched[MODEL_ARENA_BYTES];

// Returns whether the nest is one for a GPU.
static bool start_random_nest(void) {
  model_randomise();
  if ((model.nest.flags & STENCIL_WAVEFRONT) || !model_check(VIEW_TIGHT))
    return false;
  fake_gpu_start();
  fill_randomly(before, sizeof before);
  memcpy(model_arena, before, sizeof before);
  model_run_original();
  memcpy(expected, model_arena, sizeof expected);
  memcpy(model_arena, before, sizeof before);
  return true;
}

static void find_touched_bytes(void) {
  int count;
  const struct event *events = model_events(&count);
  memset(touched, false, sizeof touched);
  for (int i = 0; i < count; i++)
    memset(touched + (events[i].address - (int64_t)model_arena), true, events[i].access->size);
}

// As another thread may, while the kernel runs.
static void change_untouched_bytes(void) {
  for (int at = 0; at < MODEL_ARENA_BYTES; at++)
    if (!touched[at])
      expected[at] = ++model_arena[at];
}

TEST(the_writes_come_back_and_no_other_byte_does) {
  int launches = 0;
  while (next_trial(2500)) {
    if (!start_random_nest())
      continue;
    find_touched_bytes();
    fake_gpu.on_launch = change_untouched_bytes;
    CHECK(fake_gpu_run());
    CHECK(memcmp(model_arena, expected, sizeof expected) == 0);
    launches++;
  }
  assert_true(launches > 700);
}

TEST(a_failure_of_any_call_to_the_driver_changes_nothing) {
  int failures = 0;
  while (next_trial(200)) {
    if (!start_random_nest())
      continue;
    CHECK(fake_gpu_run());
    memcpy(model_arena, before, sizeof before);
    for (int calls = fake_gpu.calls - fake_gpu.loads, call = 1; call <= calls; call++, failures++) {
      fake_gpu.calls = 0;
      fake_gpu.failing_call = call;
      CHECK(!fake_gpu_run());
      CHECK(strcmp(model.launch.reason, "the device failed") == 0);
      CHECK(memcmp(model_arena, before, sizeof before) == 0);
    }
  }
  assert_true(failures > 200);
}

TEST(a_failure_of_any_allocation_changes_nothing) {
  int failures = 0;
  while (next_trial(200)) {
    if (!start_random_nest())
      continue;
    for (int number = 1;; number++, failures++) {
      fail_allocation(number);
      bool done = gpu_run(&model.launch, &fake_gpu.device), failed = fail_allocation(0);
      fake_gpu_release();
      CHECK(memcmp(model_arena, done ? expected : before, sizeof before) == 0);
      if (done)
        break;
      CHECK(failed && strstr(model.launch.reason, "memory"));
    }
  }
  assert_true(failures > 200);
}

enum { ROWS = 4, COLUMNS = PAGE_BYTES / 8, PAGES = 4 * ROWS };

// Updates whole pages, and gives all the pages between them this protection.
static void update_pages(const int numbers[ROWS], bool through_table, int protection) {
  char *pages = map_pages(PAGES);
  int64_t rows[ROWS];
  mprotect(pages, PAGES * PAGE_BYTES, protection);
  for (int i = 0; i < ROWS; i++) {
    rows[i] = (int64_t)pages + numbers[i] * PAGE_BYTES;
    mprotect(pointer_to(rows[i]), PAGE_BYTES, PROT_READ | PROT_WRITE);
    fill_randomly(pointer_to(rows[i]), PAGE_BYTES);
    memcpy(before + i * PAGE_BYTES, pointer_to(rows[i]), PAGE_BYTES);
  }
  NEST(ROWS, COLUMNS);
  if (through_table)
    model_row(ACCESS(READ | WRITE, 0, 0, 8, 0, 8), model_table(0, rows));
  else
    ACCESS(READ | WRITE, 0, rows[0], 8, rows[1] - rows[0], 8);
  fake_gpu_start();
  assert_true(fake_gpu_run());

  NEST(ROWS, COLUMNS);
  ACCESS(READ | WRITE, 0, before, 8, PAGE_BYTES, 8);
  model_run_original();
  for (int i = 0; i < ROWS; i++)
    assert_memory_equal(pointer_to(rows[i]), before + i * PAGE_BYTES, PAGE_BYTES);
}

TEST(pages_between_the_rows_are_not_read_if_they_would_fault_and_are_never_written) {
  for (int protection = PROT_NONE; protection <= PROT_READ; protection += PROT_READ) {
    update_pages((const int[]){0, 2, 4, 6}, false, protection);
    update_pages((const int[]){9, 0, 15, 4}, true, protection);
  }
}

static void do_nothing(const int64_t *counters, int64_t *states) {
  (void)counters, (void)states;
}

TEST(an_access_that_may_not_happen_may_point_anywhere) {
  char *pages = map_pages(3);
  mprotect(pages, 3 * PAGE_BYTES, PROT_NONE);
  mprotect(pages + PAGE_BYTES, PAGE_BYTES, PROT_READ);
  const int64_t addresses[] = {0, -PAGE_BYTES, (int64_t)pages};
  for (int i = 0; i < LENGTH(addresses); i++)
    for (int flags = STENCIL_READ; flags <= (STENCIL_READ | STENCIL_WRITE); flags++) {
      NEST(3 * COLUMNS);
      ACCESS(flags, 0, addresses[i], 8, 8);
      fake_gpu_start();
      fake_gpu.on_point = do_nothing;
      assert_true(fake_gpu_run());
    }
}

TEST(a_sweep_sends_its_source_and_fetches_its_target_once) {
  enum { N = 512, BYTES = 8 * N };
  NEST(N - 2);
  for (int i = 0; i < 3; i++)
    ACCESS(READ, 0, model_arena + 8 * i, 8, 8);
  ACCESS(WRITE, 1, model_arena + 2 * BYTES, 8, 8);
  fake_gpu_start();
  assert_true(fake_gpu_run());
  assert_int_equal(fake_gpu.uploaded, BYTES);
  assert_int_equal(fake_gpu.downloaded, BYTES - 16);
}

TEST(a_large_read_with_gaps_arrives_whole) {
  enum { POINTS = 1000, STRIDE = 10007, BYTES = POINTS * STRIDE };
  char *source = map_pages(BYTES / PAGE_BYTES + 1);
  fill_randomly(source, BYTES);
  NEST(POINTS);
  ACCESS(READ, 0, source, 8, STRIDE);
  ACCESS(WRITE, 1, model_arena, 8, 8);
  model_run_original();
  memcpy(expected, model_arena, 8 * POINTS);
  memset(model_arena, 0, 8 * POINTS);
  fake_gpu_start();
  assert_true(fake_gpu_run());
  assert_memory_equal(model_arena, expected, 8 * POINTS);
}

TEST(rows_far_apart_are_not_copied) {
  const int64_t rows[] = {(int64_t)model_arena, (int64_t)model_arena + (1ll << 40),
                          (int64_t)model_arena + 64};
  NEST(LENGTH(rows), 4);
  model_row(ACCESS(READ, 0, 0, 8, 0, 8), model_table(0, rows));
  fake_gpu_start();
  assert_false(fake_gpu_run());
  assert_string_equal(model.launch.reason, "its data is too scattered to copy to a GPU");
  assert_int_equal(fake_gpu.uploaded, 0);
}
