#include "rt/gpu/sweep.h"

#include "rt/cpu/run.h"
#include "rt/driver/library.h"
#include "rt/gpu/fetch_ahead.h"
#include "rt/gpu/kept_rows.h"
#include "rt/gpu/transfer.h"
#include "rt/legality/setups.h"
#include "rt/queue/match.h"
#include "rt/report/report.h"
#include "rt/site/variants.h"

#include <stdlib.h>
#include <string.h>

static const int64_t MOST_COPIES = 1ll << 31;       // bytes, of one scratch array
enum { LEAST_SCRATCH = 128, FOLDING_THREADS = 16 }; // as which to cut exact results into pieces

// An estimate of the bytes that an access touches.
static int64_t touched_bytes(const struct view *view) {
  int64_t points = box_size(&view->box, ~0u), hull = view->high - view->low;
  return points < hull / view->access->size ? points * view->access->size : hull;
}

bool sweep_describe(struct launch *launch, struct operands *operands, struct range *arrays) {
  // A driver's compiler leaves hundreds of megabytes of heap between rows that are allocated later.
  enum { SPARSEST = 16, SPARE_BYTES = 1 << 30 };
  __int128 allowed = SPARE_BYTES + ranges_bytes(&operands->windows, INT64_MIN, INT64_MAX);
  memset(arrays, 0, (size_t)launch->nest->array_count * sizeof *arrays);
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
        (struct operand){.pattern = kept_rows_pattern(launch, view),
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

static int64_t whole_chunks(int64_t size) {
  return divide_up(size, STENCIL_CHUNK) * STENCIL_CHUNK;
}

// Lays out the workspace, after what it has already, and gives the words that say where things are.
static bool plan_workspace(struct grid_call *call, const struct launch *launch,
                           struct operands *operands, const struct range *arrays) {
  const struct stencil_nest *nest = launch->nest;
  int64_t *word = call->words + nest->kernel_words + 2 * nest->array_count;
  int64_t size = whole_chunks((int64_t)operands->scratch_size), points = 1;
  call->word_count =
      word + nest->private_count + 2 * nest->grid + STENCIL_LAUNCH_WORDS - call->words;
  call->first_words = stencil_count_first_words(nest->array_count, call->word_count);
  memset(grid_launch_words(call), 0, STENCIL_LAUNCH_WORDS * sizeof *word);
  for (int64_t depth = 0; depth < nest->grid; depth++)
    points *= launch->counts[depth];
  for (int64_t i = 0; i < nest->private_count; i++) {
    const struct range *hull = &arrays[nest->privates[i].array];
    int64_t bytes = nest->privates[i].kind == STENCIL_SCRATCH ? hull->high - hull->low : 0;
    if ((__int128)bytes * points > MOST_COPIES)
      return driver_fail(&operands->error, "the copies of a scratch array would be too large");
    word[i] = (int64_t)((uint64_t)size - (uint64_t)hull->low * (uint64_t)points);
    size += whole_chunks(bytes * points);
  }
  grid_launch_words(call)[STENCIL_FIRST_WORDS] = size;
  size += whole_chunks(call->first_words * (int64_t)sizeof *word);
  operands->scratch_size = (size_t)size;
  return true;
}

// Readies the buffers, and all the arguments but those of one launch of the driver.
static bool prepare_call(struct grid_call *call, const struct launch *launch,
                         struct operands *operands, const struct range *arrays,
                         const struct box *part) {
  const struct stencil_nest *nest = launch->nest;
  if (!plan_workspace(call, launch, operands, arrays) || !operands_prepare(operands))
    return false;
  call->device = operands->device;
  call->loops = nest->grid;
  call->buffer_count = nest->array_count + 1;
  memcpy(call->order, nest->order, sizeof call->order);
  for (int64_t depth = 0; depth < nest->grid; depth++) {
    call->first[depth] = part ? part->spans[depth].first : 0;
    call->end[depth] = part ? part->spans[depth].last + 1 : launch->counts[depth];
  }
  memcpy(call->words, launch->words, (size_t)nest->kernel_words * sizeof *call->words);
  int64_t *word = call->words + nest->kernel_words;
  void *any = NULL; // stands in for a workspace that is not needed
  for (int array = 0; array < nest->array_count; array++) {
    // An array that the kernel does not reach gets any memory.
    const struct range *hull =
        arrays[array].low < arrays[array].high ? &arrays[array] : operands->windows.items;
    const struct buffer *buffer = hull ? buffer_at(operands->device, hull->low) : NULL;
    any = call->buffers[array] = buffer ? buffer->memory : operands->scratch;
    *word++ = buffer ? buffer->base : 0;
    *word++ = buffer ? buffer->end - buffer->base : LEAST_SCRATCH;
  }
  call->buffers[nest->array_count] = operands->scratch ? operands->scratch : any;
  return !call->first_words ||
         DEVICE_CALL(operands->device, upload, operands->scratch,
                     (size_t)grid_launch_words(call)[STENCIL_FIRST_WORDS], call->words,
                     (size_t)call->first_words * sizeof *word, &operands->error);
}

// From the first counters on, with `length` iterations of the loop at `from` and all inside it.
static int64_t count_segments(const struct launch *launch, int from, int64_t length) {
  const struct stencil_nest *nest = launch->nest;
  int64_t points = nest->loop_count == nest->band ? STENCIL_SEGMENT : 1, segments = 1;
  for (int64_t place = nest->band - 1; place >= from; place--, points = 1)
    segments *= divide_up(place == from ? length : launch->counts[nest->order[place]], points);
  return segments;
}

struct pieces sweep_pieces(const struct launch *launch) {
  return pieces_cut(launch, FOLDING_THREADS);
}

// The device combines the segments piece by piece, as the CPU would, so that the two give the same
// bits. The host's memory is allocated first, since a failure after the kernel may be fatal.
static bool run_with_results(struct launch *launch, struct operands *operands,
                             const struct range *arrays, const struct grid_kernel *kernel,
                             struct grid_call *call, int64_t **results) {
  const struct stencil_nest *nest = launch->nest;
  struct pieces pieces = sweep_pieces(launch);
  int64_t segments = count_segments(launch, 0, launch->counts[nest->order[0]]);
  size_t size = (size_t)nest->state_words * sizeof(int64_t);
  int64_t *states = cpu_new_states(launch, pieces.count);
  operands->scratch_size += (size_t)(segments + pieces.count) * size;
  bool done = (states || driver_fail(&operands->error, "the host has no memory for its results")) &&
              prepare_call(call, launch, operands, arrays, NULL);
  if (done) {
    done = grid_launch(call, kernel, &operands->error);
    int64_t *words = grid_launch_words(call);
    words[STENCIL_PIECE_SEGMENTS] = count_segments(launch, pieces.place, pieces.length);
    words[STENCIL_ROW_SEGMENTS] =
        count_segments(launch, pieces.place, launch->counts[nest->order[pieces.place]]);
    words[STENCIL_ROW_PIECES] = pieces.per_loop;
    words[STENCIL_ALL_SEGMENTS] = segments;
  }
  if (!done ||
      !grid_launch_groups(call, kernel,
                          (int64_t[]){pieces.per_loop, pieces.count / pieces.per_loop, 1},
                          &operands->error) ||
      !DEVICE_CALL(operands->device, download, operands->scratch, (size_t)segments * size, states,
                   (size_t)pieces.count * size, &operands->error)) {
    launch_free(launch, states);
    return false;
  }
  report_transfer(0, pieces.count * (int64_t)size);
  *results = states;
  return true;
}

static void fill_steps(struct grid_call *call, const struct launch *launch,
                       const struct fused_steps *steps) {
  int64_t *words = grid_launch_words(call);
  struct match match;
  match_step(launch, variants_find(launch->nest, STENCIL_ON_GPU | STENCIL_FUSES), &match);
  words[STENCIL_STEPS] = steps->count;
  words[STENCIL_BORDER] = steps->next->nest->copied;
  words[STENCIL_SOURCE] = match.source;
  words[STENCIL_TARGET] = match.target;
  memcpy(words + STENCIL_STRIDES, match.strides, sizeof match.strides);
}

bool sweep_run(struct launch *launch, struct device *device, const struct grid_kernel *kernel,
               const struct fused_steps *steps, int64_t **states, struct driver_error *error) {
  struct grid_call call;
  struct range arrays[STENCIL_MAX_ARGUMENTS];
  struct operands operands = {
      .device = device,
      .items = malloc((size_t)(2 * launch->nest->access_count + 1) * sizeof *operands.items)};
  if (!operands.items)
    return driver_fail(error, "the host has no memory for its transfers");
  // Fused steps also read the border of their target.
  bool done = !steps || sweep_describe(steps->next, &operands, arrays);
  for (int i = 0; i < operands.count; i++)
    operands.items[i].writes = false;
  done = done && sweep_describe(launch, &operands, arrays);
  operands.scratch_size = operands.windows.count ? 0 : LEAST_SCRATCH;
  if (done && launch->nest->state_words) {
    done = run_with_results(launch, &operands, arrays, kernel, &call, states);
  } else if (done && (done = prepare_call(&call, launch, &operands, arrays, kernel->part))) {
    if (steps)
      fill_steps(&call, launch, steps);
    done = grid_launch(&call, kernel, &operands.error);
  }
  operands_finish(&operands, done);
  if (done)
    kernel->loaded->has_run = true;
  if (done && buffers)
    setups_keep_with_tables(launch);
  for (int i = 0; i < operands.count; i++)
    free(operands.items[i].pattern.rows);
  free(operands.items);
  ahead_reset();
  if (!done)
    *error = operands.error;
  return done;
}
