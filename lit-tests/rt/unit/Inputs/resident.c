#include "rt/gpu/resident.h"
#include "fake_gpu.h"
#include "rt/gpu/run.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define ARENA ((int64_t)model_arena)
#define BYTES_AT(address, size) RANGES_OF((int64_t)(address), (int64_t)(address) + (size))

// A random program runs both through the runtime and on plain memory.

static char plain[MODEL_ARENA_BYTES];
// Since the last release: this thread has touched the byte, or has promised that no other will.
static bool owned[MODEL_ARENA_BYTES];
// Another thread has written it since the last release, so this one may not touch it.
static bool foreign[MODEL_ARENA_BYTES];
static struct model nests[4];

static struct range random_range(int64_t widest) {
  int64_t width = between(1, widest), reach = one_in(4) ? 1500 : 250;
  int64_t low = MODEL_ARENA_BYTES / 2 + between(-reach, reach) - width / 2;
  return (struct range){low, low + width};
}

// In addresses.
static struct ranges random_set(void) {
  struct ranges set = {0};
  for (int64_t series = between(1, 2); series > 0; series--) {
    struct range range = random_range(one_in(4) ? 900 : 12);
    for (int64_t left = one_in(2) ? 1 : between(2, 14), pitch = between(1, 60); left > 0; left--)
      CHECK(ranges_add(&set, ARENA + range.low + left * pitch, ARENA + range.high + left * pitch));
  }
  return set;
}

static void release(const struct ranges *kept) {
  resident_release(kept);
  CHECK(kept->count || fake_gpu.buffers == 0);
  memset(owned, false, sizeof owned);
  memset(foreign, false, sizeof foreign);
  int64_t low = 0;
  for (int64_t i = 0; i <= kept->count; i++) {
    int64_t high = i < kept->count ? kept->items[i].low - ARENA : MODEL_ARENA_BYTES;
    CHECK(memcmp(model_arena + low, plain + low, (size_t)(high - low)) == 0);
    low = i < kept->count ? kept->items[i].high - ARENA : high;
    memset(owned + high, true, (size_t)(low - high));
  }
}

static void release_some(void) {
  struct ranges kept = one_in(5) ? (struct ranges){0} : random_set();
  if (one_in(3))
    CHECK(ranges_add(&kept, ARENA + 1000, ARENA + MODEL_ARENA_BYTES - between(1000, 8000)));
  for (int at = 0; at < MODEL_ARENA_BYTES; at++) // nobody may promise another thread's bytes
    CHECK(!foreign[at] || ranges_remove(&kept, ARENA + at, ARENA + at + 1));
  release(&kept);
  ranges_free(&kept);
}

// Returns whether this thread may touch the bytes.
static bool claim(int64_t address, int64_t size) {
  if (memchr(foreign + (address - ARENA), true, (size_t)size))
    return false;
  memset(owned + (address - ARENA), true, (size_t)size);
  return true;
}

static void write_as_another_thread(void) {
  struct range range = random_range(40);
  for (int64_t at = range.low; at < range.high; at++)
    if (!owned[at]) {
      foreign[at] = true;
      plain[at] = ++model_arena[at];
    }
}

static void run_on_plain_memory(void) {
  int64_t counters[STENCIL_MAX_DEPTH] = {0}, shifts[MODEL_PARTS];
  for (int i = 0; i < MODEL_PARTS; i++)
    shifts[i] = (int64_t)plain - ARENA;
  do
    model_run_point(counters, shifts);
  while (model_next_point((const int64_t[STENCIL_MAX_DEPTH]){0}, model.launch.counts, counters));
}

static void load_nest(const struct model *nest) {
  legality_release(&model.launch);
  model = *nest;
}

static bool has_cell(void) {
  return model.accesses[model.nest.access_count - 1].flags & STENCIL_CELL;
}

