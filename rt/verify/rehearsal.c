// The bytes that a guarded or computed store skips may be another thread's. So the kernel works on
// copies of its arrays, except for row tables, which it cannot be pointed away from.
//
// Any two points differ in some bit of some counter. Under `independent` the launch is therefore
// run once more for each such bit: first the points that have it set, then the others. If two
// points collide, one of these runs writes an element in both halves, or ends in another result.
#include "rt/verify/rehearsal.h"

#include "rt/base/sets.h"
#include "rt/base/settings.h"
#include "rt/cpu/run.h"
#include "rt/legality/covers.h"
#include "rt/site/variants.h"
#include "rt/verify/leeway.h"
#include "rt/verify/verify.h"

#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 64, BELOW_STACK = 128 << 10 };
#define LARGEST_COPY ((int64_t)1 << 32)

struct rehearsal {
  struct launch *launch;
  const struct ranges *bytes;
  struct stage stage;
  char **copies; // for each window
  int64_t shifts[STENCIL_SHIFTS], *state;
  char *initial, *final, *half, *other; // snapshots
};

// Null if the kernel has none for this array.
static int64_t *shift_of(struct rehearsal *rehearsal, int array) {
  const struct stencil_nest *nest = rehearsal->launch->nest;
  const struct stencil_private *private = covers_find_private(nest, array);
  if (private)
    return &rehearsal->shifts[private - nest->privates];
  return array < STENCIL_MAX_SHIFTED && nest->shifted >> array & 1
             ? &rehearsal->shifts[STENCIL_MAX_PRIVATE + array]
             : NULL;
}

// Arrays that overlap lie in one window, and so keep overlapping.
static void find_windows(struct rehearsal *rehearsal, struct range *arrays) {
  const struct launch *launch = rehearsal->launch;
  for (const struct view *view = launch->views; view < launch->views + launch->nest->access_count;
       view++)
    if (view_is_kernels(view)) {
      struct range *hull = &arrays[view->access->array];
      *hull = hull->high
                  ? (struct range){min64(hull->low, view->low), max64(hull->high, view->high)}
                  : (struct range){view->low, view->high};
    }
  for (int array = 0; array < launch->nest->array_count; array++)
    ranges_push(&rehearsal->stage.windows, arrays[array].low, arrays[array].high);
  ranges_sort(&rehearsal->stage.windows);
}

static bool lies_in(struct range part, struct range whole) {
  return whole.low <= part.low && part.low < part.high && part.high <= whole.high;
}

static void copy_window(struct rehearsal *rehearsal, int64_t index, const struct range *arrays) {
  struct range window = rehearsal->stage.windows.items[index];
  int count = (int)rehearsal->launch->nest->array_count;
  if (!ranges_meet(rehearsal->bytes, window.low, window.high) ||
      window.high - window.low > LARGEST_COPY)
    return;
  for (int array = 0; array < count; array++)
    if (lies_in(arrays[array], window) && !shift_of(rehearsal, array))
      return;
  char *copy = rehearsal->copies[index] =
      calloc((size_t)(window.high - window.low) + LINE_BYTES, 1);
  if (!copy)
    return;
  copy += (window.low - (int64_t)(uintptr_t)copy) & (LINE_BYTES - 1);
  pages_copy(copy, window.low, window.high - window.low);
  rehearsal->stage.shifts[index] = (int64_t)(uintptr_t)copy - window.low;
  for (int array = 0; array < count; array++)
    if (lies_in(arrays[array], window))
      *shift_of(rehearsal, array) = rehearsal->stage.shifts[index];
}

// Runs the points whose counter at `depth` is in one of the slabs from `start` on, `pitch` apart.
static void run_slabs(struct rehearsal *rehearsal, int depth, int64_t start, int64_t width,
                      int64_t pitch, char *snapshot) {
  const struct launch *launch = rehearsal->launch;
  int64_t first[STENCIL_MAX_DEPTH] = {0}, end[STENCIL_MAX_DEPTH];
  memcpy(end, launch->counts, (size_t)launch->nest->band * sizeof *end);
  for (first[depth] = start; first[depth] < launch->counts[depth]; first[depth] += pitch) {
    end[depth] = min64(first[depth] + width, launch->counts[depth]);
    variants_plain(launch->nest)(launch->words, first, end, rehearsal->state, rehearsal->shifts);
  }
  snapshot_take(rehearsal->bytes, &rehearsal->stage, snapshot);
}

static void take_back(const struct rehearsal *rehearsal, const char *now) {
  snapshot_restore(rehearsal->bytes, &rehearsal->stage, rehearsal->initial, now);
}

static void fail(struct launch *launch, const struct differences *found, const char *format) {
  char place[ELEMENT_PLACE], first[ELEMENT_TEXT], second[ELEMENT_TEXT];
  element_locate(launch, found->element, place);
  check_fail(launch->nest, format, place,
             element_print(found->element, found->first + found->offset, first),
             element_print(found->element, found->second + found->offset, second));
}

