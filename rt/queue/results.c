#include "rt/queue/results.h"

#include "rt/base/settings.h"
#include "rt/cpu/run.h"
#include "rt/queue/ahead.h"
#include "rt/queue/drain.h"
#include "rt/site/variants.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EACH_DELIVERY(index, wanted)                                                               \
  for (int(index) = 0; (index) < (wanted)->entry->launch->nest->delivery_count; (index)++)         \
    if (mask_has((wanted)->deliveries, index))

#define EACH_WANTED(each, results)                                                                 \
  for (struct wanted * (each) = (struct wanted *)(results)->wanted;                                \
       (each) < (results)->wanted + (results)->count; (each)++)

static void set_kernel(struct entry *entry, bool drops) {
  entry->launch->drops_results = drops;
  entry->kernel = cpu_kernel(entry->launch);
}

bool results_can_wait(const struct stencil_nest *nest) {
  return variants_find(nest, STENCIL_DROPS);
}

void results_add(struct results *results, struct entry *entry, int64_t *site) {
  const struct stencil_nest *nest = entry->launch->nest;
  site[nest->state_first + nest->state_words] = !settings.check;
  memcpy(entry_state(entry), site + nest->state_first,
         (size_t)(nest->state_words + 1 + nest->delivery_count) * sizeof *site);
  set_kernel(entry, true);
  if (nest->delivery_count && !settings.check)
    results->wanted[results->count++] =
        (struct wanted){entry, .deliveries = (uint32_t)(((uint64_t)1 << nest->delivery_count) - 1)};
}

// Where a delivery goes, or else its follower. Empty if that is not wanted.
static struct range place_of(const struct wanted *wanted, int index, bool follows) {
  const struct entry *follower = index < MOST_FOLLOWED ? wanted->followers[index] : NULL;
  if (follows && follower)
    return (struct range){follower->link.views->low, follower->link.views->high};
  return !follows && mask_has(wanted->deliveries, index) ? entry_place(wanted->entry, index)
                                                         : (struct range){0};
}

struct found {
  struct wanted *wanted; // or null
  int index;
  bool follows, is_exact;
};

// What is to give some of these bytes their last value.
static struct found find(const struct results *results, struct range bytes) {
  struct found found = {0};
  EACH_WANTED(at, results)
  for (int follows = 0; follows < 2; follows++)
    for (int index = 0; index < at->entry->launch->nest->delivery_count; index++) {
      struct range place = place_of(at, index, follows);
      if (range_meets(place, bytes.low, bytes.high))
        found =
            (struct found){at, index, follows, place.low == bytes.low && place.high == bytes.high};
    }
  return found;
}

bool results_meet(const struct results *results, int64_t low, int64_t high) {
  return find(results, (struct range){low, high}).wanted;
}

// Its load is of `from` instead, and its store to `to` unless that is null.
static void run_follower(const struct entry *follower, const void *from, void *to) {
  int64_t words[STENCIL_MAX_STORE_WORDS];
  struct entry moved = entry_moved(follower, words);
  words[0] = to ? (int64_t)(uintptr_t)to : words[0];
  words[1] = (int64_t)(uintptr_t)from;
  entry_run(&moved);
}

static double scale(const struct entry *follower, double value) {
  union real from, to = {0};
  if (follower->store->sizes[1] == sizeof(float))
    from.narrow = (float)value;
  else
    from.wide = value;
  run_follower(follower, &from, &to);
  return follower->store->sizes[0] == sizeof(float) ? to.narrow : to.wide;
}

// The rows that run ahead know nothing of followers, so no entry may read one.
enum stencil_bound results_bound(struct results *results, struct entry *const *entries,
                                 const struct ranges *reads, struct range place,
                                 enum stencil_need need, double *bound) {
  struct found found = find(results, place);
  EACH_WANTED(at, results)
  for (int index = 0; index < MOST_FOLLOWED; index++) {
    struct range followed = place_of(at, index, true);
    found.is_exact &= !ranges_meet(reads, followed.low, followed.high);
  }
  if (!found.is_exact)
    return STENCIL_NO_BOUND;
  enum stencil_bound answer =
      ahead_bound(&results->ahead, entries, found.wanted->entry, found.index, need, bound);
  if (!answer || !found.follows)
    return answer;
  const struct entry *follower = found.wanted->followers[found.index];
  *bound = scale(follower, *bound);
  return *bound > 0 && scale(follower, INFINITY) == INFINITY ? answer : STENCIL_NO_BOUND;
}

static const struct ranges none;

bool results_follow(struct results *results, const struct stencil_store *store,
                    const int64_t *words) {
  struct range from = {words[1], words[1] + store->sizes[1]};
  struct range to = {words[0], words[0] + store->sizes[0]};
  struct found source = find(results, from), target = find(results, to);
  if ((target.wanted && !target.is_exact) || !source.is_exact || source.follows ||
      source.index >= MOST_FOLLOWED || source.wanted->followers[source.index] ||
      source.wanted != results->wanted + results->count - 1)
    return false;
  struct entry *follower = entry_of_store(store, words, 0);
  if (!follower)
    return false;
  // It is kept from the drop of all that it overwrites.
  struct view *view = (struct view *)follower->link.views;
  view->low = view->high = INT64_MAX;
  source.wanted->followers[source.index] = follower;
  results_drop(results, to.low, to.high, &none);
  view->low = to.low, view->high = to.high;
  return true;
}

void results_drop(struct results *results, int64_t low, int64_t high, const struct ranges *reads) {
  int count = 0;
  EACH_WANTED(at, results) {
    bool is_wanted = false;
    for (int i = 0; i < 2 * at->entry->launch->nest->delivery_count; i++) {
      struct range place = place_of(at, i / 2, i % 2);
      if (!place.high)
        continue;
      if (place.low < low || high < place.high || ranges_meet(reads, place.low, place.high)) {
        is_wanted = true;
      } else if (i % 2) {
        free(at->followers[i / 2]);
        at->followers[i / 2] = NULL;
      } else {
        at->deliveries &= ~(1u << i / 2);
      }
    }
    if (is_wanted)
      results->wanted[count++] = *at;
  }
  results->count = count;
}

// The loop may not have stored to its variable at all, and then that may not be writable.
static void run_and_deliver(const struct wanted *wanted) {
  struct entry *entry = wanted->entry;
  const struct stencil_nest *nest = entry->launch->nest;
  int64_t initial[nest->state_words], *final = entry_state(entry);
  memcpy(initial, final, sizeof initial);
  set_kernel(entry, false);
  ahead_find_peak(entry->launch);
  drain(&entry, 1, &none);
  EACH_DELIVERY (index, wanted) {
    struct stencil_delivery delivery = nest->deliveries[index];
    if (delivery.is_sure ||
        memcmp(final + delivery.word, initial + delivery.word, (size_t)delivery.size) != 0)
      memcpy(pointer_to(entry_place(entry, index).low), final + delivery.word,
             (size_t)delivery.size);
  }
  for (int index = 0; index < MOST_FOLLOWED; index++)
    if (wanted->followers[index]) {
      run_follower(wanted->followers[index], final + nest->deliveries[index].word, NULL);
      free(wanted->followers[index]);
    }
}

int results_drain(const struct results *results, struct entry *const *entries) {
  int done = 0;
  ahead_end(results->ahead);
  for (const struct wanted *at = results->wanted; at < results->wanted + results->count; at++) {
    int index = done;
    while (entries[index] != at->entry)
      index++;
    if (index > done)
      drain(entries + done, index - done, &none);
    run_and_deliver(at);
    done = index + 1;
  }
  return done;
}