static void make_nest(struct model *nest) {
  do {
    model_randomise();
    if (one_in(4)) { // enough adjacent bytes for a move
      NEST(between(20, 90));
      ACCESS(between(1, 3) | (one_in(2) ? STENCIL_ALWAYS : 0), 0, ARENA + random_range(720).low, 8,
             8);
    }
    for (int i = 0; i < model.nest.access_count; i++)
      for (int k = 0; k < model.accesses[i].term_count; k++) {
        struct stencil_term *term = &model.accesses[i].terms[k];
        term->is_row = !term->ranged && one_in(2);
      }
  } while ((model.nest.flags & STENCIL_WAVEFRONT) || has_cell() || !model_check(VIEW_TIGHT));
  fake_gpu_add_image();
  *nest = model;
  nest->launch = (struct launch){0};
}

// A failure that leaves work half done is fatal unless the host has the old values.
static void plan_failure(void) {
  fake_gpu.failing_call = one_in(8) ? fake_gpu.calls + (int)between(1, 4) : 0;
  fake_gpu.fails_early = !fake_gpu.failing_call || one_in(2);
  if (!fake_gpu.fails_early)
    resident_sync(ALL_ADDRESSES, false);
}

static void launch_some_nest(void) {
  load_nest(&nests[between(0, LENGTH(nests) - 1)]);
  int count;
  const struct event *events = model_events(&count);
  for (int i = 0; i < count; i++)
    if (!claim(events[i].address, events[i].access->size))
      return;
  bool on_cpu = one_in(8);
  plan_failure();
  if (on_cpu)
    CHECK(model_check(VIEW_ROUGH));
  if (on_cpu || !fake_gpu_launch(one_in(5) ? &fake_gpu.second : &fake_gpu.device)) {
    resident_sync_launch(&model.launch);
    model_run_original();
  }
  run_on_plain_memory();
}

static void touch(const struct ranges *set, bool writes) {
  for (int64_t i = 0; i < set->count; i++)
    if (!claim(set->items[i].low, set->items[i].high - set->items[i].low))
      return;
  bool discards = writes && one_in(8);
  if (discards)
    resident_discard(set);
  resident_sync(set, writes);
  for (int64_t i = 0; i < set->count; i++)
    for (int64_t at = set->items[i].low - ARENA; at < set->items[i].high - ARENA; at++) {
      CHECK(discards || model_arena[at] == plain[at]);
      if (discards || (writes && at % 3))
        model_arena[at] = plain[at] = (char)mix(at, fake_gpu.calls);
    }
}

static void touch_some(void) {
  struct ranges set = random_set();
  bool writes = one_in(2);
  if (one_in(2))
    touch(&set, writes);
  else
    for (int64_t i = 0; i < set.count; i++)
      touch(RANGES_OF(set.items[i].low, set.items[i].high), writes);
  ranges_free(&set);
}

static int moves_on_device;

static void move_or_fill(void) {
  struct range to = random_range(300);
  int64_t size = to.high - to.low, from = to.low + between(-300, 300), byte = between(0, 255);
  bool moves = !one_in(3);
  if (!claim(ARENA + to.low, size) || (moves && !claim(ARENA + from, size)))
    return;
  plan_failure();
  bool done = moves ? resident_move(ARENA + to.low, ARENA + from, size)
                    : resident_fill(ARENA + to.low, (int)byte, size);
  moves_on_device += done;
  if (!done && moves)
    resident_sync(BYTES_AT(ARENA + from, size), false);
  if (!done)
    resident_sync(BYTES_AT(ARENA + to.low, size), true);
  for (char *memory = done ? plain : model_arena; memory; memory = memory == plain ? NULL : plain)
    if (moves)
      memmove(memory + to.low, memory + from, (size_t)size);
    else
      memset(memory + to.low, (int)byte, (size_t)size);
}

TEST(any_program_computes_what_it_would_on_plain_memory) {
  static void (*const actions[])(void) = {
      launch_some_nest, launch_some_nest, launch_some_nest, launch_some_nest,       touch_some,
      touch_some,       move_or_fill,     release_some,     write_as_another_thread};
  int launches = 0;
  while (next_trial(1500)) {
    for (int i = 0; i < LENGTH(nests); i++)
      make_nest(&nests[i]);
    fake_gpu_start();
    fake_gpu.spares_downloads = true;
    fake_gpu.capacity = one_in(4) ? between(300, 4000) : 0;
    fill_randomly(plain, sizeof plain);
    memcpy(model_arena, plain, sizeof plain);
    release(&(struct ranges){0});
    for (int step = 0; step < 80; step++)
      actions[between(0, LENGTH(actions) - 1)]();
    release(&(struct ranges){0});
    launches += fake_gpu.launches;
  }
  assert_in_range(launches, 10000, INT32_MAX);
  assert_in_range(moves_on_device, 200, INT32_MAX);
}

