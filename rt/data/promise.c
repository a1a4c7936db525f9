// Nothing here lies in the user's frames, so a statement that is never closed leaves no dangling
// pointer. Sections are bound, and their unions made, only when someone asks: a program with
// nothing pending never does.
#include "rt/data/promise.h"

#include "rt/base/signals.h"
#include "rt/base/threads.h"
#include "rt/data/tally.h"

#include <stdlib.h>
#include <string.h>

struct promise {
  struct promise *next;
  const struct stencil_token *token;
  enum stencil_directive directive;
  bool bound, failed;
  struct ranges ranges;
  int64_t count, words[];
};

// The union of all the open directives of one kind.
struct sum {
  struct ranges ranges;
  bool stale, failed;
};

static __thread struct {
  struct promise *open; // the newest first
  struct tally entered;
  struct sum sums[STENCIL_HOST_WRITE + 1];
  struct promises all;
  bool lost_a_host; // so its end cannot be told, and it lasts for good
} state;

static const struct ranges all_addresses = {(struct range[]){{0, INT64_MAX}}, 1, 0};

static void free_state(void) {
  while (state.open)
    promise_close(state.open);
  tally_free(&state.entered);
  for (int i = 0; i <= STENCIL_HOST_WRITE; i++)
    ranges_free(&state.sums[i].ranges);
  memset(&state, 0, sizeof state);
}

const struct ranges *promise_ranges(struct promise *promise) {
  if (!promise->bound) {
    promise->bound = true;
    promise->failed =
        !section_bind((struct sections){promise->words, promise->count}, &promise->ranges);
  }
  return is_host(promise->directive) && (promise->failed || !promise->count) ? &all_addresses
                                                                             : &promise->ranges;
}

struct promise *promise_open(const struct stencil_token *token, enum stencil_directive directive,
                             struct sections sections) {
  struct promise *promise = promise_find(token);
  if (promise)
    promise_close(promise);
  size_t bytes = (size_t)sections.count * sizeof *sections.words;
  if (!(promise = malloc(sizeof *promise + bytes))) {
    state.lost_a_host |= is_host(directive);
    return NULL;
  }
  threads_call_at_end(free_state);
  *promise = (struct promise){.token = token, .directive = directive, .count = sections.count};
  memcpy(promise->words, sections.words, bytes);
  if (section_reads_tables(sections))
    promise_ranges(promise);
  promise->next = state.open;
  state.open = promise;
  state.sums[directive].stale = true;
  return promise;
}

struct promise *promise_find(const struct stencil_token *token) {
  struct promise *promise = state.open;
  while (promise && promise->token != token)
    promise = promise->next;
  return promise;
}

enum stencil_directive promise_directive(const struct promise *promise) {
  return promise->directive;
}

void promise_close(struct promise *promise) {
  struct promise **link = &state.open;
  while (*link != promise)
    link = &(*link)->next;
  *link = promise->next;
  state.sums[promise->directive].stale = true;
  ranges_free(&promise->ranges);
  free(promise);
}

static bool count_sections(struct sections sections, int change) {
  struct ranges ranges = {0};
  bool counted = section_bind(sections, &ranges) && tally_add(&state.entered, &ranges, change);
  ranges_free(&ranges);
  state.sums[STENCIL_DATA].stale = true;
  threads_call_at_end(free_state);
  return counted;
}

void promise_enter(struct sections sections) {
  count_sections(sections, 1);
}

// One by one, so that a byte which is named twice leaves twice.
void promise_exit(struct sections sections) {
  while (sections.count && state.entered.count)
    if (!count_sections(section_take(&sections), -1))
      tally_free(&state.entered);
}

// In order, so that each range is added at the end.
static bool unite(struct ranges *sum, const struct ranges *part) {
  struct ranges both = {0};
  for (int64_t i = 0, j = 0; i < sum->count || j < part->count;) {
    bool from_sum = j == part->count || (i < sum->count && sum->items[i].low < part->items[j].low);
    struct range next = from_sum ? sum->items[i++] : part->items[j++];
    if (!ranges_add(&both, next.low, next.high)) {
      ranges_free(&both);
      return false;
    }
  }
  ranges_free(sum);
  *sum = both;
  return true;
}

static struct ranges sum_of(enum stencil_directive directive) {
  struct sum *sum = &state.sums[directive];
  if (sum->stale) {
    signals_hold();
    sum->stale = sum->failed = false;
    sum->ranges.count = 0;
    if (directive == STENCIL_DATA)
      tally_counted(&state.entered, &sum->ranges);
    for (struct promise *promise = state.open; promise; promise = promise->next)
      if (promise->directive == directive)
        sum->failed |= !unite(&sum->ranges, promise_ranges(promise));
  }
  return is_host(directive) && (sum->failed || state.lost_a_host) ? all_addresses : sum->ranges;
}

PART(directives) static void sum_all(void) {
  state.all = (struct promises){sum_of(STENCIL_DATA), sum_of(STENCIL_HOST_READ),
                                sum_of(STENCIL_HOST_WRITE)};
}

const struct promises *promise_all(void) {
  sum_all();
  return &state.all;
}
