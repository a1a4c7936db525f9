// A view holds every address of one access over a box, as a strided pattern. It may hold more.
#ifndef STENCIL_RT_ACCESS_VIEW_H
#define STENCIL_RT_ACCESS_VIEW_H

#include "rt/site/box.h"
#include "rt/site/launch.h"

// A dimension that no counter drives: the range of a computed subscript.
struct spread {
  int64_t stride, count;
  int stands_for; // the depth of a counter of which it is a one-to-one function, or none
  int probe;      // that gives it, or none
  int64_t low;    // its value at the start of the range
  const struct course *course; // if that is known
};

struct view {
  const struct stencil_access *access;
  bool empty;
  bool wild;  // too large to reckon with; nothing below is valid
  bool exact; // the access touches every byte of the pattern
  struct box box;
  int64_t base; // the address where all counters are zero
  int64_t strides[STENCIL_MAX_DEPTH];
  int spread_count;
  struct spread spreads[STENCIL_MAX_TERMS];
  int64_t low, high; // the hull: all bytes are in [low, high)
};

// A rough view costs little: it ignores guards, and takes static ranges on trust. A tight one runs
// every probe that can help, and a quick one those that cost little beside the launch.
enum precision { VIEW_ROUGH, VIEW_QUICK, VIEW_TIGHT };

enum { VIEW_NANOSECONDS = 100 }; // to build a tight one, beside its scans

// Fills in launch->counts, and corrects its work if some vary. Fails if a loop is too
// long to reckon with.
bool view_count_loops(struct launch *launch);

// All the points of a loop, which may be none.
struct box view_whole_box(const struct launch *launch, int loop);

// The summary of a probe over the whole box of a loop that it is used in. It may be loose, for a
// subscript of an array that is only read.
const struct summary *view_summary(struct launch *launch, int probe, const struct box *whole);
// Takes it, unless that needs all the probe's values one by one. Returns whether it is known.
PART(inspection)
bool view_summarise_quickly(struct launch *launch, int probe, const struct box *whole);
// Has the loose summaries taken again, exactly: all, or the vague ones, which say little more than
// the value's type. Returns whether there were any.
PART(inspection) bool view_forget_bounds(struct launch *launch, bool only_vague);

// Takes the summaries that rough views will need, on several threads if there is much to inspect.
PART(inspection) void view_summarise_terms(struct launch *launch);

// `box` must be the whole box, but for a tight view.
void view_build(struct view *view, struct launch *launch, const struct stencil_access *access,
                const struct box *box, enum precision precision);

// Whether running a probe over a box costs little beside this much work.
bool view_is_quick(const struct stencil_probe *probe, const struct box *box, int64_t work);

// Rebuilds the views of a checked launch as quick ones, where that can narrow them.
PART(inspection) void view_narrow_all(struct launch *launch);

// The widest gap between the bytes of an exact view. Zero means that it is dense.
int64_t view_widest_gap(const struct view *view);

// An estimate of the room that it takes in a cache.
static inline int64_t view_cached_bytes(const struct view *view) {
  enum { LINE_BYTES = 64 };
  return min64(view->high - view->low, min64(box_size(&view->box, ~0u), INT32_MAX) * LINE_BYTES);
}

static inline bool view_has(const struct view *view, int flags) {
  return view->access->flags & flags;
}

static inline bool view_is_memory(const struct view *view) {
  return !view->empty && view_has(view, STENCIL_READ | STENCIL_WRITE);
}

// Whether the kernels make the access, rather than the launch site.
static inline bool view_is_kernels(const struct view *view) {
  return view_is_memory(view) && !view_has(view, STENCIL_CELL);
}

#endif
