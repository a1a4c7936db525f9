#include "rt/queue/scratch.h"

#include "rt/base/heap.h"
#include "rt/base/settings.h"

#include <string.h>

enum { ALIGNMENT = 256 }; // that a shift keeps

// Whether all the accesses through the same pointer as this one can move with it.
static bool can_shift(const struct scratch *scratch, int index, const struct view *view) {
  const struct chain *chain = scratch->schedule->chain;
  const struct entry *entry = scratch->entries[index];
  int array = view->access->array;
  if (entry->kind != ENTRY_LAUNCH || chain->projections[index].fold ||
      array >= STENCIL_MAX_SHIFTED || !mask_has((uint32_t)entry->launch->nest->shifted, array))
    return false;
  EACH_VIEW (other, &entry->link)
    if (other->access->array == array &&
        chain_array_of(chain, other) != chain_array_of(chain, view))
      return false;
  return true;
}

// Whether an exact write, which is dense or a rectangle, has all the bytes of another view.
static bool covers(const struct view *write, const struct view *view) {
  if (!view_has(write, STENCIL_WRITE) || !write->exact || view->low < write->low ||
      view->high > write->high)
    return false;
  int64_t gap = view_widest_gap(write);
  if (gap == 0 || write->box.depth != 2)
    return gap == 0;
  int64_t pitch = max64(abs64(write->strides[0]), abs64(write->strides[1]));
  if (min64(abs64(write->strides[0]), abs64(write->strides[1])) != write->access->size)
    return false;
  int64_t left = view->base - write->low, width = view->access->size;
  for (int i = 0; i < view->box.depth + view->spread_count; i++) {
    const struct spread *spread = i < view->box.depth ? NULL : &view->spreads[i - view->box.depth];
    struct span span = spread ? (struct span){0, spread->count - 1, 1} : view->box.spans[i];
    int64_t stride = (spread ? spread->stride : view->strides[i]) % pitch;
    left += min64(stride * span.first, stride * span.last);
    width += abs64(stride) * (span.last - span.first);
  }
  return (left % pitch + pitch) % pitch + width <= pitch - gap;
}

static bool was_written(const struct schedule *schedule, int index, const struct view *read) {
  for (int i = schedule->first; i < index; i++)
    EACH_VIEW (write, &schedule->chain->links[i])
      if (covers(write, read))
        return true;
  return false;
}

static void consider(struct scratch *scratch, int index, const struct ranges *dead) {
  const struct schedule *schedule = scratch->schedule;
  struct scratch_array array = {.index = index, .starts_empty = true};
  bool written = false;
  for (int i = schedule->first; i < schedule->end; i++)
    EACH_VIEW (view, &schedule->chain->links[i]) {
      if (chain_array_of(schedule->chain, view) != index)
        continue;
      if (!can_shift(scratch, i, view))
        return;
      written |= view_has(view, STENCIL_WRITE);
      array.starts_empty &= !view_has(view, STENCIL_READ) || was_written(schedule, i, view);
    }
  struct range hull = chain_hull(schedule->chain, index);
  if (written && ranges_hold(dead, hull.low, hull.high))
    scratch->arrays[scratch->count++] = array;
}

// The indices of a box along the major axis.
static struct run rows_of(const struct chain *chain, int link, const int64_t *first,
                          const int64_t *end) {
  int loop = chain->projections[link].sides[AXIS_MAJOR].loop;
  return loop == STENCIL_NONE ? (struct run){.end = 1, .link = link}
                              : (struct run){.first = first[loop], .end = end[loop], .link = link};
}

static const struct reach *reaches_of(const struct chain *chain, int link, bool end) {
  const struct side *side = &chain->projections[link].sides[AXIS_MAJOR];
  return chain->reaches + side->first_reach + (end ? side->reach_count : 0);
}

#define EACH_REACH(each, chain, link, index)                                                       \
  for (const struct reach *(each) = reaches_of(chain, link, false);                                \
       (each) < reaches_of(chain, link, true); (each)++)                                           \
    if ((each)->array == (index))

static void keep_for_gap(void *context, int link, const int64_t *first, const int64_t *end) {
  struct scratch *scratch = context;
  const struct chain *chain = scratch->schedule->chain;
  for (struct scratch_array *array = scratch->arrays; array < scratch->arrays + scratch->count;
       array++)
    EACH_REACH (reach, chain, link, array->index) {
      struct range hull = labels_hull(reach, rows_of(chain, link, first, end));
      if (!ranges_add(&array->kept, hull.low, hull.high))
        array->index = STENCIL_NONE; // so that it stays in memory
    }
}

void scratch_plan(struct scratch *scratch, const struct schedule *schedule,
                  struct entry *const *entries, const struct ranges *dead) {
  scratch->schedule = schedule;
  scratch->entries = entries;
  scratch->count = 0;
  // Trapezoids side by side would share their rows.
  for (int index = 0; dead->count && schedule->shape.trapezoids[AXIS_MINOR] == 1 &&
                      index < schedule->chain->array_count && scratch->count < SCRATCH_MAX_ARRAYS;
       index++)
    consider(scratch, index, dead);
  for (int task = 0; scratch->count && task < schedule_task_count(schedule, 1); task++)
    schedule_visit(schedule, 1, task, keep_for_gap, scratch);
}

void scratch_free(struct scratch *scratch) {
  for (int i = 0; i < scratch->count; i++)
    ranges_free(&scratch->arrays[i].kept);
}

// The boxes of a task, in order.
struct steps {
  const struct scratch *scratch;
  struct step {
    int link;
    int64_t first[STENCIL_MAX_DEPTH], end[STENCIL_MAX_DEPTH];
  } *items;
  int count, capacity;
  bool failed;
};

