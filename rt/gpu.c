#include "rt/gpu.h"

#include "rt/cpu.h"
#include "rt/library.h"
#include "rt/pieces.h"
#include "rt/report.h"
#include "rt/site.h"
#include "rt/threads.h"
#include "rt/transfer.h"

#include <stdlib.h>
#include <string.h>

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

// One launch of the driver for each part of the grid that it can take.
static bool launch_grid(struct transfer *transfer, void *kernel, void *states) {
  struct launch *launch = transfer->launch;
  const struct stencil_nest *nest = launch->nest;
  void *buffers[DRIVER_MAX_ARGUMENTS];
  int64_t words[DRIVER_MAX_ARGUMENTS];
  int64_t *box_words = words + nest->kernel_words, *array_words = box_words + 2 * nest->grid;
  memcpy(words, launch->words, (size_t)nest->kernel_words * sizeof *words);
  for (int array = 0; array < nest->array_count; array++) {
    const struct stretch *window = transfer_window(transfer, array);
    buffers[array] = window->buffer;
    *array_words++ = window->low;
    *array_words++ = window->high - window->low;
  }
  buffers[nest->array_count] = states;
  struct driver_launch call = {.groups = {1, 1, 1},
                               .group_size = {(uint32_t)nest->group_size, 1, 1},
                               .buffers = buffers,
                               .buffer_count = (size_t)nest->array_count + (states != NULL),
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
    struct driver_error error;
    if (!transfer->device->driver->launch(transfer->device->handle, kernel, &call, &error))
      return launch_refuse(launch, "%s", error.text);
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
static bool fold_segments(struct launch *launch, const int64_t *segments) {
  const struct stencil_nest *nest = launch->nest;
  struct pieces pieces = pieces_cut(launch, 1);
  int64_t *states = cpu_new_states(launch, pieces.count);
  if (!states)
    return false;
  for (int64_t piece = 0; piece < pieces.count; piece++) {
    int64_t first[STENCIL_MAX_DEPTH], end[STENCIL_MAX_DEPTH];
    pieces_box(&pieces, launch, piece, first, end);
    for (int64_t left = count_segments(launch, first, end); left > 0; left--) {
      nest->combine(states + piece * nest->state_words, segments);
      segments += nest->state_words;
    }
  }
  cpu_fold_states(launch, states, pieces.count);
  return true;
}

static bool run_with_results(struct transfer *transfer, void *kernel) {
  struct launch *launch = transfer->launch;
  const struct driver *driver = transfer->device->driver;
  void *handle = transfer->device->handle;
  const int64_t origin[STENCIL_MAX_DEPTH] = {0};
  size_t size = (size_t)(count_segments(launch, origin, launch->counts) *
                         launch->nest->state_words * (int64_t)sizeof(int64_t));
  struct driver_error error = {"the host has no memory for its partial results"};
  int64_t *segments = malloc(size);
  void *buffer = segments ? driver->allocate(handle, size, &error) : NULL;
  bool done = buffer ? launch_grid(transfer, kernel, buffer) && transfer_download(transfer)
                     : launch_refuse(launch, "%s", error.text);
  if (done && !driver->download(handle, buffer, 0, segments, size, &error))
    done = launch_refuse(launch, "%s", error.text);
  if (done) {
    report_transfer(0, (int64_t)size);
    done = fold_segments(launch, segments);
  }
  if (buffer)
    driver->release(handle, buffer);
  free(segments);
  return done;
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
  struct transfer transfer = {.launch = launch, .device = device};
  void *kernel = load_kernel(launch, device);
  bool done = kernel && transfer_upload(&transfer);
  if (done && launch->nest->state_words)
    done = run_with_results(&transfer, kernel);
  else if (done)
    done = launch_grid(&transfer, kernel, NULL) && transfer_download(&transfer);
  if (done)
    transfer_commit(&transfer);
  transfer_release(&transfer);
  pthread_mutex_unlock(&device->lock);
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  return done;
}
