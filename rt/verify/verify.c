// Only bytes that the launch is known to write are saved, taken back and compared. Any other may
// belong to another thread, or to malloc.
#include "rt/verify/verify.h"

#include "rt/access/pattern.h"
#include "rt/base/settings.h"
#include "rt/legality/legality.h"
#include "rt/verify/culprit.h"
#include "rt/verify/leeway.h"
#include "rt/verify/rehearsal.h"
#include "rt/verify/watch.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_GUESS ((int64_t)1 << 36)

struct verification {
  struct launch launch; // once it has run; its words follow the results
  const char *device;
  struct ranges bytes;
  char *before, *after; // snapshots; the first is used again for the original loop's
  bool is_guess, is_rewound;
  int64_t results_taken, results_compared;
  int64_t results[][2];
};

void check_fail(const struct stencil_nest *nest, const char *format, ...) {
  char message[2 * ELEMENT_PLACE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  settings_fail("%s:%" PRId64 ": check failed in %s: %s", nest->file, nest->line, nest->function,
                message);
}

bool verify_is_vouched_for(const struct launch *launch) {
  for (int i = 0; i < launch->nest->access_count; i++)
    if (view_has(&launch->views[i], STENCIL_INDEPENDENT))
      return true;
  return false;
}

static void add_readable(struct launch *launch, const struct ranges *bytes, struct ranges *sum) {
  struct ranges readable = {0};
  for (int64_t i = 0; i < bytes->count; i++)
    for (int64_t at = bytes->items[i].low, end; at < bytes->items[i].high; at = end) {
      end = min64((at | (PAGE_BYTES - 1)) + 1, bytes->items[i].high);
      if (pages_readable(&launch->pages, at, 1))
        ranges_push(&readable, at, end);
    }
  ranges_add_all(sum, &readable);
  ranges_free(&readable);
}

bool verify_list_writes(struct launch *launch, struct ranges *sure, struct ranges *possible,
                        bool *is_guess) {
  for (const struct view *view = launch->views; view < launch->views + launch->nest->access_count;
       view++) {
    if (view->empty || !view_has(view, STENCIL_WRITE))
      continue;
    struct pattern pattern = pattern_of_view(launch, view, VIEW_TIGHT);
    struct ranges bytes = {0};
    pattern_list(&pattern, RANGES_OF(view->low, view->high), &bytes);
    free(pattern.rows);
    bool fits = !view->wild && ranges_bytes(&bytes, INT64_MIN, INT64_MAX) < LARGEST_GUESS;
    if (fits && (pattern.exact || !view_is_kernels(view)))
      add_readable(launch, &bytes, sure);
    if (fits && view_is_kernels(view))
      add_readable(launch, &bytes, possible);
    *is_guess |= view_is_kernels(view) && !pattern.exact;
    ranges_free(&bytes);
    if (!fits)
      return launch_refuse(launch, "STENCIL_CHECK cannot tell where %s lies",
                           launch->nest->text + view->access->name);
  }
  return true;
}

static void free_check(struct verification *check) {
  legality_release(&check->launch);
  ranges_free(&check->bytes);
  free(check->before);
  free(check);
}

static bool find_writes(struct launch *launch, struct verification *check) {
  struct ranges possible = {0}, changed = {0}, *bytes = &check->bytes;
  check->is_guess = verify_is_vouched_for(launch);
  bool found =
      verify_list_writes(launch, bytes, &possible, &check->is_guess) &&
      (!check->is_guess || (launch->skew == CUT_AT_PIVOTS
                                ? launch_refuse(launch, "STENCIL_CHECK cannot tell what it writes")
                                : rehearsal_run(launch, &possible, &changed)));
  ranges_add_all(bytes, &changed);
  ranges_free(&possible);
  ranges_free(&changed);
  return found;
}

struct verification *verify_begin(struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  if (watch_is_on())
    culprit_learn_names(launch);
  struct verification *check =
      calloc(1, sizeof *check + (size_t)nest->state_first * sizeof(int64_t) +
                    (size_t)nest->output_count * sizeof *check->results);
  int64_t size;
  if (check && find_writes(launch, check) &&
      (check->before = snapshot_allocate(&check->bytes, 2, &size))) {
    check->after = check->before + size;
    snapshot_take(&check->bytes, NULL, check->before);
    return check;
  }
  if (check)
    free_check(check);
  if (!*launch->reason)
    launch_refuse(launch, "there is no memory for STENCIL_CHECK");
  return NULL;
}

const struct ranges *verify_bytes(const struct verification *check) {
  return &check->bytes;
}

bool verify_is_guess(const struct verification *check) {
  return check->is_guess;
}

static struct verification *check_of(int64_t token) {
  return (struct verification *)pointer_to(token - STENCIL_DONE);
}

int64_t verify_launched(struct verification *check, struct launch *launch, const char *device) {
  if (!device) {
    free_check(check);
    return STENCIL_RUN_ORIGINAL;
  }
  check->device = device;
  launch_move(&check->launch, launch, (int64_t *)(check->results + launch->nest->output_count));
  return (int64_t)(uintptr_t)check + STENCIL_DONE;
}

void verify_rewind(int64_t token) {
  struct verification *check = check_of(token);
  snapshot_take(&check->bytes, NULL, check->after);
  snapshot_restore(&check->bytes, NULL, check->before, check->after);
  check->is_rewound = true;
}

void verify_fail(const struct stencil_nest *nest, const char *place, struct element element,
                 const void *wrong, const void *right, const char *device) {
  char first[ELEMENT_TEXT], second[ELEMENT_TEXT];
  check_fail(nest, "%s is %s %s%s, but %s %s", place, element_print(element, wrong, first),
             device ? "on " : "when the steps run together", device ? device : "",
             element_print(element, right, second),
             device ? "after the original loop" : "when they run one by one");
}

void verify_result(int64_t token, const char *name, enum stencil_type type, const int64_t *value) {
  struct verification *check = check_of(token);
  struct element element = {.size = sizeof *check->results, .type = type};
  if (!check->is_rewound) {
    memcpy(check->results[check->results_taken++], value, sizeof *check->results);
    return;
  }
  const int64_t *ours = check->results[check->results_compared++];
  if (!leeway_allows(&(struct leeway){.launch = &check->launch}, element, ours, value))
    verify_fail(check->launch.nest, name, element, ours, value, check->device);
}

void verify_finish(int64_t token) {
  struct verification *check = check_of(token);
  struct launch *launch = &check->launch;
  snapshot_take(&check->bytes, NULL, check->before);
  struct differences found = {.launch = launch, &check->bytes, check->after, check->before};
  if (leeway_find_excess(&found)) {
    char place[ELEMENT_PLACE];
    element_locate(launch, found.element, place);
    verify_fail(launch->nest, place, found.element, found.first + found.offset,
                found.second + found.offset, check->device);
  }
  free_check(check);
}
