#include "rt/queue/match.h"

#include "rt/access/overlap.h"

#include <string.h>

static bool is_plain(const struct view *view) {
  return !view->wild && view->spread_count == 0;
}

// Whether the taps read one array, of the store's strides, in which no two elements that are used
// have one address: or else a row's halo could be the end of the row before.
static bool find_source(const struct launch *launch, const struct stencil_variant *fused,
                        const struct view *store, struct match *match) {
  const struct stencil_nest *nest = launch->nest;
  int64_t low[3] = {0}, high[3] = {0}, source = 0;
  for (const struct stencil_tap *tap = fused->taps; tap < fused->taps + fused->tap_count; tap++) {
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
    match->strides[axis] = stride;
  }
  match->source = source;
  match->target = store->base;
  return source && (source | store->base) % size == 0;
}

// Whether the halo of a plane, corners and all, lies between the planes around it.
static bool has_halos_between_planes(const struct stencil_variant *fused, int64_t outermost,
                                     const struct match *match) {
  int64_t halo = 0;
  for (int64_t axis = 0; axis < outermost; axis++) {
    int64_t most = 0;
    for (int64_t i = 0; i < fused->tap_count; i++)
      most = max64(most, abs64(fused->taps[i].offsets[axis]));
    halo += most * abs64(match->strides[axis]);
  }
  return halo <= abs64(match->strides[outermost]);
}

static bool is_tap(const struct stencil_variant *fused, int access) {
  for (int64_t i = 0; i < fused->tap_count; i++)
    if (fused->taps[i].access == access)
      return true;
  return false;
}

bool match_step(const struct launch *launch, const struct stencil_variant *fused,
                struct match *match) {
  *match = (struct match){0};
  const struct stencil_nest *nest = launch->nest;
  const struct view *store = &launch->views[fused->store];
  if (store->empty || !is_plain(store) || !find_source(launch, fused, store, match))
    return false;
  struct view source = *store;
  source.base = match->source;
  source.low += source.base - store->base;
  source.high += source.base - store->base;
  bool shares_buffer = false; // the taps' then has all of the source's grid
  for (int i = 0; i < nest->access_count; i++) {
    const struct view *view = &launch->views[i];
    shares_buffer |= is_tap(fused, i) && view_is_kernels(view) && view->low < source.high &&
                     source.low < view->high;
    if (view_is_kernels(view) && view_has(view, STENCIL_READ) &&
        (overlap_anywhere(view, store) || (!is_tap(fused, i) && overlap_anywhere(view, &source))))
      return false;
  }
  return shares_buffer && has_halos_between_planes(fused, nest->grid - 1, match) &&
         !overlap_anywhere(&source, store);
}

bool match_follows(const struct launch *a, const struct launch *b, bool swapped,
                   const struct stencil_variant *fused) {
  struct match first, second;
  bool same = a->nest == b->nest && match_step(a, fused, &first) && match_step(b, fused, &second) &&
              first.source == (swapped ? second.target : second.source) &&
              first.target == (swapped ? second.source : second.target) &&
              !memcmp(first.strides, second.strides, sizeof first.strides) &&
              !memcmp(a->counts, b->counts, (size_t)a->nest->grid * sizeof *a->counts);
  for (int64_t i = 0; same && i < fused->steady_count; i++)
    same = a->words[fused->steady_words[i]] == b->words[fused->steady_words[i]];
  return same;
}

// Whether a box with the same strides lies within the view's.
static bool holds_box(const struct launch *launch, const struct view *outer,
                      const struct launch *step, const struct view *inner) {
  int64_t distance = inner->base - outer->base;
  if (launch->nest->grid != step->nest->grid)
    return false;
  for (int64_t place = 0; place < step->nest->grid; place++) {
    int64_t depth = step->nest->order[place], own = launch->nest->order[place];
    int64_t stride = inner->strides[depth], first = distance / stride;
    if (outer->strides[own] != stride || first < 0 ||
        first + step->counts[depth] > launch->counts[own])
      return false;
    distance -= first * stride;
  }
  return distance == 0;
}

bool match_copies_back(const struct launch *copy, const struct launch *step,
                       const struct stencil_variant *fused) {
  struct match match;
  if (!copy->nest->copied || !match_step(step, fused, &match))
    return false;
  const struct view *from = &copy->views[copy->nest->copied - 1], *to = copy->views;
  const struct view *made = &step->views[fused->store];
  while (view_has(to, STENCIL_CELL) || !view_has(to, STENCIL_WRITE))
    to++;
  return !from->empty && is_plain(from) && is_plain(to) && from->exact &&
         to->base - from->base == match.source - match.target &&
         !memcmp(from->strides, to->strides, sizeof to->strides) &&
         (view_widest_gap(from) == 0
              ? from->low <= made->low && made->high <= from->high
              : from->access->size == made->access->size && holds_box(copy, from, step, made));
}

bool match_copies_alike(const struct launch *a, const struct launch *b) {
  const struct view *first = &a->views[a->nest->copied - 1];
  const struct view *second = &b->views[b->nest->copied - 1];
  return a->nest == b->nest && first->base == second->base &&
         !memcmp(first->strides, second->strides, sizeof first->strides) &&
         !memcmp(a->counts, b->counts, (size_t)a->nest->grid * sizeof *a->counts);
}