static void record(void *context, int link, const int64_t *first, const int64_t *end) {
  struct steps *steps = context;
  if (steps->count == steps->capacity) {
    struct step *larger =
        heap_realloc(steps->items, (size_t)(2 * steps->count + 64) * sizeof *larger);
    if (!larger) {
      steps->failed = true;
      return;
    }
    steps->items = larger;
    steps->capacity = 2 * steps->count + 64;
  }
  struct step *step = &steps->items[steps->count++];
  size_t size = (size_t)steps->scratch->entries[link]->link.band * sizeof *first;
  step->link = link;
  memcpy(step->first, first, size);
  memcpy(step->end, end, size);
}

// One array of one task.
struct window {
  struct range *live; // at each step: from the least address still wanted to the greatest so far
  char *memory;       // null if the array stays where it is
  int64_t size, shift, filled;
};

static void open_window(struct window *window, const struct steps *steps, int index) {
  const struct chain *chain = steps->scratch->schedule->chain;
  struct range *live = heap_calloc((size_t)steps->count + 1, sizeof *live);
  *window = (struct window){.live = live};
  if (!live)
    return;
  for (int i = 0; i < steps->count; i++) {
    const struct step *step = &steps->items[i];
    live[i] = (struct range){INT64_MAX, i ? live[i - 1].high : 0};
    EACH_REACH (reach, chain, step->link, index) {
      struct range hull = labels_hull(reach, rows_of(chain, step->link, step->first, step->end));
      if (hull.low < hull.high)
        live[i] = (struct range){min64(live[i].low, hull.low), max64(live[i].high, hull.high)};
    }
  }
  for (int i = steps->count - 1; i >= 0; i--) {
    if (i + 1 < steps->count)
      live[i].low = min64(live[i].low, live[i + 1].low);
    window->size = max64(window->size, live[i].high - live[i].low);
  }
  window->size = divide_up(window->size, ALIGNMENT) * ALIGNMENT + ALIGNMENT;
  if (window->size <= settings.level3_bytes / 8)
    window->memory = heap_aligned(ALIGNMENT, (size_t)window->size);
}

static void slide(struct window *window, const struct scratch_array *array, struct range hull,
                  int step) {
  struct range live = window->live[step];
  int64_t start = (int64_t)(uintptr_t)window->memory;
  if (live.low >= live.high)
    return;
  if (!window->filled || live.high + window->shift > start + window->size) {
    int64_t shift = start - (live.low & -ALIGNMENT);
    if (window->filled > live.low)
      memmove(pointer_to(live.low + shift), pointer_to(live.low + window->shift),
              (size_t)(window->filled - live.low));
    window->shift = shift;
  }
  int64_t low = max64(max64(window->filled, live.low), hull.low),
          high = min64(live.high, hull.high);
  if (!array->starts_empty && low < high)
    memcpy(pointer_to(low + window->shift), pointer_to(low), (size_t)(high - low));
  window->filled = live.high;
}

// Index by index, for what lies between two rows may be another trapezoid's.
static void store_for_gaps(const struct scratch *scratch, const struct scratch_array *array,
                           const struct step *step, int64_t shift) {
  const struct chain *chain = scratch->schedule->chain;
  struct run rows = rows_of(chain, step->link, step->first, step->end);
  EACH_REACH (reach, chain, step->link, array->index) {
    struct range hull = labels_hull(reach, rows);
    if (!reach->writes || !ranges_meet(&array->kept, hull.low, hull.high))
      continue;
    int64_t together = reach->width >= abs64(reach->stride) ? rows.end - rows.first : 1;
    for (int64_t row = rows.first; row < rows.end; row += together) {
      hull = labels_hull(reach, (struct run){.first = row, .end = row + together});
      struct range all = chain_hull(chain, array->index);
      hull = (struct range){max64(hull.low, all.low), min64(hull.high, all.high)};
      if (ranges_meet(&array->kept, hull.low, hull.high))
        memcpy(pointer_to(hull.low), pointer_to(hull.low + shift), (size_t)(hull.high - hull.low));
    }
  }
}

static void run_step(const struct steps *steps, struct window *windows, int index) {
  const struct scratch *scratch = steps->scratch;
  const struct chain *chain = scratch->schedule->chain;
  const struct step *step = &steps->items[index];
  int64_t shifts[STENCIL_SHIFTS] = {0};
  for (int i = 0; i < scratch->count; i++) {
    const struct scratch_array *array = &scratch->arrays[i];
    if (!windows[i].memory)
      continue;
    slide(&windows[i], array, chain_hull(chain, array->index), index);
    EACH_VIEW (view, &chain->links[step->link])
      if (chain_array_of(chain, view) == array->index)
        shifts[STENCIL_MAX_PRIVATE + view->access->array] = windows[i].shift;
  }
  entry_run_box(scratch->entries[step->link], step->first, step->end, shifts);
  for (int i = 0; i < scratch->count; i++)
    if (windows[i].memory)
      store_for_gaps(scratch, &scratch->arrays[i], step, windows[i].shift);
}

bool scratch_run_task(const struct scratch *scratch, int task) {
  struct steps steps = {.scratch = scratch};
  schedule_visit(scratch->schedule, 0, task, record, &steps);
  if (!steps.failed) {
    struct window windows[SCRATCH_MAX_ARRAYS] = {0};
    for (int i = 0; i < scratch->count; i++)
      if (scratch->arrays[i].index != STENCIL_NONE)
        open_window(&windows[i], &steps, scratch->arrays[i].index);
    for (int i = 0; i < steps.count; i++)
      run_step(&steps, windows, i);
    for (int i = 0; i < scratch->count; i++) {
      heap_free(windows[i].live);
      heap_free_aligned(windows[i].memory);
    }
  }
  heap_free(steps.items);
  return !steps.failed;
}
