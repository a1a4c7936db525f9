// Each tap says where its field's place zero is, and all that the kernel takes for one field must
// agree. A field that is stored to may then meet no other field, and no other access of a stage.
#include "rt/gpu/round.h"

#include "rt/access/inspect.h"
#include "rt/access/overlap.h"
#include "rt/gpu/patches.h"

#include <string.h>

enum { AT_ONCE = 256 };

struct cuboid round_stage_box(const struct round *round, int stage) {
  const struct launch *launch = round->stages[stage];
  struct cuboid box = {.end = {1, 1, 1}};
  for (int axis = 0; axis < round->axes; axis++) {
    box.first[axis] = round_stage(round, stage)->shift[axis];
    box.end[axis] = box.first[axis] + launch->counts[round_depth(launch, axis)];
  }
  return box;
}

// The part of an address that moves with the loop at this depth, at some counters in a row. It is
// absent where the nest does not compute it.
static void list_parts(struct launch *launch, const struct view *view, int64_t depth, int64_t first,
                       int64_t count, int64_t *parts) {
  const struct stencil_access *access = view->access;
  struct box box = view_whole_box(launch, access->loop);
  box.spans[depth] = (struct span){first, first + count - 1, 1};
  int64_t values[AT_ONCE];
  for (int64_t i = 0; i < count; i++)
    parts[i] = (first + i) * launch->words[access->strides[depth]];
  for (const struct stencil_term *term = access->terms; term < access->terms + access->term_count;
       term++) {
    if (launch->nest->probes[term->probe].mask != 1u << depth)
      continue;
    inspect_record(launch, term->probe, &box, values);
    for (int64_t i = 0; i < count; i++)
      parts[i] = parts[i] == STENCIL_ABSENT || values[i] == STENCIL_ABSENT
                     ? STENCIL_ABSENT
                     : parts[i] + values[i] * launch->words[term->factor];
  }
}

// For a tap with a clamp, a wrap or the like. The middle of the loop shows where it should lead;
// the points at which it does not, and the places that they read instead, are irregular.
static bool trace_bordered(struct round *round, struct launch *launch, const struct view *view,
                           int axis, int64_t shift, int64_t offset, struct round_field *field) {
  int64_t depth = round_depth(launch, axis), count = launch->counts[depth], middle = count / 2;
  int64_t parts[AT_ONCE], low = middle, high = middle;
  if (count < 3)
    return false;
  list_parts(launch, view, depth, middle, 2, parts);
  if (parts[0] == STENCIL_ABSENT || parts[1] <= parts[0])
    return false;
  int64_t stride = field->strides[axis] = parts[1] - parts[0], start = parts[0] - middle * stride;
  field->origin += start;
  for (int64_t at = 0; at < count; at++) {
    if (at % AT_ONCE == 0)
      list_parts(launch, view, depth, at, min64(count - at, AT_ONCE), parts);
    int64_t part = parts[at % AT_ONCE], read = at;
    if (part != STENCIL_ABSENT && part - start != at * stride) {
      if ((part - start) % stride)
        return false;
      read = (part - start) / stride;
      patches_mark_side(round, axis, at + shift, at < middle);
      patches_mark_side(round, axis, read + shift + offset, read < middle);
    }
    low = part == STENCIL_ABSENT ? low : min64(low, read);
    high = part == STENCIL_ABSENT ? high : max64(high, read);
  }
  field->box.first[axis] = low;
  field->box.end[axis] = high + 1;
  return true;
}

// Whether each term follows from one counter, and from no memory.
static bool is_separable(const struct stencil_nest *nest, const struct stencil_access *access) {
  for (const struct stencil_term *term = access->terms; term < access->terms + access->term_count;
       term++)
    if (term->probe == STENCIL_NONE || nest->probes[term->probe].source_count ||
        __builtin_popcount(nest->probes[term->probe].mask) != 1)
      return false;
  return !(access->flags & STENCIL_WRITE);
}

