// A stage's patches shrink from one stage to the next by just what it reaches, so they compute
// nothing from a stale value.
#include "rt/gpu/patches.h"

enum { THICKEST_SIDE = 8 };

void patches_start(struct round *round) {
  for (int axis = 0; axis < 3; axis++) {
    round->regular.first[axis] = -FARTHEST_PLACE;
    round->regular.end[axis] = FARTHEST_PLACE;
  }
}

void patches_mark_side(struct round *round, int axis, int64_t place, bool is_low) {
  if (is_low)
    round->regular.first[axis] = max64(round->regular.first[axis], place + 1);
  else
    round->regular.end[axis] = min64(round->regular.end[axis], place);
}

// Adds `times` a distance that is not negative, as whole steps along each axis and then bytes.
static void add_steps(const struct round *round, const struct round_field *field, int64_t distance,
                      int64_t times, int64_t steps[3]) {
  for (int axis = round->axes - 1; axis > 0; distance %= field->strides[axis--])
    steps[axis] += distance / field->strides[axis] * times;
  steps[0] += distance * times;
}

// Places are counted from a corner that leaves the field's box in the middle of each pitch. What
// runs past the end of a row takes whole rows.
static struct cuboid find_places(const struct round *round, const struct round_field *field,
                                 const struct view *view) {
  const int64_t *strides = field->strides;
  int64_t corner[3] = {0}, first[3] = {0}, last[3] = {0}, outer = round->axes - 1;
  for (int axis = 0; axis < outer; axis++)
    corner[axis] =
        (field->box.first[axis] + field->box.end[axis] - strides[axis + 1] / strides[axis]) >> 1;
  for (int axis = 0; axis < outer; axis++)
    corner[axis] = min64(corner[axis] + 1, field->box.first[axis]);
  int64_t start = view->low - round_address(field, corner);
  corner[outer] = start < 0 ? -divide_up(-start, strides[outer]) : 0;
  add_steps(round, field, start - corner[outer] * strides[outer], 1, first);
  if (view->wild || view->spread_count) {
    add_steps(round, field, view->high - view->low - view->access->size, 1, last);
    for (int axis = 0; axis < outer; axis++)
      last[axis] += strides[axis + 1];
  }
  for (int depth = 0; !view->wild && !view->spread_count && depth < view->box.depth; depth++)
    add_steps(round, field, abs64(view->strides[depth]),
              view->box.spans[depth].last - view->box.spans[depth].first, last);
  last[0] += view->access->size - 1;
  struct cuboid box = {.end = {1, 1, 1}};
  for (int axis = 0; axis <= outer; axis++) {
    int64_t unit = axis ? strides[axis] : 1, end = first[axis] + last[axis];
    if (axis < outer && end * unit >= strides[axis + 1]) {
      last[axis + 1] += end * unit / strides[axis + 1] + 1;
      first[axis] = 0;
      end = strides[axis + 1] / unit;
    }
    box.first[axis] = corner[axis] + first[axis] / (axis ? 1 : strides[0]);
    box.end[axis] = corner[axis] + end / (axis ? 1 : strides[0]) + 1;
  }
  cuboid_cut(&box, &field->box);
  return box;
}

// Returns whether the box lies along a side of the domain.
static bool mark_thinnest_side(struct round *round, const struct cuboid *box) {
  int64_t least = THICKEST_SIDE + 1;
  int side = STENCIL_NONE;
  for (int each = 0; each < 2 * round->axes; each++) {
    int axis = each / 2;
    int64_t thickness = each % 2 ? round->domain.end[axis] - box->first[axis]
                                 : box->end[axis] - round->domain.first[axis];
    if (thickness < least)
      least = thickness, side = each;
  }
  if (side != STENCIL_NONE)
    patches_mark_side(round, side / 2, side % 2 ? box->first[side / 2] : box->end[side / 2] - 1,
                      side % 2 == 0);
  return side != STENCIL_NONE;
}

static void watch(struct round *round, const struct cuboid *box) {
  int at = 0;
  for (; at < round->watched_count && at < MOST_WATCHED - 1; at++) {
    struct cuboid near = round->watched[at];
    static const int32_t thickest[] = {THICKEST_SIDE, THICKEST_SIDE, THICKEST_SIDE};
    cuboid_grow(&near, thickest, thickest, 1);
    cuboid_cut(&near, box);
    if (!cuboid_is_empty(&near))
      break;
  }
  round->watched_count += at == round->watched_count;
  cuboid_join(&round->watched[at], box);
}

void patches_mark(struct round *round, const struct round_field *field, const struct view *view) {
  struct cuboid box = find_places(round, field, view);
  if (cuboid_is_empty(&box) || mark_thinnest_side(round, &box))
    return;
  if (view_has(view, STENCIL_WRITE))
    cuboid_join(&round->hole, &box);
  else
    watch(round, &box);
}

static void find_tainted(const struct round *round, struct cuboid *clean, struct cuboid *hole) {
  const struct stencil_halo *halo = round->table->halo;
  *clean = round->regular;
  *hole = round->hole;
  cuboid_grow(clean, halo->below, halo->above, -2);
  cuboid_grow(hole, halo->above, halo->below, 2);
}

void patches_find_output(const struct round *round, struct cuboid *output, struct cuboid *hole) {
  find_tainted(round, output, hole);
  cuboid_cut(output, &round->domain);
}

static void list_outside(struct cuboid box, const struct cuboid *others, int count,
                         patch_visitor *visit, void *context) {
  if (cuboid_is_empty(&box))
    return;
  if (!count) {
    visit(context, &box);
    return;
  }
  struct cuboid common = box;
  cuboid_cut(&common, others);
  if (cuboid_is_empty(&common)) {
    list_outside(box, others + 1, count - 1, visit, context);
    return;
  }
  for (int axis = 2; axis >= 0; axis--) {
    struct cuboid before = box, after = box;
    box.first[axis] = before.end[axis] = common.first[axis];
    box.end[axis] = after.first[axis] = common.end[axis];
    list_outside(before, others + 1, count - 1, visit, context);
    list_outside(after, others + 1, count - 1, visit, context);
  }
}

void patches_list(const struct round *round, int stage, patch_visitor *visit, void *context) {
  struct stencil_halo halo = round_stage(round, stage)->halo;
  for (int axis = 0; axis < 3 && stage < round->table->stage_count; axis++) {
    halo.below[axis] += round->table->halo->below[axis];
    halo.above[axis] += round->table->halo->above[axis];
  }
  struct cuboid box = round_stage_box(round, stage), middle, inner[1 + MOST_WATCHED];
  find_tainted(round, &middle, inner);
  cuboid_grow(&middle, halo.above, halo.below, -1);
  list_outside(box, &middle, 1, visit, context);
  cuboid_cut(&middle, &box);
  for (int i = 0; i <= round->watched_count; i++) {
    if (i)
      inner[i] = round->watched[i - 1];
    cuboid_grow(&inner[i], halo.below, halo.above, 1);
    cuboid_cut(&inner[i], &middle);
    list_outside(inner[i], inner, i, visit, context);
  }
}
