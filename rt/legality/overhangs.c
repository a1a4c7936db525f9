#include "rt/legality/overhangs.h"

#include "rt/base/ranges.h"

enum { FEW_POINTS = 1 << 12, MOST_BOXES = 1 << 12 };

struct hunt {
  struct launch *launch;
  const struct stencil_access *access;
  struct stencil_access unguarded; // a guard costs a look at each point
  struct range beyond;
  int boxes_left;
};

static bool stays_short(struct hunt *hunt, const struct stencil_access *access,
                        const struct box *box) {
  struct view view;
  view_build(&view, hunt->launch, access, box, VIEW_TIGHT);
  return view.empty || view.high <= hunt->beyond.low || view.low >= hunt->beyond.high;
}

// Halves the box along the band until each part is seen to stay short.
static bool never_gets_there(struct hunt *hunt, struct box box) {
  if (stays_short(hunt, &hunt->unguarded, &box) ||
      (box_size(&box, ~0u) <= FEW_POINTS && stays_short(hunt, hunt->access, &box)))
    return true;
  struct span *span = box.spans, *end = span + min64(box.depth, hunt->launch->nest->band);
  while (span < end && span->first == span->last)
    span++;
  if (span == end || --hunt->boxes_left < 0)
    return false;
  int64_t last = span->last;
  span->last = span->first + (last - span->first) / 2;
  if (!never_gets_there(hunt, box))
    return false;
  *span = (struct span){span->last + 1, last, 1};
  return never_gets_there(hunt, box);
}

// Tables have exact hulls already, and rows that lie among each other's have no end to cut.
static bool may_overhang(const struct launch *launch, const struct view *view) {
  bool may = !view->exact && !view->wild && view_is_kernels(view);
  for (int i = 0; i < view->access->term_count; i++)
    may &= view->access->terms[i].probe == STENCIL_NONE ||
           !launch->nest->probes[view->access->terms[i].probe].source_count;
  return may;
}

static bool cut(struct launch *launch, struct view *view, const struct view *other) {
  bool is_below = view->low < other->low;
  struct hunt hunt = {launch, view->access, *view->access,
                      is_below ? (struct range){other->low, INT64_MAX}
                               : (struct range){INT64_MIN, other->high},
                      MOST_BOXES};
  hunt.unguarded.guard_count = 0;
  if (!may_overhang(launch, view) || !never_gets_there(&hunt, view->box))
    return false;
  *(is_below ? &view->high : &view->low) = is_below ? other->low : other->high;
  view->empty = view->low >= view->high;
  return true;
}

bool overhangs_cut(struct launch *launch) {
  bool has_cut = false;
  struct view *end = launch->views + launch->nest->access_count;
  for (struct view *write = launch->views; write < end; write++)
    for (struct view *other = launch->views; other < end; other++) {
      if (!view_is_memory(write) || !view_has(write, STENCIL_WRITE) || !view_is_memory(other) ||
          other->access->array == write->access->array || other->high <= write->low ||
          write->high <= other->low)
        continue;
      if (!cut(launch, other, write) && !cut(launch, write, other))
        return false;
      has_cut = true;
    }
  return has_cut;
}
