#include "rt/gpu.h"

#include "rt/ahead.h"
#include "rt/cpu.h"
#include "rt/library.h"
#include "rt/operands.h"
#include "rt/pieces.h"
#include "rt/report.h"
#include "rt/site.h"
#include "rt/threads.h"
#include "rt/transfer.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_SCRATCH = 128 };

struct loaded_kernel {
  struct loaded_kernel *next;
  const struct device *device;
  void *kernel; // null if the device does not take it
  struct driver_error error;
};

// Needs the device's lock.
static void *load_kernel(struct launch *launch, struct device *device) {
  const struct stencil_nest *nest = launch->nest;
  shared_lock();
  struct site *site = site_of(nest);
  struct loaded_kernel *loaded = site ? site->kernels : NULL;
  while (loaded && loaded->device != device)
    loaded = loaded->next;
  bool is_new = !loaded && site && (loaded = calloc(1, sizeof *loaded));
  if (is_new) {
    loaded->device = device;
    loaded->next = site->kernels;
    site->kernels = loaded;
  }
  shared_unlock();

  if (is_new)
    loaded->kernel = device->driver->load(device->handle, nest->images, (size_t)nest->image_count,
                                          nest->entry, &loaded->error);
  if (!loaded || !loaded->kernel)
    launch_refuse(launch, "%s%s%s", loaded ? loaded->error.text : "out of memory",
                  *nest->why_no_image ? "; " : "", nest->why_no_image);
  return loaded ? loaded->kernel : NULL;
}

static bool has_default_float_modes(void) {
  enum { EXCEPTION_FLAGS = 0x3f, DEFAULT_MODES = 0x1f80 };
  return (__builtin_ia32_stmxcsr() & ~(unsigned)EXCEPTION_FLAGS) == DEFAULT_MODES;
}

// An estimate of the bytes that an access touches.
static int64_t touched_bytes(const struct view *view) {
  int64_t points = box_size(&view->box, ~0u), hull = view->high - view->low;
  return points < hull / view->access->size ? points * view->access->size : hull;
}

// Fills in an operand for each access, and the hull of each array.
static bool describe(struct launch *launch, struct operands *operands, struct range *arrays) {
  enum { SPARSEST = 16, SPARE_BYTES = 1 << 28 };
  __int128 allowed = SPARE_BYTES;
  for (int i = 0; i < launch->nest->access_count; i++) {
    const struct view *view = &launch->views[i];
    if (!view_is_kernels(view))
      continue;
    struct range *hull = &arrays[view->access->array];
    bool first = hull->low == hull->high;
    hull->low = first ? view->low : min64(hull->low, view->low);
    hull->high = first ? view->high : max64(hull->high, view->high);
    allowed += (__int128)SPARSEST * touched_bytes(view);
    operands->items[operands->count++] =
        (struct operand){.pattern = pattern_of_view(launch, view, VIEW_TIGHT),
                         .reads = view_has(view, STENCIL_READ),
                         .writes = view_has(view, STENCIL_WRITE)};
  }
  for (int i = 0; i < launch->nest->array_count; i++)
    ranges_push(&operands->windows, arrays[i].low, arrays[i].high);
  ranges_sort(&operands->windows);
  allowed -= ranges_bytes(&operands->windows, INT64_MIN, INT64_MAX);
  return allowed >= 0 ||
         driver_fail(&operands->error, "its data is too scattered to copy to a GPU");
}

// One launch of the driver for each part of the grid that it can take.
static bool launch_grid(struct launch *launch, struct operands *operands,
                        const struct range *arrays, void *kernel) {
  const struct stencil_nest *nest = launch->nest;
  void *memories[DRIVER_MAX_ARGUMENTS];
  int64_t words[DRIVER_MAX_ARGUMENTS];
  int64_t *box_words = words + nest->kernel_words, *array_words = box_words + 2 * nest->grid;
  memcpy(words, launch->words, (size_t)nest->kernel_words * sizeof *words);
  for (int array = 0; array < nest->array_count; array++) {
    // An array that the kernel does not reach gets any memory.
    const struct range *hull =
        arrays[array].low < arrays[array].high ? &arrays[array] : operands->windows.items;
    const struct buffer *buffer = hull ? buffer_at(operands->device, hull->low) : NULL;
    memories[array] = buffer ? buffer->memory : operands->scratch;
    *array_words++ = buffer ? buffer->base : 0;
    *array_words++ = buffer ? buffer->end - buffer->base : LEAST_SCRATCH;
  }
  memories[nest->array_count] = operands->scratch;
  struct driver_launch call = {.groups = {1, 1, 1},
                               .group_size = {(uint32_t)nest->group_size, 1, 1},
                               .buffers = memories,
                               .buffer_count = (size_t)nest->array_count + (nest->state_words != 0),
                               .words = words,
                               .word_count = (size_t)(array_words - words)};

  const int64_t origin[STENCIL_MAX_DEPTH] = {0};
  int64_t first[STENCIL_MAX_DEPTH] = {0}, most[STENCIL_MAX_DEPTH];
  for (int64_t place = 0; place < nest->grid; place++) {
    int64_t depth = nest->order[place];
    most[depth] = nest->grid - place > 3 ? 1 : nest->gpu_tile[depth] * DRIVER_MAX_GROUPS;
    if (launch->counts[depth] == 0)
      return true;
  }
  do {
    for (int64_t axis = 0; axis < nest->grid; axis++) {
      int64_t depth = nest->order[nest->grid - 1 - axis];
      int64_t length = min64(most[depth], launch->counts[depth] - first[depth]);
      box_words[2 * depth] = first[depth];
      box_words[2 * depth + 1] = launch->counts[depth];
      if (axis < 3)
        call.groups[axis] = (uint32_t)divide_up(length, nest->gpu_tile[depth]);
    }
    if (!DEVICE_CALL(operands->device, launch, kernel, &call, &operands->error))
      return false;
  } while (pieces_next_tile(nest->order, nest->grid, origin, launch->counts, most, first));
  return true;
}

