// All that any entry needs is sent before the first launch. So a byte that the kernel only passes
// on, and that is valid when the second stores it, was valid when the first loaded it.
#include "rt/gpu/round_calls.h"

#include "rt/driver/library.h"
#include "rt/gpu/patches.h"
#include "rt/gpu/sweep.h"
#include "rt/gpu/transfer.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 128 };

// One launch of the kernel.
struct half {
  const struct round_calls *calls;
  int index;
  bool is_trial;
  struct cuboid output, hole;
};

static int64_t span_of(const struct cuboid *box, int axis) {
  return cuboid_is_empty(box) ? 0
                              : (int64_t)((uint32_t)box->first[axis] |
                                          (uint64_t)(box->end[axis] - box->first[axis]) << 32);
}

// The first launch need not store what the second will not load.
static struct cuboid hole_of(const struct half *half, const struct round_field *field) {
  const struct round *round = half->calls->round;
  for (int i = 0; !half->index && i < round->table->field_count; i++)
    if (round->roles[1][i] == field && round->table->fields[i].overwriter != STENCIL_NONE)
      return round_stage_box(round,
                             (int)round->table->stage_count + round->table->fields[i].overwriter);
  return half->hole;
}

static int64_t field_argument(const struct half *half, const struct stencil_argument *argument) {
  const struct round_calls *calls = half->calls;
  const struct round_field *field = calls->round->roles[half->index][argument->owner];
  bool stores = argument->kind == STENCIL_TO_BUFFER || argument->kind == STENCIL_TO_ORIGIN;
  bool is_copy = stores ? !half->index || half->is_trial : half->index && field->stored_by;
  const struct buffer *buffer = buffer_at(calls->device, field->bytes.low);
  switch (argument->kind) {
  case STENCIL_FROM_BUFFER:
  case STENCIL_TO_BUFFER:
    return (int64_t)(uintptr_t)(is_copy ? calls->workspace : buffer->memory);
  case STENCIL_FIELD_STRIDE:
    return field->strides[argument->index];
  case STENCIL_FIELD_SPAN:
    return span_of(&field->box, argument->index);
  case STENCIL_HOLE_SPAN: {
    struct cuboid hole = hole_of(half, field);
    return span_of(&hole, argument->index);
  }
  default:
    return !is_copy ? field->origin - buffer->base
                    : field->origin - field->bytes.low + field->copy +
                          (stores && half->index ? calls->copy_bytes : 0);
  }
}

static int64_t stage_argument(const struct half *half, const struct stencil_argument *argument) {
  const struct round_calls *calls = half->calls;
  int stage = half->index * (int)calls->round->table->stage_count + argument->owner;
  if (argument->kind == STENCIL_STAGE_WORD)
    return calls->round->stages[stage]->words[argument->index];
  if (argument->kind == STENCIL_STAGE_SPAN) {
    struct cuboid box = round_stage_box(calls->round, stage);
    return span_of(&box, argument->index);
  }
  struct range hull = calls->arrays[stage][argument->index];
  const struct buffer *buffer = hull.low < hull.high ? buffer_at(calls->device, hull.low) : NULL;
  if (argument->kind == STENCIL_ARRAY_BUFFER)
    return (int64_t)(uintptr_t)(buffer ? buffer->memory : calls->workspace);
  return !buffer                                ? 0
         : argument->kind == STENCIL_ARRAY_BASE ? buffer->base
                                                : buffer->end - buffer->base;
}

// Fails if two arguments that share a slot differ.
static bool fill_call(const struct half *half, struct grid_call *call) {
  const struct round *round = half->calls->round;
  const struct stencil_sequence *table = round->table;
  int64_t values[STENCIL_MAX_ARGUMENTS] = {0};
  bool is_set[STENCIL_MAX_ARGUMENTS] = {0};
  for (const struct stencil_argument *argument = table->arguments;
       argument < table->arguments + table->argument_count; argument++) {
    bool is_fields = argument->kind == STENCIL_FROM_BUFFER || argument->kind == STENCIL_TO_BUFFER ||
                     argument->kind >= STENCIL_FROM_ORIGIN;
    int64_t value = (is_fields ? field_argument : stage_argument)(half, argument);
    if (is_set[argument->slot] && values[argument->slot] != value)
      return false;
    is_set[argument->slot] = true;
    values[argument->slot] = value;
  }
  *call =
      (struct grid_call){.device = half->calls->device,
                         .loops = round->axes,
                         .buffer_count = table->buffer_count,
                         .word_count = table->word_count + 2L * round->axes + STENCIL_LAUNCH_WORDS};
  for (int64_t i = 0; i < table->buffer_count; i++)
    call->buffers[i] = pointer_to(values[i]);
  memcpy(call->words, values + table->buffer_count, (size_t)table->word_count * sizeof *values);
  for (int depth = 0; depth < round->axes; depth++) {
    call->order[depth] = depth;
    call->first[depth] = half->output.first[round->axes - 1 - depth];
    call->end[depth] = half->output.end[round->axes - 1 - depth];
  }
  return true;
}