static void run_halves(struct rehearsal *rehearsal, int depth, int64_t width) {
  struct launch *launch = rehearsal->launch;
  run_slabs(rehearsal, depth, width, width, 2 * width, rehearsal->half);
  run_slabs(rehearsal, depth, 0, width, 2 * width, rehearsal->other);
  take_back(rehearsal, rehearsal->other);

  struct differences found = {
      .launch = launch, rehearsal->bytes, rehearsal->other, rehearsal->half};
  while (snapshot_next_difference(&found))
    if (view_has(found.element.view, STENCIL_INDEPENDENT) &&
        !covers_find_private(launch->nest, found.element.view->access->array) &&
        memcmp(rehearsal->half + found.offset, rehearsal->initial + found.offset,
               (size_t)found.element.size) != 0)
      fail(launch, &found,
           "'independent' is false: %s is set to %s by one iteration and to %s by another");

  found =
      (struct differences){.launch = launch, rehearsal->bytes, rehearsal->final, rehearsal->other};
  while (leeway_find_excess(&found))
    if (!covers_find_private(launch->nest, found.element.view->access->array))
      fail(launch, &found,
           "'independent' is false: %s ends as %s or as %s, by the order of the iterations");
}

static void rehearse(struct rehearsal *rehearsal) {
  const struct launch *launch = rehearsal->launch;
  bool is_wavefront = launch->nest->flags & STENCIL_WAVEFRONT;
  int64_t rows = is_wavefront ? 1 : launch->counts[0];
  snapshot_take(rehearsal->bytes, &rehearsal->stage, rehearsal->initial);
  run_slabs(rehearsal, 0, 0, rows, rows, rehearsal->final);
  take_back(rehearsal, rehearsal->final);
  for (int depth = 0; verify_is_vouched_for(launch) && !is_wavefront && depth < launch->nest->band;
       depth++)
    for (int64_t width = 1; width < launch->counts[depth]; width *= 2)
      run_halves(rehearsal, depth, width);
}

// `close_stage` must follow, even after a failure.
static bool open_stage(struct rehearsal *rehearsal) {
  size_t count = (size_t)rehearsal->launch->nest->array_count + 1;
  struct range arrays[count];
  memset(arrays, 0, sizeof arrays);
  rehearsal->stage.shifts = calloc(count, sizeof *rehearsal->stage.shifts);
  rehearsal->copies = calloc(count, sizeof *rehearsal->copies);
  if (!rehearsal->stage.shifts || !rehearsal->copies)
    return false;
  find_windows(rehearsal, arrays);
  for (int64_t i = 0; i < rehearsal->stage.windows.count; i++)
    copy_window(rehearsal, i, arrays);
  return true;
}

static void close_stage(struct rehearsal *rehearsal) {
  for (int64_t i = 0; rehearsal->copies && i < rehearsal->stage.windows.count; i++)
    free(rehearsal->copies[i]);
  free(rehearsal->copies);
  free(rehearsal->stage.shifts);
  ranges_free(&rehearsal->stage.windows);
}

bool rehearsal_run(struct launch *launch, struct ranges *bytes, struct ranges *changed) {
  struct rehearsal rehearsal = {.launch = launch, .bytes = bytes};
  bool ready = open_stage(&rehearsal);

  // A guess may reach the frames of the kernel.
  int64_t frame = (int64_t)(uintptr_t)__builtin_frame_address(0), size;
  ranges_remove_all(bytes, RANGES_OF(frame - BELOW_STACK, frame));
  rehearsal.state = cpu_new_states(launch, 1);
  rehearsal.initial = snapshot_allocate(bytes, verify_is_vouched_for(launch) ? 4 : 2, &size);
  ready = ready && rehearsal.state && rehearsal.initial;
  if (ready) {
    rehearsal.final = rehearsal.initial + size;
    rehearsal.half = rehearsal.final + size;
    rehearsal.other = verify_is_vouched_for(launch) ? rehearsal.half + size : NULL;
    rehearse(&rehearsal);
    snapshot_list_changes(launch, bytes, rehearsal.initial, rehearsal.final, changed);
  }
  free(rehearsal.initial);
  launch_free(launch, rehearsal.state);
  close_stage(&rehearsal);
  return ready;
}

bool rehearsal_run_aside(struct launch *part, const struct ranges *bytes, const int64_t *first,
                         const int64_t *end, int64_t *state, char *before, char *after) {
  struct rehearsal rehearsal = {.launch = part, .bytes = bytes};
  const struct ranges *windows = &rehearsal.stage.windows;
  bool ready = open_stage(&rehearsal);
  for (int64_t i = 0; ready && i < windows->count; i++)
    ready =
        rehearsal.copies[i] || !ranges_meet(bytes, windows->items[i].low, windows->items[i].high);
  if (ready) {
    snapshot_take(bytes, &rehearsal.stage, before);
    variants_plain(part->nest)(part->words, first, end, state, rehearsal.shifts);
    snapshot_take(bytes, &rehearsal.stage, after);
  }
  close_stage(&rehearsal);
  return ready;
}
