// A fused launch makes an odd number of steps from one buffer into the other, and leaves the first
// as it was, some steps too old. So at least one more step is always held, which overwrites that;
// and a run ends with a plain launch, after which both buffers are as the loop leaves them.
#include "rt/gpu/steps.h"

#include "rt/access/overlap.h"
#include "rt/gpu/buffer.h"
#include "rt/report/report.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_FUSED = 3 };

struct run {
  struct grid_kernel sweep, fused; // the second is loaded once it can be of use
  struct grid_call calls[2];       // of the even steps and the odd ones
  int64_t done, count;             // steps
  struct report_row *row;
  bool needs_trial, has_asked; // for `fused`
};

static __thread struct run *run; // null while nothing is held
// The last launch that could be a step.
static __thread struct step {
  const void *kernel;
  int64_t source, target;
} last;

static bool is_plain(const struct view *view) {
  return !view->wild && view->spread_count == 0;
}

// Whether the taps read one array, of the store's strides, in which no two elements that are used
// have one address: or else a row's halo could be the end of the row before. Fills in `words`.
static bool find_source(const struct launch *launch, const struct view *store, int64_t *words) {
  const struct stencil_nest *nest = launch->nest;
  int64_t low[3] = {0}, high[3] = {0}, source = 0;
  for (const struct stencil_tap *tap = nest->taps; tap < nest->taps + nest->tap_count; tap++) {
    const struct view *view = &launch->views[tap->access];
    int64_t own = view->base;
    if (view->empty)
      continue;
    for (int axis = 0; axis < nest->grid; axis++) {
      int64_t depth = nest->order[nest->grid - 1 - axis];
      if (!is_plain(view) || view->strides[depth] != store->strides[depth])
        return false;
      own -= tap->offsets[axis] * view->strides[depth];
      low[axis] = min64(low[axis], view->box.spans[depth].first + tap->offsets[axis]);
      high[axis] = max64(high[axis], view->box.spans[depth].last + tap->offsets[axis]);
    }
    if (source && own != source)
      return false;
    source = own;
  }
  int64_t size = store->access->size, reach = size;
  for (int axis = 0; axis < nest->grid; axis++) {
    int64_t depth = nest->order[nest->grid - 1 - axis], stride = store->strides[depth];
    if (abs64(stride) < reach || stride % size)
      return false;
    reach = abs64(stride) * (max64(high[axis], launch->counts[depth] - 1) - low[axis] + 1);
    words[STENCIL_STRIDES + axis] = stride;
  }
  words[STENCIL_SOURCE] = source;
  words[STENCIL_TARGET] = store->base;
  return source && (source | store->base) % size == 0;
}

static bool is_tap(const struct stencil_nest *nest, int access) {
  for (int64_t i = 0; i < nest->tap_count; i++)
    if (nest->taps[i].access == access)
      return true;
  return false;
}

// Whether this launch, and one that stores where it reads, meet only through the taps.
static bool is_step(const struct launch *launch, int64_t *words) {
  const struct stencil_nest *nest = launch->nest;
  const struct view *store = &launch->views[nest->fused_store];
  if (store->empty || !is_plain(store) || !find_source(launch, store, words))
    return false;
  struct view source = *store;
  source.base = words[STENCIL_SOURCE];
  source.low += source.base - store->base;
  source.high += source.base - store->base;
  for (int i = 0; i < nest->access_count; i++) {
    const struct view *view = &launch->views[i];
    if (view_is_kernels(view) && view_has(view, STENCIL_READ) &&
        (overlap_anywhere(view, store) || (!is_tap(nest, i) && overlap_anywhere(view, &source))))
      return false;
  }
  return !overlap_anywhere(&source, store);
}

// Whether two steps are the same but for their buffers, which they swap.
static bool mirrors(const struct stencil_nest *nest, struct grid_call *a, struct grid_call *b) {
  int read = nest->accesses[nest->taps->access].array;
  int written = nest->accesses[nest->fused_store].array;
  bool same = a->buffers[read] == b->buffers[written] && a->buffers[written] == b->buffers[read] &&
              memcmp(a->counts, b->counts, sizeof a->counts) == 0 &&
              memcmp(grid_launch_words(a) + STENCIL_STRIDES, grid_launch_words(b) + STENCIL_STRIDES,
                     3 * sizeof(int64_t)) == 0;
  for (int64_t i = 0; i < nest->steady_count; i++)
    same &= a->words[nest->steady_words[i]] == b->words[nest->steady_words[i]];
  return same;
}

