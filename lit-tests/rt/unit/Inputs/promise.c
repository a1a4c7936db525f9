#include "rt/data/promise.h"

#include "harness.h"

#include <pthread.h>
#include <string.h>

enum { BYTES = 200, BASE = 4096, MAX_RANK = 3, MAX_WORDS = 64 };

struct drawn {
  int64_t words[MAX_WORDS], count;
  int named[BYTES]; // by how many of the sections
};

static struct sections sections_of(const struct drawn *drawn) {
  return (struct sections){drawn->words, drawn->count};
}

static bool name_bytes(bool *named, int64_t at, int64_t size,
                       const struct stencil_dimension *dimension, int64_t rank) {
  if (rank == 0) {
    if (at < 0 || at + size > BYTES)
      return false;
    memset(named + at, true, (size_t)size);
  }
  for (int64_t i = 0; rank > 0 && i < dimension->count; i++)
    if (!name_bytes(named, at + dimension->first + i * dimension->step, size, dimension + 1,
                    rank - 1))
      return false;
  return true;
}

static struct drawn draw_sections(void) {
  struct drawn drawn = {0};
  for (int64_t left = between(1, 3); left > 0;) {
    struct stencil_section section = {between(0, BYTES), between(1, 4), between(0, MAX_RANK)};
    struct stencil_dimension dimensions[MAX_RANK] = {0};
    for (int64_t i = section.rank - 1, dense = section.element_size; i >= 0; i--) {
      dimensions[i] = (struct stencil_dimension){0, between(-3, 3), between(-1, 6),
                                                 one_in(2) ? dense : between(-20, 20)};
      dense *= dimensions[i].count;
    }
    bool named[BYTES] = {0};
    if (!name_bytes(named, section.address, section.element_size, dimensions, section.rank))
      continue;
    section.address += BASE;
    memcpy(drawn.words + drawn.count, &section, sizeof section);
    memcpy(drawn.words + drawn.count + 3, dimensions, (size_t)section.rank * sizeof *dimensions);
    drawn.count += 3 + 4 * section.rank;
    for (int i = 0; i < BYTES; i++)
      drawn.named[i] += named[i];
    left--;
  }
  return drawn;
}

static void check_set(const struct ranges *ranges, const int *counts) {
  for (int64_t i = 1; i < ranges->count; i++)
    CHECK(ranges->items[i - 1].high < ranges->items[i].low);
  for (int i = 0; i < BYTES; i++)
    CHECK(ranges_meet(ranges, BASE + i, BASE + i + 1) == (counts[i] > 0));
}

static void exit_everything(void) {
  while (promise_all()->kept.count)
    promise_exit((struct sections){(int64_t[]){0, INT64_MAX, 0}, 3});
}

TEST(sections_bind_to_the_bytes_that_they_name) {
  while (next_trial(20000)) {
    struct drawn drawn = draw_sections();
    struct ranges ranges = {0};
    CHECK(section_bind(sections_of(&drawn), &ranges));
    check_set(&ranges, drawn.named);
    ranges_free(&ranges);
  }
}

TEST(many_rows_in_any_order_become_one_range) {
  enum { ROWS = 1 << 18 };
  static int64_t table[ROWS];
  for (int64_t i = 0; i < ROWS; i++)
    table[i] = BASE + i * 100003 % ROWS * 80;
  int64_t words[] = {(int64_t)table, 8, 2, 0, 0, ROWS, 8, 1, 0, 10, 8};
  struct ranges ranges = {0};
  assert_true(section_bind((struct sections){words, LENGTH(words)}, &ranges));
  assert_int_equal(ranges.count, 1);
  assert_true(ranges_hold(&ranges, BASE, BASE + ROWS * 80));
  ranges_free(&ranges);
}

TEST(a_byte_is_kept_while_any_directive_names_it) {
  while (next_trial(500)) {
    int entered[BYTES] = {0}, kept[BYTES];
    static struct stencil_token token;
    struct drawn block = draw_sections();
    promise_open(&token, STENCIL_DATA, sections_of(&block));
    for (int step = 0; step < 30; step++) {
      struct drawn drawn = draw_sections();
      bool enters = one_in(2);
      (enters ? promise_enter : promise_exit)(sections_of(&drawn));
      for (int i = 0; i < BYTES; i++) {
        entered[i] += enters ? drawn.named[i] > 0 : -drawn.named[i];
        entered[i] = entered[i] < 0 ? 0 : entered[i];
        kept[i] = entered[i] + block.named[i];
      }
      check_set(&promise_all()->kept, kept);
    }
    promise_close(promise_find(&token));
    check_set(&promise_all()->kept, entered);
    exit_everything();
  }
}

TEST(a_section_that_cannot_be_bound_errs_on_the_safe_side) {
  static const int64_t wild[][7] = {{BASE, 8, 1, 0, 0, INT64_MAX, 8},
                                    {BASE, 8, 1, 0, 0, 1ll << 40, 16},
                                    {BASE, 8, 1, 0, 0, 2, INT64_MIN},
                                    {BASE, 8, 1, 0, 0, 1000, -8}};
  for (int i = 0; i < LENGTH(wild); i++) {
    struct sections sections = {wild[i], LENGTH(wild[i])};
    static struct stencil_token data, host;
    promise_open(&data, STENCIL_DATA, sections);
    promise_open(&host, STENCIL_HOST_READ, sections);
    assert_int_equal(promise_all()->kept.count, 0);
    assert_true(ranges_hold(&promise_all()->host_reads, 0, INT64_MAX));
    promise_close(promise_find(&data));
    promise_close(promise_find(&host));

    promise_enter((struct sections){(int64_t[]){BASE, 8, 0}, 3});
    promise_exit(sections);
    assert_int_equal(promise_all()->kept.count, 0);
  }
}

// It leaves directives open, for LeakSanitizer to find.
static void *lose_a_host(void *everything) {
  struct sections sections = {(int64_t[]){BASE, 8, 0}, 3};
  static struct stencil_token data, host;
  promise_enter(sections);
  promise_open(&data, STENCIL_DATA, sections);
  fail_allocation(1);
  promise_open(&host, STENCIL_HOST_WRITE, sections);
  fail_allocation(0);
  *(bool *)everything = ranges_hold(&promise_all()->host_writes, 0, INT64_MAX);
  return NULL;
}

TEST(a_host_with_no_memory_gets_everything_on_its_own_thread) {
  pthread_t thread;
  bool everything = false;
  pthread_create(&thread, NULL, lose_a_host, &everything);
  pthread_join(thread, NULL);
  assert_true(everything);
  assert_int_equal(promise_all()->host_writes.count, 0);
}
