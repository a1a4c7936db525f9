// The samples are the first, the middle and the last plane of each field that is stored to.
#include "rt/gpu/round_trial.h"

#include "rt/driver/library.h"
#include "rt/gpu/first_run.h"
#include "rt/gpu/patches.h"
#include "rt/gpu/transfer.h"
#include "rt/verify/leeway.h"

#include <stdlib.h>

static bool launch_twice(void *context, struct driver_error *error) {
  struct round_calls *calls = context;
  bool done = round_calls_begin(calls, true) && round_calls_end(calls, true);
  *error = calls->error;
  return done;
}

bool round_trial_run(struct round_calls *calls) {
  return first_run_aside(calls->round->stages[0], calls->device, &calls->kernel, launch_twice,
                         calls);
}

static bool holds(const struct cuboid *box, const int64_t place[3]) {
  bool inside = true;
  for (int axis = 0; axis < 3; axis++)
    inside &= box->first[axis] <= place[axis] && place[axis] < box->end[axis];
  return inside;
}

// `got` and `wanted` start at the box's first place.
static enum verdict compare(struct round_calls *calls, const struct round_field *field,
                            const struct cuboid *box, const struct cuboid *hole, const char *got,
                            const char *wanted) {
  struct element element = {.size = field->access->size, .type = field->access->type};
  int64_t low = round_address(field, box->first), place[3] = {0, 0, box->first[2]};
  const struct buffer *buffer = buffer_at(calls->device, low);
  for (place[1] = box->first[1]; place[1] < box->end[1]; place[1]++)
    for (place[0] = box->first[0]; place[0] < box->end[0]; place[0]++) {
      int64_t address = round_address(field, place), at = address - low;
      if (holds(hole, place) || !ranges_hold(&buffer->valid, address, address + element.size) ||
          leeway_allows(&(struct leeway){.launch = calls->round->stages[0]}, element, got + at,
                        wanted + at))
        continue;
      char first[ELEMENT_TEXT], second[ELEMENT_TEXT];
      driver_fail(&calls->error, "fused launches give %s, but separate ones %s",
                  element_print(element, got + at, first),
                  element_print(element, wanted + at, second));
      return VERDICT_BAD;
    }
  return VERDICT_GOOD;
}

static enum verdict judge_plane(struct round_calls *calls, const struct round_field *field,
                                const struct cuboid *plane, const struct cuboid *hole) {
  int64_t low = round_address(field, plane->first);
  int64_t last[] = {plane->end[0] - 1, plane->end[1] - 1, plane->end[2] - 1};
  size_t size = (size_t)(round_address(field, last) + field->access->size - low);
  size_t in_copy = (size_t)(calls->copy_bytes + field->copy + low - field->bytes.low);
  const struct buffer *buffer = buffer_at(calls->device, low);
  char *got = buffer && buffer->high >= low + (int64_t)size ? malloc(2 * size) : NULL;
  enum verdict verdict = VERDICT_NONE;
  if (got &&
      DEVICE_CALL(calls->device, download, calls->workspace, in_copy, got, size, &calls->error) &&
      DEVICE_CALL(calls->device, download, buffer->memory, (size_t)(low - buffer->base), got + size,
                  size, &calls->error))
    verdict = compare(calls, field, plane, hole, got, got + size);
  free(got);
  return verdict;
}

void round_trial_judge(struct round_calls *calls) {
  enum { SAMPLES = 3 };
  const struct round *round = calls->round;
  enum verdict verdict = VERDICT_GOOD;
  for (int i = 0; verdict == VERDICT_GOOD && i < SAMPLES * round->field_count; i++) {
    const struct round_field *field = &round->fields[i / SAMPLES];
    struct cuboid plane, hole;
    patches_find_output(round, &plane, &hole);
    cuboid_cut(&plane, &field->box);
    if (!field->stored_by || cuboid_is_empty(&plane))
      continue;
    int outer = round->axes - 1;
    plane.first[outer] += (plane.end[outer] - 1 - plane.first[outer]) * (i % SAMPLES) / 2;
    plane.end[outer] = plane.first[outer] + 1;
    verdict = judge_plane(calls, field, &plane, &hole);
  }
  first_run_conclude(round->stages[0], calls->device, &calls->kernel, verdict, &calls->error);
}
