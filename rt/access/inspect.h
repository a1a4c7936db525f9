// Runs a nest's probes over a box that is not empty, and sums up what they give.
#ifndef STENCIL_RT_ACCESS_INSPECT_H
#define STENCIL_RT_ACCESS_INSPECT_H

#include "rt/site/box.h"
#include "rt/site/course.h"
#include "rt/site/launch.h"

struct summary {
  bool known;    // false in a zeroed summary
  bool empty;    // absent everywhere
  bool is_loose; // it is wider than the values, perhaps; or was, if it is no longer known
  // If affine, value = origin + the sum of slope * counter: evenly spaced rows, for one.
  bool affine;
  int64_t origin, slopes[STENCIL_MAX_DEPTH];
  int64_t low, high; // otherwise
};

// Makes current what a probe reads. All below do this by themselves.
PART(inspection) void inspect_prepare(struct launch *launch, int probe);

PART(inspection)
struct summary inspect_summary(struct launch *launch, int probe, const struct box *box);

// These two cost far less, and are never affine. They are not known if the inspector has no answer.
// Bounds may be loose; extremes are exact, and are taken on threads.
PART(inspection)
struct summary inspect_bounds(struct launch *launch, int probe, const struct box *box);
struct summary inspect_extremes(struct launch *launch, int probe, const struct box *box);

// Sets the origin and the slopes by a few points. False if the probe is surely not affine.
bool inspect_guess_plane(struct launch *launch, int probe, const struct box *box,
                         struct summary *summary);

// Whether the probe gives a different value at every point where it is present. False if unsure.
PART(inspection)
bool inspect_is_injective(struct launch *launch, int probe, const struct box *box,
                          const struct summary *summary);

PART(inspection)
bool inspect_is_ever_present(struct launch *launch, int probe, const struct box *box);

// Shrinks the box, perhaps to nothing, around the points where the probe is present. `low` and
// `high` get the range there of the sum of stride * counter over the probe's loops.
PART(inspection)
void inspect_guard(struct launch *launch, int probe, struct box *box, const int64_t *strides,
                   int64_t *low, int64_t *high);

// Writes all the values, as many as box_size gives for the probe's mask.
PART(inspection)
void inspect_record(struct launch *launch, int probe, const struct box *box, int64_t *values);

// The probe's course along the loop at `depth`, for the caller to free. Null if it has too many
// segments, or none.
PART(inspection)
PART(inspection)
struct course *inspect_course(struct launch *launch, int probe, const struct box *box, int depth);
PART(inspection) struct course *inspect_copy_course(const struct course *course);

#endif