static int64_t count_segments(const struct launch *launch, const int64_t *first,
                              const int64_t *end) {
  const struct stencil_nest *nest = launch->nest;
  int64_t length = nest->loop_count == nest->band ? STENCIL_SEGMENT : 1, segments = 1;
  for (int64_t place = nest->band - 1; place >= 0; place--, length = 1)
    segments *= divide_up(end[nest->order[place]] - first[nest->order[place]], length);
  return segments;
}

// Combines the segments piece by piece, as the CPU would, so that the two give the same bits.
static void fold_segments(struct launch *launch, const struct pieces *pieces, int64_t *states,
                          const int64_t *segments) {
  const struct stencil_nest *nest = launch->nest;
  for (int64_t piece = 0; piece < pieces->count; piece++) {
    int64_t first[STENCIL_MAX_DEPTH], end[STENCIL_MAX_DEPTH];
    pieces_box(pieces, launch, piece, first, end);
    for (int64_t left = count_segments(launch, first, end); left > 0; left--) {
      nest->combine(states + piece * nest->state_words, segments);
      segments += nest->state_words;
    }
  }
  cpu_fold_states(launch, states, pieces->count);
}

// The host's memory is allocated first, since a failure after the kernel may be fatal.
static bool run_with_results(struct launch *launch, struct operands *operands,
                             const struct range *arrays, void *kernel) {
  const int64_t origin[STENCIL_MAX_DEPTH] = {0};
  size_t size = (size_t)(count_segments(launch, origin, launch->counts) *
                         launch->nest->state_words * (int64_t)sizeof(int64_t));
  struct pieces pieces = pieces_cut(launch, 1);
  int64_t *segments = malloc(size), *states = cpu_new_states(launch, pieces.count);
  operands->scratch_size += size;
  bool done = ((segments && states) ||
               driver_fail(&operands->error, "the host has no memory for its partial results")) &&
              operands_prepare(operands) && launch_grid(launch, operands, arrays, kernel) &&
              DEVICE_CALL(operands->device, download, operands->scratch, 0, segments, size,
                          &operands->error);
  if (done) {
    report_transfer(0, (int64_t)size);
    fold_segments(launch, &pieces, states, segments);
  } else {
    free(states);
  }
  free(segments);
  return done;
}

static bool run_kernel(struct launch *launch, struct device *device, void *kernel) {
  struct range arrays[DRIVER_MAX_ARGUMENTS];
  memset(arrays, 0, (size_t)launch->nest->array_count * sizeof *arrays);
  struct operands operands = {
      .device = device,
      .items = malloc((size_t)(launch->nest->access_count + 1) * sizeof *operands.items)};
  if (!operands.items)
    return launch_refuse(launch, "the host has no memory for its transfers");
  bool done = describe(launch, &operands, arrays);
  operands.scratch_size = operands.windows.count ? 0 : LEAST_SCRATCH;
  if (done && launch->nest->state_words)
    done = run_with_results(launch, &operands, arrays, kernel);
  else if (done)
    done = operands_prepare(&operands) && launch_grid(launch, &operands, arrays, kernel);
  operands_finish(&operands, done);
  for (int i = 0; i < operands.count; i++)
    free(operands.items[i].pattern.rows);
  free(operands.items);
  ahead_reset();
  return done || launch_refuse(launch, "%s", operands.error.text);
}

bool gpu_run(struct launch *launch, struct device *device) {
  if (!device->handle)
    return launch_refuse(launch, "a forked child cannot use a GPU");
  if (launch->nest->image_count == 0)
    return launch_refuse(launch, "%s", launch->nest->why_no_image);
  if (!has_default_float_modes())
    return launch_refuse(launch, "the floating-point modes are not the default ones");

  sigset_t saved;
  threads_block_signals(&saved);
  pthread_mutex_lock(&device->lock);
  void *kernel = load_kernel(launch, device);
  pthread_mutex_unlock(&device->lock);
  bool done = kernel && run_kernel(launch, device, kernel);
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  return done;
}
