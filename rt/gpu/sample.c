// The samples are the launch's first piece, its middle one and its last, so they have each border
// and some of the interior. Of the bytes that a piece only may write, just those count that the
// kernel is seen to change: the others may be another piece's, or another thread's.
#include "rt/gpu/sample.h"

#include "rt/driver/library.h"
#include "rt/gpu/buffer.h"
#include "rt/gpu/transfer.h"
#include "rt/legality/covers.h"
#include "rt/queue/match.h"
#include "rt/site/variants.h"
#include "rt/verify/leeway.h"
#include "rt/verify/rehearsal.h"
#include "rt/verify/verify.h"

#include <stdlib.h>
#include <string.h>

// pieces_cut makes 16 pieces for each thread, so one takes at most some tens of milliseconds.
#define WORK_PER_THREAD ((int64_t)1 << 30)

struct sample {
  struct launch *launch;
  struct device *device;
  struct driver_error *error;
  const int64_t *states;
  const struct fused_steps *steps;

  int64_t piece, first[STENCIL_MAX_DEPTH], end[STENCIL_MAX_DEPTH];
  struct launch part;          // with the views of the piece
  struct ranges sure, bytes;   // what it writes for certain, and what it may
  char *before, *wanted, *got; // snapshots of `bytes`
};

static void view_part(struct view *view, struct launch *launch, const struct stencil_access *access,
                      const int64_t *first, const int64_t *end) {
  struct box box = view_whole_box(launch, access->loop);
  for (int depth = 0; depth < box.depth && depth < launch->nest->band; depth++)
    box.spans[depth] = (struct span){first[depth], end[depth] - 1, 1};
  view_build(view, launch, access, &box, VIEW_TIGHT);
}

static bool open_sample(struct sample *sample) {
  struct launch *launch = sample->launch, *part = &sample->part;
  *part = *launch;
  if (!(part->views = malloc((size_t)(launch->nest->access_count + 1) * sizeof *part->views)))
    return false;
  for (int i = 0; i < launch->nest->access_count; i++) {
    struct view *view = &part->views[i];
    *view = launch->views[i];
    view->empty = !view_is_kernels(view);
    if (!view->empty)
      view_part(view, launch, view->access, sample->first, sample->end);
  }
  int64_t size;
  if (!verify_list_writes(part, &sample->sure, &sample->bytes, &(bool){false}) ||
      !(sample->before = snapshot_allocate(&sample->bytes, 3, &size)))
    return false;
  sample->wanted = sample->before + size;
  sample->got = sample->wanted + size;
  return true;
}

static void close_sample(struct sample *sample) {
  free(sample->part.views);
  free(sample->before);
  sample->before = NULL;
  ranges_free(&sample->sure);
  ranges_free(&sample->bytes);
}

// Fills in the part of a snapshot that lies in a buffer, from a copy of that buffer's bytes.
static void take_from(const struct sample *sample, const struct buffer *buffer, int64_t shift,
                      char *snapshot) {
  struct range window = {buffer->low, buffer->high};
  struct stage stage = {{&window, 1, 0}, &shift};
  struct ranges some = ranges_common(&sample->bytes, &stage.windows);
  snapshot_take(&some, &stage, snapshot + ranges_bytes(&sample->bytes, 0, buffer->low));
  ranges_free(&some);
}

static enum verdict download(const struct sample *sample, const struct buffer *buffer) {
  struct ranges some = ranges_common(&sample->bytes, RANGES_OF(buffer->low, buffer->high));
  struct range hull = some.count ? ranges_hull(&some) : (struct range){0};
  char *copy = malloc((size_t)(hull.high - hull.low) + 1);
  struct transfer transfer = {sample->device,           buffer->memory, buffer->base,
                              (int64_t)copy - hull.low, NULL,           sample->error};
  enum verdict verdict = !copy                            ? VERDICT_NONE
                         : transfer_run(&transfer, &some) ? VERDICT_GOOD
                                                          : VERDICT_BAD;
  if (verdict == VERDICT_GOOD)
    take_from(sample, buffer, transfer.shift, sample->got);
  free(copy);
  ranges_free(&some);
  return verdict;
}

static enum verdict differ(const struct sample *sample, const char *place, struct element element,
                           const void *got, const void *wanted) {
  char first[ELEMENT_TEXT], second[ELEMENT_TEXT];
  driver_fail(sample->error, "%s is %s there, but %s on the CPU", place,
              element_print(element, got, first), element_print(element, wanted, second));
  return VERDICT_BAD;
}

