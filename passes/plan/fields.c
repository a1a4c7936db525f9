// Two accesses are of one field if their made-up addresses lie a few steps apart. Different fields
// are aligned by their subscripts, so that a[i][j] and b[i][j] share a place.
#include "passes/plan/fields.h"

#include "passes/describe/accesses.h"
#include "passes/plan/on_chip.h"
#include "passes/plan/windows.h"

#include <stdlib.h>

enum { FARTHEST_SHIFT = 16, FARTHEST_TAP = 4, SOME_POINT = 24 };

// An access in the middle of the grid, traced back to where all counters are zero.
struct path {
  const struct access *access;
  uint64_t address, array;
  int64_t strides[3];
};
typedef LIST(struct path) path_list;

static uint64_t address_of(struct sample *sample, const struct access *access) {
  EACH (term, access->split.terms) {
    const struct access *row = accesses_row_of(sample->nest, term.value);
    if (row && row->address)
      made_up_give(sample, term.value, step_walk_pointer_at(address_of(sample, row)));
  }
  return (uint64_t)made_up_form(sample, access->address);
}

static uint64_t address_beside(struct sample *sample, const struct access *access, int depth,
                               int distance) {
  sample->counters[depth] += distance;
  sample->point++;
  uint64_t address = address_of(sample, access);
  sample->counters[depth] -= distance;
  sample->point++;
  return address;
}

// Of the element whose subscripts are all zero.
static uint64_t array_of(struct sample *sample, const struct access *access) {
  EACH (term, access->split.terms)
    if (accesses_row_of(sample->nest, term.value))
      return step_walk_pointer_at(array_of(sample, accesses_row_of(sample->nest, term.value)));
  return access->array->base ? (uint64_t)made_up_value(sample, access->array->base) : 0;
}

// The runtime must be able to learn where a clamp or a wrap leads.
static bool may_be_tap(struct nest *nest, const struct access *access) {
  if (!on_chip_can_stage(nest, access) || accesses_is_regular(nest, access))
    return on_chip_can_stage(nest, access);
  EACH (term, access->split.terms)
    if (term.probe == STENCIL_NONE)
      return false;
  return !access->is_write && windows_is_separable(nest, access);
}

static bool trace(struct sample *sample, const struct access *access, struct path *path) {
  struct nest *nest = sample->nest;
  if (!may_be_tap(nest, access))
    return false;
  uint64_t middle = address_of(sample, access);
  *path = (struct path){access, middle, array_of(sample, access), {0}};
  for (int axis = 0; axis < nest->grid; axis++) {
    int depth = plan_axis(nest, axis);
    uint64_t stride = address_beside(sample, access, depth, 1) - middle;
    if ((int64_t)stride <= (axis ? path->strides[axis - 1] : 0) ||
        address_beside(sample, access, depth, -1) + stride != middle)
      return false;
    path->strides[axis] = (int64_t)stride;
    path->address -= stride * (uint64_t)sample->counters[depth];
  }
  return true;
}

// Takes the nearest whole steps off a distance, from the longest down. Returns what is left.
static uint64_t take_steps(const int64_t strides[3], uint64_t distance, int64_t steps[3]) {
  for (int axis = 2; axis >= 0; axis--) {
    int64_t stride = strides[axis];
    __int128 wide = (int64_t)distance;
    steps[axis] = stride ? (int64_t)((wide + (wide < 0 ? -stride : stride) / 2) / stride) : 0;
    distance -= (uint64_t)steps[axis] * (uint64_t)stride;
  }
  return distance;
}

static bool is_within(int64_t steps, int most) {
  return -most <= steps && steps <= most;
}

static bool lies_in(const struct field *field, const struct path *path, int64_t place[3]) {
  return field->type == path->access->type &&
         !memcmp(field->strides, path->strides, sizeof field->strides) &&
         !take_steps(field->strides, path->address - field->origin, place) &&
         is_within(place[0], FARTHEST_SHIFT) && is_within(place[1], FARTHEST_SHIFT) &&
         is_within(place[2], FARTHEST_SHIFT);
}

// Of small grids that lie end to end, the nearest.
static int find_field(const struct sequence *sequence, const struct path *path, int64_t place[3]) {
  int found = STENCIL_NONE, outer = sequence->axes - 1;
  int64_t own[3];
  EACH (field, sequence->fields)
    if (lies_in(&field, path, own) && is_within(own[outer], 2 * FARTHEST_TAP) &&
        (found == STENCIL_NONE || llabs(own[outer]) < llabs(place[outer]))) {
      found = field_at;
      memcpy(place, own, sizeof own);
    }
  return found;
}

static struct field field_at_path(const struct path *path) {
  struct field field = {path->access->type, path->access->size, .origin = path->address};
  memcpy(field.strides, path->strides, sizeof field.strides);
  return field;
}

