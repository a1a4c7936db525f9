#include "rt/legality/overhangs.h"

#include "rt/base/ranges.h"
#include "rt/legality/conflict.h"

enum { FEW_POINTS = 1 << 12, MOST_BOXES = 1 << 12 };

struct hunt {
  struct launch *launch;
  const struct stencil_access *access;
  struct stencil_access unguarded; // a guard costs a look at each point
  const struct view *other;        // what to keep clear of; or if null, this range
  struct range beyond;
  int boxes_left;
};

static bool stays_short(struct hunt *hunt, const struct stencil_access *access,
                        const struct box *box) {
  struct view view;
  if (!launch_spend(hunt->launch, VIEW_NANOSECONDS))
    return false;
  view_build(&view, hunt->launch, access, box, VIEW_TIGHT);
  view.access = hunt->access;
  return view.empty ||
         (hunt->other ? !conflict_between(hunt->launch, hunt->other, &view)
                      : view.high <= hunt->beyond.low || view.low >= hunt->beyond.high);
}

// Halves the box along the band until each part is seen to stay short.
static bool never_gets_there(struct hunt *hunt, struct box box) {
  if (stays_short(hunt, &hunt->unguarded, &box) ||
      (box_size(&box, ~0u) <= FEW_POINTS && stays_short(hunt, hunt->access, &box)))
    return true;
  struct span *span = box.spans, *end = span + min64(box.depth, hunt->launch->nest->band);
  while (span < end && span->first == span->last)
    span++;
  if (span == end || --hunt->boxes_left < 0 || !launch_spend(hunt->launch, 0))
    return false;
  int64_t last = span->last;
  span->last = span->first + (last - span->first) / 2;
  if (!never_gets_there(hunt, box))
    return false;
  *span = (struct span){span->last + 1, last, 1};
  return never_gets_there(hunt, box);
}

static bool keeps_clear(const struct view *view, struct hunt hunt) {
  hunt.access = view->access;
  hunt.unguarded = *view->access;
  hunt.unguarded.guard_count = 0;
  hunt.boxes_left = MOST_BOXES;
  return !view->exact && !view->wild && view_is_kernels(view) && never_gets_there(&hunt, view->box);
}

bool overhangs_miss(struct launch *launch, const struct view *view, const struct view *write) {
  return keeps_clear(view, (struct hunt){.launch = launch, .other = write});
}

// The rows of tables may lie among each other, and then have no end to cut.
static bool cut(struct launch *launch, struct view *view, const struct view *other) {
  for (int i = 0; i < view->access->term_count; i++)
    if (view->access->terms[i].probe != STENCIL_NONE &&
        launch->nest->probes[view->access->terms[i].probe].source_count)
      return false;
  bool is_below = view->low < other->low;
  struct range beyond =
      is_below ? (struct range){other->low, INT64_MAX} : (struct range){INT64_MIN, other->high};
  if (!keeps_clear(view, (struct hunt){.launch = launch, .beyond = beyond}))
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
          !conflict_between(launch, write, other))
        continue;
      if (write == other || !(cut(launch, other, write) || cut(launch, write, other)))
        return false;
      has_cut = true;
    }
  return has_cut;
}
