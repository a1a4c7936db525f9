#include "rt/queue/results.h"

#include "rt/base/settings.h"
#include "rt/cpu/run.h"
#include "rt/queue/ahead.h"
#include "rt/queue/drain.h"
#include "rt/site/variants.h"

#include <string.h>

#define EACH_DELIVERY(index, wanted)                                                               \
  for (int(index) = 0; (index) < (wanted)->entry->launch->nest->delivery_count; (index)++)         \
    if (mask_has((wanted)->deliveries, index))

static void set_kernel(struct entry *entry, bool drops) {
  entry->launch->drops_results = drops;
  entry->kernel = cpu_kernel(entry->launch, false);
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
        (struct wanted){entry, (uint32_t)(((uint64_t)1 << nest->delivery_count) - 1)};
}

bool results_meet(const struct results *results, int64_t low, int64_t high) {
  for (const struct wanted *at = results->wanted; at < results->wanted + results->count; at++)
    EACH_DELIVERY (index, at) {
      if (range_meets(entry_place(at->entry, index), low, high))
        return true;
    }
  return false;
}

struct entry *results_find(const struct results *results, int64_t address, int64_t size,
                           int *index) {
  struct entry *entry = NULL;
  for (const struct wanted *at = results->wanted; at < results->wanted + results->count; at++)
    EACH_DELIVERY (own, at) {
      struct range place = entry_place(at->entry, own);
      if (address >= place.high || place.low >= address + size)
        continue;
      entry = place.low == address && place.high == address + size ? at->entry : NULL;
      *index = own;
    }
  return entry;
}

void results_drop(struct results *results, int64_t low, int64_t high, const struct ranges *reads) {
  int count = 0;
  for (struct wanted *at = results->wanted; at < results->wanted + results->count; at++) {
    EACH_DELIVERY (index, at) {
      struct range place = entry_place(at->entry, index);
      if (low <= place.low && place.high <= high && !ranges_meet(reads, place.low, place.high))
        at->deliveries &= ~(1u << index);
    }
    if (at->deliveries)
      results->wanted[count++] = *at;
  }
  results->count = count;
}

static const struct ranges none;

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