// Compares the sure bytes, and the elements in which `after` differs from `before`, if it is given.
static enum verdict compare_bytes(struct sample *sample, const char *after) {
  struct ranges known = ranges_common(&sample->sure, &sample->bytes), changed = {0};
  if (after && !ranges_hold_all(&known, &sample->bytes))
    snapshot_list_changes(&sample->part, &sample->bytes, sample->before, after, &changed);
  ranges_add_all(&known, &changed);
  snapshot_narrow(&sample->bytes, &known, sample->wanted);
  snapshot_narrow(&sample->bytes, &known, sample->got);
  struct differences found = {.launch = &sample->part, &known, sample->got, sample->wanted};
  enum verdict verdict = VERDICT_GOOD;
  if (leeway_find_excess(&found)) {
    char place[ELEMENT_PLACE];
    element_locate(sample->launch, found.element, place);
    verdict = differ(sample, place, found.element, found.first + found.offset,
                     found.second + found.offset);
  }
  ranges_free(&known);
  ranges_free(&changed);
  return verdict;
}

// The type of a word of state is unknown, so it may be any that it looks like. A small negative
// integer looks like a NaN, but like none that arithmetic makes.
static bool words_agree(const struct launch *launch, uint64_t got, uint64_t wanted) {
  static const struct element floats[] = {{.size = 2, .type = STENCIL_HALF},
                                          {.size = 4, .type = STENCIL_FLOAT},
                                          {.size = 8, .type = STENCIL_DOUBLE}};
  bool is_loose = launch->nest->leeway & (STENCIL_APPROXIMATES | STENCIL_ANY_ZERO);
  bool agree = got == wanted;
  for (const struct element *as = floats; !agree && as < floats + 3; as++) {
    int top = 8 * (int)as->size - 8;
    bool is_nan = __builtin_isnan(element_value(*as, &wanted)) && wanted >> (top - 8) != 0xffff;
    agree = (got | wanted) >> top <= 0xff && (is_nan || is_loose) &&
            leeway_allows(&(struct leeway){.launch = launch}, *as, &got, &wanted);
  }
  return agree;
}

static enum verdict compare_states(const struct sample *sample, const struct launch *launch,
                                   const int64_t *got, const int64_t *wanted) {
  for (int64_t i = 0; i < launch->nest->state_words; i++)
    if (!words_agree(launch, (uint64_t)got[i], (uint64_t)wanted[i]))
      return differ(sample, "a word of its results", (struct element){.size = sizeof *got}, &got[i],
                    &wanted[i]);
  return VERDICT_GOOD;
}

// `judge` is called for each piece, once `got` is filled in.
static enum verdict judge_pieces(struct sample *sample, enum verdict (*judge)(struct sample *)) {
  enum { SAMPLES = 3, MOST_THREADS = 1 << 20 };
  struct launch *launch = sample->launch;
  int threads = (int)min64(1 + launch->work / WORK_PER_THREAD, MOST_THREADS);
  struct pieces pieces = sample->states ? sweep_pieces(launch) : pieces_cut(launch, threads);
  enum verdict verdict = VERDICT_GOOD;
  for (int64_t i = 0; verdict == VERDICT_GOOD && i < min64(SAMPLES, pieces.count); i++) {
    sample->piece = divide_up(i * (pieces.count - 1), SAMPLES - 1);
    pieces_box(&pieces, launch, sample->piece, sample->first, sample->end);
    verdict = open_sample(sample) ? VERDICT_GOOD : VERDICT_NONE;
    for (struct buffer *buffer = buffers; buffer && verdict == VERDICT_GOOD; buffer = buffer->next)
      if (buffer->device == sample->device)
        verdict = download(sample, buffer);
    if (verdict == VERDICT_GOOD)
      verdict = judge(sample);
    close_sample(sample);
  }
  if (verdict == VERDICT_NONE)
    driver_fail(sample->error, "its first launch on the GPU cannot be checked");
  return verdict;
}

static enum verdict judge_by_rehearsal(struct sample *sample) {
  const struct stencil_nest *nest = sample->launch->nest;
  int64_t state[nest->state_words + 1];
  for (int64_t i = 0; i < nest->state_words; i++)
    state[i] = nest->identity[i];
  if (!rehearsal_run_aside(&sample->part, &sample->bytes, sample->first, sample->end, state,
                           sample->before, sample->wanted))
    return VERDICT_NONE;
  enum verdict verdict = compare_bytes(sample, sample->wanted);
  if (verdict != VERDICT_GOOD || !sample->states)
    return verdict;
  return compare_states(sample, &sample->part, sample->states + sample->piece * nest->state_words,
                        state);
}

// Every piece adds to an array of reductions, so none can be compared alone.
enum verdict sample_against_rehearsal(struct launch *launch, struct device *device,
                                      const int64_t *states, struct driver_error *error) {
  struct sample sample = {.launch = launch, .device = device, .error = error, .states = states};
  return launch->nest->private_count ? VERDICT_NONE : judge_pieces(&sample, judge_by_rehearsal);
}

