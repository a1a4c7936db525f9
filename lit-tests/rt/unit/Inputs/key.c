#include "rt/legality/key.h"

#include "model.h"

#include <stdlib.h>
#include <string.h>

enum { BASE = 1 << 30, N = 40 };

static int64_t table[1 << 20];

// A gather, which the rough check accepts, so that only the test stores verdicts.
static struct stencil_access *start_gather(int64_t count) {
  for (int64_t i = 0; i < count; i++)
    table[i] = i * i;
  NEST(count);
  struct stencil_access *access = ACCESS(READ, 0, BASE, 8, 0);
  model_term(access, model_table(0, table), 8);
  return access;
}

static void store(bool legal, int64_t skew, const char *reason) {
  assert_true(model_check(VIEW_ROUGH));
  struct key key = key_make(&model.launch);
  model.launch.skew = skew;
  launch_refuse(&model.launch, "%s", reason);
  key_store(&model.launch, &key, legal);
  free(key.words);
}

static bool recall(bool *legal) {
  assert_true(model_check(VIEW_ROUGH));
  struct key key = key_make(&model.launch);
  bool found = key_recall(&model.launch, &key, legal);
  free(key.words);
  return found;
}

static bool is_known(void) {
  return recall(&(bool){0});
}

TEST(a_verdict_comes_back_with_its_skew_and_reason) {
  for (int legal = 0; legal < 2; legal++) {
    start_gather(N);
    assert_false(is_known());
    store(legal, 3, "because");
    bool recalled = !legal;
    assert_true(recall(&recalled));
    assert_int_equal(recalled, legal);
    assert_int_equal(model.launch.skew, 3);
    assert_string_equal(model.launch.reason, "because");
  }
}

static void require_it_matters(int64_t *word) {
  --*word;
  assert_false(is_known());
  ++*word;
  assert_true(is_known());
}

TEST(any_change_to_an_address_a_count_or_a_table_is_noticed) {
  struct stencil_access *access = start_gather(N);
  store(true, 0, "");
  require_it_matters(&model.words[access->base]);
  require_it_matters(&model.words[access->strides[0]]);
  require_it_matters(&model.words[access->terms[0].factor]);
  require_it_matters(&model.words[model.loops[0].count]);
  require_it_matters(model_parameter(1));
  for (int i = 0; i < N; i++)
    require_it_matters(&table[i]);
}

TEST(a_word_that_only_the_kernel_reads_does_not_matter) {
  start_gather(N);
  store(true, 0, "");
  model.words[0]++;
  assert_true(is_known());
}

TEST(the_verdict_used_longest_ago_is_forgotten_first) {
  int64_t *base = &model.words[start_gather(N)->base];
  for (int64_t other = 1; other < 1000; other++) {
    *base = other;
    store(true, 0, "");
    *base = 1;
    assert_true(is_known());
  }
  *base = 2;
  assert_false(is_known());
  *base = 990;
  assert_true(is_known());
}

TEST(a_huge_table_is_not_kept) {
  start_gather(LENGTH(table));
  store(true, 0, "");
  assert_false(is_known());
}

static int64_t is_even(const int64_t *counters, int64_t unused) {
  (void)unused;
  return counters[0] % 2 ? STENCIL_ABSENT : 0;
}

TEST(a_second_launch_does_not_repeat_a_costly_check) {
  NEST(N);
  int even = model_probe(1, is_even, 0);
  model_guard(ACCESS(WRITE, 0, BASE, 8, 8), even);
  model_guard(ACCESS(READ, 0, BASE + 8, 8, 8), even);
  assert_true(model_check(VIEW_ROUGH));
  assert_true(model.inspected >= N);
  assert_true(model_check(VIEW_ROUGH));
  assert_int_equal(model.inspected, 0);
}