// Where an access lies from the store: by their subscripts, or else from the middle of its window.
static void guess_offsets(path_list paths, const struct path *store, const struct path *path,
                          int64_t offsets[3]) {
  int64_t own[3], other[3], low[3] = {0}, high[3] = {0};
  struct field field = field_at_path(path);
  EACH (neighbour, paths)
    for (int axis = 0; axis < 3 && lies_in(&field, &neighbour, own); axis++) {
      low[axis] = own[axis] < low[axis] ? own[axis] : low[axis];
      high[axis] = own[axis] > high[axis] ? own[axis] : high[axis];
    }
  take_steps(path->strides, path->address - path->array, own);
  take_steps(store->strides, store->address - store->array, other);
  bool is_known = true;
  for (int axis = 0; axis < 3; axis++) {
    offsets[axis] = (int64_t)((uint64_t)own[axis] - (uint64_t)other[axis]);
    is_known &= is_within(offsets[axis], FARTHEST_TAP) && low[axis] + offsets[axis] <= 1 &&
                high[axis] + offsets[axis] >= -1;
  }
  for (int axis = 0; axis < 3 && (!is_known || path->access->is_write); axis++)
    offsets[axis] = path->access->is_write ? 0 : -(low[axis] + high[axis]) / 2;
}

// By the first access whose field is known. The stores come first.
static void find_shift(const struct sequence *sequence, path_list paths,
                       struct sequence_stage *stage) {
  const struct path *store = paths.items;
  int64_t place[3], offsets[3];
  EACH (path, paths)
    if (find_field(sequence, &path, place) != STENCIL_NONE) {
      guess_offsets(paths, store, &path, offsets);
      for (int axis = 0; axis < 3; axis++)
        stage->shift[axis] = (int)(place[axis] - offsets[axis]);
      return;
    }
  take_steps(store->strides, store->address - store->array, place);
  for (int axis = 0; axis < 3; axis++)
    stage->shift[axis] = is_within(place[axis], FARTHEST_TAP) ? (int)place[axis] : 0;
}

static int add_field(struct sequence *sequence, const struct sequence_stage *stage, path_list paths,
                     const struct path *path, int64_t place[3]) {
  struct field field = field_at_path(path);
  guess_offsets(paths, paths.items, path, place);
  for (int axis = 0; axis < 3; axis++) {
    place[axis] += stage->shift[axis];
    field.origin -= (uint64_t)place[axis] * (uint64_t)field.strides[axis];
  }
  int outer = sequence->axes - 1;
  int64_t planes = 2 * stage->sample->counters[plan_axis(stage->nest, outer)];
  field.end = field.origin + (uint64_t)planes * (uint64_t)field.strides[outer];
  PUSH(sequence->arena, sequence->fields, field);
  return sequence->fields.count - 1;
}

static bool add_tap(struct sequence *sequence, struct sequence_stage *stage, path_list paths,
                    const struct path *path) {
  int64_t place[3];
  struct field_tap tap = {path->access, find_field(sequence, path, place), {0}};
  if (tap.field == STENCIL_NONE)
    tap.field = add_field(sequence, stage, paths, path, place);
  bool is_near = true;
  for (int axis = 0; axis < 3; axis++) {
    tap.offsets[axis] = (int)place[axis] - stage->shift[axis];
    is_near &= is_within(tap.offsets[axis], path->access->is_write ? 0 : FARTHEST_TAP);
  }
  sequence->fields.items[tap.field].is_stored |= path->access->is_write;
  PUSH(sequence->arena, stage->taps, tap);
  return is_near;
}

bool fields_add_stage(struct sequence *sequence, struct walked_launch launch) {
  struct sample *sample = launch.sample;
  struct nest *nest = sample->nest;
  for (int depth = 0; depth < nest->grid; depth++, sample->point++) {
    int64_t count = made_up_value(sample, nest->loops.items[depth]->count);
    sample->counters[depth] = count > 2 ? count / 2 : SOME_POINT;
  }
  path_list paths = {0};
  struct path path;
  EACH (access, nest->accesses)
    if (access->is_write) {
      if (!trace(sample, access, &path))
        return false;
      PUSH(nest->arena, paths, path);
    }
  if (!paths.count)
    return false;
  EACH (access, nest->accesses)
    if (!access->is_write && trace(sample, access, &path))
      PUSH(nest->arena, paths, path);
  struct sequence_stage stage = {nest, sample, .step = launch.step};
  find_shift(sequence, paths, &stage);
  EACH (each, paths)
    if (!add_tap(sequence, &stage, paths, &each))
      return false;
  stage.field_count = sequence->fields.count;
  PUSH(sequence->arena, sequence->stages, stage);
  return true;
}

static bool holds(const struct field *field, uint64_t address) {
  return field->is_stored && address - field->origin < field->end - field->origin;
}

bool fields_store_to(const struct sequence *sequence, uint64_t address) {
  EACH (field, sequence->fields)
    if (holds(&field, address))
      return true;
  return false;
}

const struct field_tap *fields_tap_of(const struct sequence_stage *stage,
                                      const struct access *access) {
  EACH (tap, stage->taps)
    if (tap.access == access)
      return &stage->taps.items[tap_at];
  return NULL;
}

// The members of an array of structs are fields that lie among each other.
static bool is_interleaved(const struct field *a, const struct field *b) {
  int64_t steps[3];
  return !memcmp(a->strides, b->strides, sizeof a->strides) &&
         take_steps(a->strides, a->origin - b->origin, steps);
}

bool fields_are_bypassed(const struct sequence *sequence) {
  EACH (stage, sequence->stages)
    EACH (access, stage.nest->accesses) {
      const struct field_tap *tap = fields_tap_of(&stage, access);
      uint64_t address = address_of(stage.sample, access);
      EACH (field, sequence->fields)
        if (holds(&field, address) &&
            !(tap && (tap->field == field_at ||
                      is_interleaved(&field, &sequence->fields.items[tap->field]))))
          return true;
    }
  return false;
}