// What crosses, and in how many calls, for typical programs.

enum {
  N = 64,
  ROW = 8 * N,
  GRID = N * ROW,
  INTERIOR = 8 * (N - 2) * (N - 2),
  SOURCE = GRID - 4 * 8
};

static _Alignas(PAGE_BYTES) char grids[3][GRID + PAGE_BYTES];
static char *const a = grids[0] + 8, *const b = grids[1] + 8, *const c = grids[2] + 8;

static void start(void) {
  NEST(1);
  fake_gpu_start();
  fill_randomly(grids, sizeof grids);
}

static void launch_on(struct device *device) {
  fake_gpu_add_image();
  CHECK(fake_gpu_launch(device));
}

static void describe_sweep(char *to, const char *from, int write_flags) {
  NEST(N - 2, N - 2);
  const int offsets[] = {8, ROW, ROW + 8, ROW + 16, 2 * ROW + 8};
  for (int i = 0; i < LENGTH(offsets); i++)
    ACCESS(READ, 0, from + offsets[i], 8, ROW, 8);
  ACCESS(write_flags, 1, to + ROW + 8, 8, ROW, 8);
}

static void sweep(char *to, const char *from) {
  describe_sweep(to, from, WRITE);
  launch_on(&fake_gpu.device);
}

static void update(char *array, int64_t size, int flags) {
  NEST(size / 8);
  ACCESS(flags, 0, array, 8, 8);
  launch_on(&fake_gpu.device);
}

// Checks what has crossed since the last time.
#define CROSSED(up_calls, up_bytes, down_calls, down_bytes)                                        \
  do {                                                                                             \
    assert_in_range(fake_gpu.uploads, 0, up_calls);                                                \
    assert_int_equal(fake_gpu.uploaded, up_bytes);                                                 \
    assert_in_range(fake_gpu.downloads, 0, down_calls);                                            \
    assert_int_equal(fake_gpu.downloaded, down_bytes);                                             \
    forget_counts();                                                                               \
  } while (0)

static void forget_counts(void) {
  fake_gpu.uploaded = fake_gpu.downloaded = fake_gpu.uploads = fake_gpu.downloads = 0;
}

TEST(grids_cross_once_each_way_however_many_steps_run) {
  for (int flags = STENCIL_WRITE; flags <= WRITE; flags += STENCIL_ALWAYS) {
    start();
    for (int step = 0; step < 10; step++) {
      describe_sweep(step % 2 ? a : b, step % 2 ? b : a, flags);
      launch_on(&fake_gpu.device);
    }
    fake_gpu_release();
    CROSSED(10, 2 * SOURCE - (flags == WRITE ? INTERIOR : 0), 2, 2 * INTERIOR);
    assert_int_equal(fake_gpu.allocations, 3);
  }
}

TEST(columns_and_faces_cross_as_rectangles) {
  start();
  update(a, GRID, WRITE);
  struct ranges columns = {0}, face = {0};
  for (int64_t row = (int64_t)a; row < (int64_t)a + GRID; row += ROW)
    CHECK(ranges_add(&columns, row + 8, row + 16) && ranges_add(&columns, row + 80, row + 96));
  resident_sync(&columns, true);
  update(a, GRID, READ | WRITE);
  CROSSED(2, 24 * N, 2, 24 * N);
  for (int plane = 1; plane < 15; plane++)
    for (int row = 1; row < 15; row++) {
      int64_t address = (int64_t)a + (plane * 16 + row) * 128;
      CHECK(ranges_add(&face, address, address + 8));
    }
  resident_sync(&face, true);
  update(a, GRID, READ);
  CROSSED(1, 8 * 14 * 14, 1, 8 * 14 * 14);
  ranges_free(&columns);
  ranges_free(&face);
}