static bool trace_tap(struct round *round, int stage, const struct stencil_tap *tap,
                      struct round_field *field) {
  struct launch *launch = round->stages[stage];
  const struct view *view = &launch->views[tap->access];
  const struct stencil_access *access = view->access;
  *field = (struct round_field){.access = access, .box.end = {1, 1, 1}};
  if (view->wild || (view->spread_count && !is_separable(launch->nest, access)))
    return false;
  field->origin = view->spread_count ? launch->words[access->base] + access->offset : view->base;
  for (int axis = 0; axis < round->axes; axis++) {
    int64_t depth = round_depth(launch, axis), shift = round_stage(round, stage)->shift[axis];
    field->strides[axis] = view->strides[depth];
    field->box.first[axis] = view->box.spans[depth].first;
    field->box.end[axis] = view->box.spans[depth].last + 1;
    if (launch->counts[depth] > FARTHEST_PLACE / 2 ||
        (view->spread_count &&
         !trace_bordered(round, launch, view, axis, shift, tap->offsets[axis], field)))
      return false;
    shift += tap->offsets[axis];
    field->origin -= shift * field->strides[axis];
    field->box.first[axis] += shift;
    field->box.end[axis] += shift;
  }
  return true;
}

// Null if there are too many.
static struct round_field *add_field(struct round *round, const struct round_field *wanted) {
  struct round_field *field = round->fields, *end = field + round->field_count;
  while (field < end &&
         (field->origin != wanted->origin || field->access->size != wanted->access->size ||
          memcmp(field->strides, wanted->strides, sizeof field->strides) != 0))
    field++;
  if (field == round->fields + 2 * STENCIL_MAX_FIELDS)
    return NULL;
  if (field == end)
    round->fields[round->field_count++] = *wanted;
  cuboid_join(&field->box, &wanted->box);
  return field;
}

// An earlier stage that was checked on the same addresses, or this one.
static int find_twin(const struct round *round, int stage) {
  const struct launch *launch = round->stages[stage];
  int64_t first = launch->nest->kernel_words, end = launch->nest->state_first;
  int twin = 0;
  while (round->stages[twin]->nest != launch->nest ||
         memcmp(round->stages[twin]->words + first, launch->words + first,
                (size_t)(end - first) * sizeof *launch->words) != 0 ||
         round_stage(round, twin)->tap_count != round_stage(round, stage)->tap_count ||
         memcmp(round_stage(round, twin)->shift, round_stage(round, stage)->shift,
                sizeof(int32_t[3])) != 0)
    twin++;
  return twin;
}

static bool place_stage(struct round *round, int stage) {
  const struct stencil_sequence *table = round->table;
  int twin = find_twin(round, stage), half = stage >= table->stage_count;
  for (int i = 0; i < round_stage(round, stage)->tap_count; i++) {
    const struct stencil_tap *tap = &table->taps[round_stage(round, stage)->first_tap + i];
    const struct stencil_tap *same = &table->taps[round_stage(round, twin)->first_tap + i];
    struct round_field traced, *field, **role = &round->roles[half][tap->store];
    if (round->stages[stage]->views[tap->access].empty)
      continue;
    if (twin < stage && !memcmp(tap, same, offsetof(struct stencil_tap, store)))
      field = round->roles[twin >= table->stage_count][same->store];
    else
      field = trace_tap(round, stage, tap, &traced) ? add_field(round, &traced) : NULL;
    if (!field || (*role && *role != field))
      return false;
    *role = field;
    field->stored_by |= (unsigned)table->fields[tap->store].is_stored << half;
  }
  return true;
}

// No two places of its box may have one address.
static bool measure(struct round *round, struct round_field *field) {
  int64_t size = field->access->size, reach = size, last[3];
  for (int axis = 0; axis < 3; axis++) {
    last[axis] = field->box.end[axis] - 1;
    if (axis < round->axes &&
        (field->strides[axis] < reach || field->strides[axis] % size ||
         field->box.first[axis] < -FARTHEST_PLACE / 2 || last[axis] > FARTHEST_PLACE / 2))
      return false;
    reach = field->strides[axis] * (field->box.end[axis] - field->box.first[axis]);
  }
  field->bytes =
      (struct range){round_address(field, field->box.first), round_address(field, last) + size};
  if (field->stored_by)
    cuboid_join(&round->domain, &field->box);
  return field->origin % size == 0 && (field->stored_by == 0 || field->stored_by == 3);
}