// A buffer's mirror has what the device had of the bytes that are not sure.
static enum verdict judge_by_host(struct sample *sample) {
  const struct launch *part = &sample->part;
  snapshot_take(&sample->bytes, NULL, sample->wanted);
  snapshot_take(&sample->bytes, NULL, sample->before);
  for (const struct buffer *buffer = buffers; buffer; buffer = buffer->next)
    if (buffer->device == sample->device && buffer->mirror)
      take_from(sample, buffer, (int64_t)buffer->mirror - buffer->base, sample->before);
  for (const struct view *view = part->views; view < part->views + part->nest->access_count; view++)
    if (!view->empty && covers_find_private(part->nest, view->access->array))
      ranges_add_all(&sample->sure, RANGES_OF(view->low, view->high));
  return compare_bytes(sample, sample->got);
}

enum verdict sample_against_host(struct launch *launch, struct device *device,
                                 const int64_t *results, struct driver_error *error) {
  struct sample sample = {.launch = launch, .device = device, .error = error};
  enum verdict verdict =
      compare_states(&sample, launch, results, launch->words + launch->nest->state_first);
  return verdict == VERDICT_GOOD ? judge_pieces(&sample, judge_by_host) : verdict;
}

// Widens the piece by as far as its steps reach, and lists what they store there, in the target
// and in both arrays. `shift` leads from the target to the source.
static bool find_cone(const struct sample *sample, int64_t *first, int64_t *end,
                      struct ranges *made, struct ranges *stored, int64_t *shift) {
  struct launch *launch = sample->launch;
  const struct stencil_nest *nest = launch->nest;
  const struct stencil_variant *fused = variants_find(nest, STENCIL_ON_GPU | STENCIL_FUSES);
  for (int axis = 0; axis < nest->grid; axis++) {
    int64_t depth = nest->order[nest->grid - 1 - axis], reach = 0;
    for (const struct stencil_tap *tap = fused->taps; tap < fused->taps + fused->tap_count; tap++)
      reach = max64(reach, abs64(tap->offsets[axis]) * sample->steps->count);
    first[depth] = max64(sample->first[depth] - reach, 0);
    end[depth] = min64(sample->end[depth] + reach, launch->counts[depth]);
  }
  struct view view;
  view_part(&view, launch, &nest->accesses[fused->store], first, end);
  struct pattern pattern = pattern_of_view(launch, &view, VIEW_TIGHT);
  pattern_list(&pattern, ALL_ADDRESSES, made);
  struct match match;
  match_step(launch, fused, &match);
  *shift = match.source - match.target;
  pattern.low += *shift, pattern.high += *shift, pattern.start += *shift;
  pattern_list(&pattern, ALL_ADDRESSES, stored);
  ranges_add_all(stored, made);
  return pattern.exact;
}

// The steps run in place and are taken back, which is safe as they store only to bytes that the
// loop itself does. At the cone's rim they read stale values, whose effect never reaches the piece.
static enum verdict judge_by_steps(struct sample *sample) {
  const struct fused_steps *steps = sample->steps;
  int64_t first[STENCIL_MAX_DEPTH] = {0}, end[STENCIL_MAX_DEPTH] = {0}, size, shift, no_state;
  struct ranges made = {0}, stored = {0};
  char *saved = find_cone(sample, first, end, &made, &stored, &shift)
                    ? snapshot_allocate(&stored, 2, &size)
                    : NULL;
  bool copies = steps->next->nest->copied;
  if (saved) {
    snapshot_take(&stored, NULL, saved);
    for (int64_t step = 0; step < steps->count; step++) {
      const struct launch *launch = step % 2 && !copies ? steps->next : sample->launch;
      variants_plain(launch->nest)(launch->words, first, end, &no_state, no_shifts);
      for (const struct range *run = made.items; copies && run < made.items + made.count; run++)
        memcpy(pointer_to(run->low + shift), pointer_to(run->low), (size_t)(run->high - run->low));
    }
    snapshot_take(&sample->bytes, NULL, sample->wanted);
    snapshot_take(&stored, NULL, saved + size);
    snapshot_restore(&stored, NULL, saved, saved + size);
  }
  enum verdict verdict = saved ? compare_bytes(sample, NULL) : VERDICT_NONE;
  free(saved);
  ranges_free(&made);
  ranges_free(&stored);
  return verdict;
}

enum verdict sample_against_steps(struct launch *launch, struct device *device,
                                  const struct fused_steps *steps, struct driver_error *error) {
  struct sample sample = {.launch = launch, .device = device, .error = error, .steps = steps};
  return judge_pieces(&sample, judge_by_steps);
}
