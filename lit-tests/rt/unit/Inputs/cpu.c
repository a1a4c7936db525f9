#include "rt/cpu/run.h"

#include "model.h"
#include "rt/base/arch.h"
#include "rt/base/settings.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

TEST(a_legal_nest_leaves_what_the_original_loop_leaves) {
  static char before[MODEL_ARENA_BYTES], expected[MODEL_ARENA_BYTES];
  int launches = 0;
  fill_randomly(before, sizeof before);
  while (next_trial(1500)) {
    model_randomise();
    for (int depth = 0; depth < model.nest.band; depth++)
      model.nest.cpu_tile[depth] = one_in(2) ? between(1, 3) : 0;
    if (!model_check(VIEW_ROUGH))
      continue;
    memcpy(model_arena, before, sizeof before);
    model_run_original();
    memcpy(expected, model_arena, sizeof expected);
    memcpy(model_arena, before, sizeof before);
    settings.threads = (int)between(1, 4);
    CHECK(cpu_run(&model.launch));
    CHECK(memcmp(model_arena, expected, sizeof expected) == 0);
    launches++;
  }
  assert_true(launches > 400);
}

enum { SIDE = 40 };
static unsigned char visits[SIDE][SIDE][SIDE * 4];

static void count_visits(const int64_t *words, const int64_t *first, const int64_t *end,
                         int64_t *state, const int64_t *shifts) {
  (void)words, (void)state, (void)shifts;
  for (int64_t i = first[0]; i < end[0]; i++)
    for (int64_t j = first[1]; j < end[1]; j++)
      for (int64_t k = first[2]; k < end[2]; k++)
        visits[i][j][k]++;
}

TEST(every_point_runs_once_whatever_the_threads_and_tiles) {
  while (next_trial(60)) {
    int64_t counts[] = {between(1, SIDE), between(1, SIDE), between(1, SIDE * 4), 0};
    model_start(counts);
    model_shuffle_order();
    model_set_kernel(count_visits);
    ACCESS(READ, 0, visits, 8, 0);
    for (int depth = 0; trial % 2 && depth < 3; depth++)
      model.nest.cpu_tile[depth] = between(0, 50);
    settings.threads = (int)between(1, 7);
    memset(visits, 0, sizeof visits);
    CHECK(model_check(VIEW_ROUGH) && cpu_run(&model.launch));
    for (int i = 0; i < SIDE; i++)
      for (int j = 0; j < SIDE; j++)
        for (int k = 0; k < SIDE * 4; k++)
          CHECK(visits[i][j][k] == (i < counts[0] && j < counts[1] && k < counts[2]));
  }
}

static atomic_bool chosen;

static void note_chosen(const int64_t *words, const int64_t *first, const int64_t *end,
                        int64_t *state, const int64_t *shifts) {
  (void)words, (void)first, (void)end, (void)state, (void)shifts;
  chosen = true;
}

static bool streams(int64_t cache_bytes) {
  static double grid[16][1024];
  NEST(16, 1024);
  ACCESS(WRITE, 0, grid, 8, sizeof *grid, 8);
  model_variant(STENCIL_BYPASSES)->kernel = note_chosen;
  settings.level3_bytes = cache_bytes;
  chosen = false;
  assert_true(model_check(VIEW_ROUGH) && cpu_run(&model.launch));
  return chosen;
}

TEST(stores_bypass_the_caches_only_if_they_would_not_fit) {
  assert_true(streams(1 << 10));
  assert_false(streams(1 << 25));
}

TEST(the_kernel_is_that_of_the_level_asked_for_unless_the_processor_lacks_it) {
  static const char *const names[] = {"baseline", "avx2", "avx512", ""};
  for (int level = 0; level < LENGTH(names); level++) {
    setenv("STENCIL_VECTORS", names[level], true);
    settings_read();
    NEST(4);
    for (int i = 1; i < STENCIL_CPU_LEVELS; i++)
      model.variants[model.nest.variant_count++] =
          (struct stencil_variant){.level = i, .kernel = model.variants->kernel};
    model.variants[min64(level, arch_cpu_level())].kernel = note_chosen;
    chosen = false;
    assert_true(model_check(VIEW_ROUGH) && cpu_run(&model.launch));
    assert_true(chosen);
  }
}