TEST(a_host_loop_over_elements_makes_few_calls) {
  const int strides[] = {8, -8, 24, ROW, -ROW};
  for (int i = 0; i < 2 * LENGTH(strides); i++) {
    int64_t stride = strides[i / 2], count = GRID / 2 / abs64(stride);
    start();
    update(a, GRID, WRITE);
    update(b, GRID, WRITE);
    for (int64_t k = 0; k < count; k++) {
      resident_sync(BYTES_AT(a + GRID / 2 + k * stride, 8), i % 2);
      resident_sync(BYTES_AT(b + GRID / 2 + k * stride, 8), false);
    }
    update(a, GRID, READ);
    assert_in_range(fake_gpu.downloads, 2, 24);
    assert_in_range(fake_gpu.downloaded, 16 * count, 32 * count + 128);
    assert_int_equal(fake_gpu.uploads, i % 2);
  }
}

TEST(scattered_touches_soon_take_the_whole_array) {
  start();
  update(a, GRID, WRITE);
  for (int i = 0; i < 2000; i++)
    resident_sync(BYTES_AT(a + 8 * between(0, N * N - 1), 8), true);
  update(a, GRID, READ);
  assert_in_range(fake_gpu.downloads + fake_gpu.uploads, 2, 100);
}

TEST(a_probe_and_a_source_move_only_themselves) {
  start();
  update(a, GRID, WRITE);
  for (int step = 0; step < 100; step++) {
    resident_sync(BYTES_AT(a + 8 * step, 8), false);
    resident_sync(BYTES_AT(a + 9 * ROW, 8), true);
    update(a, GRID, READ | WRITE);
    CROSSED(1, 8, 2, 16);
  }
}

TEST(bounds_that_grow_with_time_cause_few_copies) {
  start();
  for (int64_t size = 8; size <= GRID / 2; size += 8)
    update(a + GRID / 2 - size, 2 * size, READ | WRITE);
  assert_int_equal(fake_gpu.uploaded, GRID);
  assert_int_equal(fake_gpu.downloaded, 0);
  assert_in_range(fake_gpu.allocations, 1, 16);
}

TEST(a_launch_for_each_row_makes_few_buffers) {
  start();
  for (int64_t row = 0; row < GRID / 16; row++)
    update(a + 16 * row, 8, READ | WRITE);
  assert_in_range(fake_gpu.buffers, 1, 64);
  assert_int_equal(fake_gpu.uploaded, GRID / 2);
  assert_int_equal(fake_gpu.downloaded, 0);
}

TEST(kept_rows_of_a_table_are_not_sent_again) {
  enum { ROWS = 40, WIDTH = 256 };
  for (int variant = 0; variant < 4; variant++) {
    start();
    int64_t rows[ROWS];
    struct ranges kept = {0};
    for (int i = 0; i < ROWS; i++) {
      rows[i] =
          (int64_t)a + (variant % 2 ? i * 7 % ROWS * ROW + 8 * between(0, 9) : i * (WIDTH + 16));
      CHECK(ranges_add(&kept, rows[i], rows[i] + WIDTH));
    }
    for (int step = 0; step < 4; step++) {
      NEST(ROWS, WIDTH / 8);
      int flags = STENCIL_READ | (variant / 2 ? STENCIL_WRITE : WRITE);
      model_row(ACCESS(flags, 0, 0, 8, 0, 8), model_table(0, rows));
      launch_on(&fake_gpu.device);
      resident_release(&kept);
    }
    assert_true(fake_gpu.uploads == 1 && fake_gpu.downloads == 0 && fake_gpu.allocations == 1);
    fake_gpu_release();
    assert_int_equal(fake_gpu.downloads, 1);
    ranges_free(&kept);
  }
}

TEST(only_what_sticks_out_of_a_section_crosses_again) {
  start();
  for (int step = 0; step < 3; step++) {
    update(a, GRID, STENCIL_READ | STENCIL_WRITE);
    resident_release(BYTES_AT(a, GRID - 16));
    CROSSED(1, step ? 16 : GRID, 1, 16);
  }
}