// Returns false if the device refuses the kernel, and has done nothing.
static bool launch_steps(struct run *held, const struct grid_kernel *kernel, int64_t steps) {
  struct grid_call *call = &held->calls[held->done % 2];
  struct driver_error error = {0};
  grid_launch_words(call)[STENCIL_STEPS] = steps;
  bool done = grid_launch(call, kernel, &error);
  if (!done && (error.started || steps == 1))
    buffer_fail(&(struct buffer){.device = call->device}, &error);
  held->done += done ? steps : 0;
  for (int64_t step = 0; done && steps > 1 && step < steps; step++)
    report_add_drained(held->row, 0, true);
  return done;
}

// Of so many that are held.
static int64_t fusable_steps(int64_t count) {
  return (count - 2) | 1;
}

// Launches all but the last `kept` of the held steps.
static void launch_held(struct run *held, int64_t kept) {
  int64_t steps = fusable_steps(held->count - held->done);
  if (held->fused.handle && !held->needs_trial && steps >= LEAST_FUSED)
    launch_steps(held, &held->fused, steps);
  while (held->done < held->count - kept)
    launch_steps(held, &held->sweep, 1);
}

struct run **steps_of_thread(void) {
  return &run;
}

void steps_flush(void) {
  struct run *held = run;
  if (!held)
    return;
  run = NULL;
  if (held->calls->device->handle) // a forked child has no GPU
    launch_held(held, 0);
  free(held);
}

bool steps_take_untried(struct untried_steps *steps) {
  if (!run || !run->needs_trial || run->has_asked)
    return false;
  run->has_asked = true;
  *steps =
      (struct untried_steps){run->fused, run->calls[(run->count - 1) % 2],
                             run->calls[run->count % 2], fusable_steps(run->fused.shape.steps + 1)};
  return true;
}

static bool hold(const struct launch *launch, struct grid_call *call,
                 const struct grid_kernel *sweep, int64_t most) {
  const struct stencil_nest *nest = launch->nest;
  if (run && !mirrors(nest, &run->calls[(run->count - 1) % 2], call))
    steps_flush();
  struct run *held = run ? run : calloc(1, sizeof *held);
  if (!held)
    return false;
  run = NULL; // so that its own launches do not flush it
  held->sweep = *sweep;
  held->row = report_account;
  held->calls[held->count++ % 2] = *call;
  if (held->count == LEAST_FUSED + 1 &&
      grid_load(nest, STENCIL_FUSED, call->device, &held->fused, &(struct driver_error){0}))
    held->needs_trial = grid_needs_trial(launch, &held->fused);
  if (held->count - held->done > most)
    launch_held(held, 1);
  run = held;
  return true;
}

// A step is held only if the same kernel has made its source, and the host has not fetched that.
// Until then the CPU can take over if the kernel fails.
bool steps_launch(const struct launch *launch, struct grid_call *call,
                  const struct grid_kernel *sweep, struct driver_error *error) {
  const struct stencil_gpu_kernel *fused = &launch->nest->gpu[STENCIL_FUSED];
  int64_t *words = grid_launch_words(call);
  int64_t most = fused->image_count ? fused->shapes[call->device->driver->kind].steps : 0;
  if (most < LEAST_FUSED || !is_step(launch, words))
    return grid_launch(call, sweep, error);
  const struct buffer *source = buffer_at(call->device, words[STENCIL_SOURCE]);
  bool follows = last.kernel == sweep->handle && last.source == words[STENCIL_TARGET] &&
                 last.target == words[STENCIL_SOURCE] && source && source->newer.count;
  bool done = (follows && hold(launch, call, sweep, most)) || grid_launch(call, sweep, error);
  last = (struct step){done ? sweep->handle : NULL, words[STENCIL_SOURCE], words[STENCIL_TARGET]};
  return done;
}