// Each of the kernel's fields must be there, and one that it stores to must be its own.
static bool has_all_roles(const struct round *round) {
  for (int half = 0; half < 2; half++)
    for (int i = 0; i < round->table->field_count; i++) {
      const struct round_field *field = round->roles[half][i];
      if (!field)
        return false;
      for (int other = 0; field->stored_by && other < i; other++)
        if (round->roles[half][other] == field)
          return false;
    }
  return true;
}

static struct view view_of(const struct round_field *field) {
  struct view view = {.access = field->access,
                      .box.depth = 3,
                      .base = field->origin,
                      .low = field->bytes.low,
                      .high = field->bytes.high};
  for (int axis = 0; axis < 3; axis++) {
    view.box.spans[axis] = (struct span){field->box.first[axis], field->box.end[axis] - 1, 1};
    view.strides[axis] = field->strides[axis];
  }
  return view;
}

static bool is_tap(const struct round *round, int stage, int access) {
  const struct stencil_tap *taps = round->table->taps + round_stage(round, stage)->first_tap;
  for (int i = 0; i < round_stage(round, stage)->tap_count; i++)
    if (taps[i].access == access)
      return true;
  return false;
}

// Whether a stage reaches these bytes other than by a tap.
static bool is_read_directly(const struct round *round, const struct view *written) {
  for (int stage = 0; stage < 2 * round->table->stage_count; stage++) {
    const struct launch *launch = round->stages[stage];
    for (int i = 0; i < launch->nest->access_count; i++)
      if (view_is_kernels(&launch->views[i]) && overlap_anywhere(&launch->views[i], written) &&
          !is_tap(round, stage, i))
        return true;
  }
  return false;
}

static bool is_apart(const struct round *round, const struct round_field *field) {
  struct view view = view_of(field);
  for (const struct round_field *other = round->fields; other < round->fields + round->field_count;
       other++) {
    struct view others = view_of(other);
    if (other != field && overlap_anywhere(&view, &others))
      return false;
  }
  return !is_read_directly(round, &view);
}

// For an entry that is no stage.
static bool mark_entry(struct round *round, const struct entry *entry) {
  EACH_VIEW (view, &entry->link) {
    bool writes = view_has(view, STENCIL_WRITE);
    if (writes && is_read_directly(round, view))
      return false;
    for (const struct round_field *field = round->fields;
         field < round->fields + round->field_count; field++) {
      struct view all = view_of(field);
      if ((writes || field->stored_by) && overlap_anywhere(view, &all))
        patches_mark(round, field, view);
    }
  }
  return true;
}

static bool find_stages(struct round *round, int count) {
  int found = 0, wanted = 2 * (int)round->table->stage_count;
  for (; round->count < count && found < wanted; round->count++) {
    const struct entry *entry = round->entries[round->count];
    if (entry->kind == ENTRY_LAUNCH &&
        entry->launch->nest->variable == round->table->sites[found % round->table->stage_count])
      round->stages[found++] = entry->launch;
  }
  return found == wanted;
}

bool round_match(struct round *round, const struct stencil_sequence *table,
                 struct entry *const *entries, int count) {
  *round = (struct round){.table = table, .entries = entries};
  round->axes = (int)entries[0]->launch->nest->grid;
  patches_start(round);
  bool holds = find_stages(round, count);
  for (int stage = 0; holds && stage < 2 * table->stage_count; stage++)
    holds = place_stage(round, stage);
  for (int i = 0; holds && i < round->field_count; i++)
    holds = measure(round, &round->fields[i]);
  for (int i = 0; holds && i < round->field_count; i++)
    holds = !round->fields[i].stored_by || is_apart(round, &round->fields[i]);
  holds = holds && has_all_roles(round);
  for (int i = 0, stage = 0; holds && i < round->count; i++)
    if (entries[i]->kind == ENTRY_LAUNCH && entries[i]->launch == round->stages[stage])
      stage++;
    else
      holds = mark_entry(round, entries[i]);
  return holds;
}