static bool fill_half(const struct round_calls *calls, int index, bool is_trial,
                      struct grid_call *call) {
  struct half half = {calls, index, is_trial, .output = calls->round->domain};
  if (index)
    patches_find_output(calls->round, &half.output, &half.hole);
  return fill_call(&half, call);
}

static bool describe(struct round_calls *calls) {
  struct round *round = calls->round;
  int64_t accesses = 0;
  for (int i = 0; i < round->count; i++)
    accesses += round->entries[i]->link.view_count;
  calls->operands.device = calls->device;
  calls->operands.items = malloc((size_t)(accesses + 1) * sizeof *calls->operands.items);
  calls->arrays = malloc((size_t)(2 * round->table->stage_count + 1) * sizeof *calls->arrays);
  bool done = calls->operands.items && calls->arrays;
  for (int i = 0, stage = 0; done && i < round->count; i++) {
    if (round->entries[i]->kind != ENTRY_LAUNCH)
      continue;
    struct launch *launch = round->entries[i]->launch;
    done = sweep_describe(launch, &calls->operands, calls->arrays[stage]);
    stage += launch == round->stages[stage];
  }
  for (struct round_field *field = round->fields; field < round->fields + round->field_count;
       field++) {
    ranges_add_all(&calls->operands.windows, RANGES_OF(field->bytes.low, field->bytes.high));
    field->copy = calls->copy_bytes + field->bytes.low % ALIGNMENT;
    if (field->stored_by)
      calls->copy_bytes =
          (field->copy + field->bytes.high - field->bytes.low + ALIGNMENT - 1) & -ALIGNMENT;
  }
  calls->windows = calls->operands.windows;
  return done;
}

// Between the launches the host may have taken back some of what the second only passes on.
static bool prepare(struct round_calls *calls, bool sends_all) {
  struct operands *operands = &calls->operands;
  *operands = (struct operands){calls->device, operands->items, .count = operands->count};
  ranges_add_all(&operands->windows, &calls->windows);
  for (int i = 0; i < operands->count; i++) {
    operands->items[i].fact = NULL;
    operands->items[i].reads |= sends_all;
  }
  operands->is_dry = true;
  return operands_prepare(operands);
}

static bool launch_and_finish(struct round_calls *calls, struct grid_call *call, bool is_ready) {
  bool done = is_ready && grid_launch(call, &calls->kernel, &calls->operands.error);
  operands_finish(&calls->operands, done);
  calls->error = calls->operands.error;
  return done;
}

bool round_calls_begin(struct round_calls *calls, bool is_trial) {
  struct grid_call call;
  if (!describe(calls))
    return driver_fail_for_memory(&calls->error);
  bool is_ready = prepare(calls, false);
  if (is_ready)
    calls->workspace = DEVICE_CALL(calls->device, allocate, (size_t)calls->copy_bytes << is_trial,
                                   &calls->operands.error);
  return launch_and_finish(calls, &call,
                           calls->workspace && fill_half(calls, 1, is_trial, &call) &&
                               fill_half(calls, 0, is_trial, &call));
}

bool round_calls_end(struct round_calls *calls, bool is_trial) {
  struct grid_call call;
  bool is_ready = prepare(calls, true) && fill_half(calls, 1, is_trial, &call);
  calls->operands.is_dry = is_trial;
  return launch_and_finish(calls, &call, is_ready);
}

void round_calls_free(struct round_calls *calls) {
  for (int i = 0; i < calls->operands.count; i++)
    free(calls->operands.items[i].pattern.rows);
  free(calls->operands.items);
  free(calls->arrays);
  ranges_free(&calls->windows);
  buffer_free_memory(calls->device, calls->workspace);
}