TEST(memory_that_is_released_may_be_unmapped) {
  start();
  char *pages = map_pages(3);
  update(pages, 3 * PAGE_BYTES, STENCIL_READ | STENCIL_WRITE);
  resident_release(BYTES_AT(pages + PAGE_BYTES, PAGE_BYTES));
  mprotect(pages, PAGE_BYTES, PROT_NONE);
  mprotect(pages + 2 * PAGE_BYTES, PAGE_BYTES, PROT_NONE);
  for (int at = 0; at < PAGE_BYTES; at += 8)
    resident_sync(BYTES_AT(pages + PAGE_BYTES + at, 8), true);
  fake_gpu_release();
}

TEST(a_kernel_on_the_cpu_fetches_only_what_it_reads) {
  start();
  update(a, GRID, WRITE);
  NEST(N);
  ACCESS(READ, 0, a + ROW - 8, 8, ROW);
  ACCESS(WRITE, 0, a, 8, ROW);
  CHECK(model_check(VIEW_ROUGH));
  resident_sync_launch(&model.launch);
  update(a, GRID, READ);
  CROSSED(1, 8 * N, 1, 8 * N);
}

TEST(moves_and_fills_of_resident_data_stay_on_the_device) {
  start();
  assert_false(resident_move((int64_t)b, (int64_t)a, GRID) || resident_fill((int64_t)a, 0, GRID));
  update(a, GRID, WRITE);
  assert_true(resident_move((int64_t)b, (int64_t)a, GRID));
  assert_true(resident_move((int64_t)b + 8, (int64_t)b, GRID - 8));
  assert_true(resident_fill((int64_t)a, 0, GRID));
  assert_false(resident_move((int64_t)c, (int64_t)a, ROW));
  resident_discard(BYTES_AT(a, GRID));
  fake_gpu_release();
  CROSSED(0, 0, 1, GRID);
}

TEST(a_full_device_evicts_what_has_been_idle_for_longest) {
  start();
  fake_gpu.capacity = 5 * GRID / 2;
  update(a, GRID, WRITE);
  update(b, GRID, WRITE);
  update(a, GRID, READ);
  update(c, GRID, WRITE);
  update(a, GRID, READ);
  CROSSED(0, 0, 1, GRID);
  fake_gpu.capacity = GRID;
  describe_sweep(b, a, WRITE);
  fake_gpu_add_image();
  assert_false(fake_gpu_launch(&fake_gpu.device));
  assert_string_equal(model.launch.reason, "the device is out of memory");
  assert_false(resident_has_buffers());
}

static void expect_loss(void (*action)(void)) {
  int ends[2], status;
  char message[200] = "";
  CHECK(pipe(ends) == 0);
  fflush(stdout);
  if (fork() == 0) {
    dup2(ends[1], STDERR_FILENO);
    action();
    _exit(0);
  }
  close(ends[1]);
  CHECK(read(ends[0], message, sizeof message - 1) > 0 && wait(&status) > 0 && status != 0);
  close(ends[0]);
  assert_string_equal(message, "stencil: data that only fake:0 held is lost: the device failed\n");
}

static void fail_to_fetch(void) {
  fake_gpu.failing_call = fake_gpu.calls + 1;
  resident_sync(BYTES_AT(a, 8), false);
}

static void fail_to_launch(void) {
  fake_gpu.failing_call = fake_gpu.calls + 1;
  CHECK(!fake_gpu_launch(&fake_gpu.device));
}

TEST(losing_the_only_copy_ends_the_program) {
  start();
  update(a, GRID, READ | WRITE);
  expect_loss(fail_to_fetch);
  expect_loss(fail_to_launch);
  sweep(b, a);
  fail_to_launch(); // the CPU will write all that this has spoilt
}

static void *sweep_and_exit(void *unused) {
  sweep(b, a);
  return unused;
}

TEST(a_threads_buffers_are_its_own_and_go_when_it_does) {
  start();
  update(c, GRID, WRITE);
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, sweep_and_exit, NULL) == 0 &&
        pthread_join(thread, NULL) == 0);
  assert_int_equal(fake_gpu.buffers, 1);
  fake_gpu_release();
}
