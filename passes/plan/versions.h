// Schedules the first stages of a sequence for a group that marches along the outermost axis.
//
// A field has a *version* for what is loaded, and one more for each stage that stores to it. In
// turn t a version gets its plane t - lag. Each thread keeps the last planes of its own places in a
// column of registers. What neighbours read passes through a ring in local memory, and takes a
// turn.
#ifndef STENCIL_PASSES_PLAN_VERSIONS_H
#define STENCIL_PASSES_PLAN_VERSIONS_H

#include "passes/plan/fields.h"
#include "rt/abi/sequence.h"

struct version {
  int field, stage; // the latter is none for what is loaded
  int lag;
  struct stencil_halo halo; // in which it is needed
  // These are ages: turns since a plane was made.
  int oldest, oldest_own; // that anything reads, and that a thread reads of its own place
  int oldest_in_line;     // or of another row
  int newest_side, ring;  // that a neighbour reads, or zero; and its place among those of its size
};

struct scheduled_stage {
  int lag;
  struct stencil_halo halo;
  int before[STENCIL_MAX_FIELDS], after[STENCIL_MAX_FIELDS]; // the version of each field
};

struct schedule {
  const struct sequence *sequence;
  int stage_count, field_count, march;
  struct scheduled_stage stages[STENCIL_MAX_STAGES];
  struct stencil_field fields[STENCIL_MAX_FIELDS];
  LIST(struct version) versions; // each field's first has the field's index
  struct stencil_halo halo;
  bool is_any_overwritten;
  int slots;    // of each ring
  int rings[4]; // by the logarithm of their element's size
  int sides[2]; // how far a tap reaches along x, and along y within a plane
};

// There must be no more stages and fields than the ABI allows.
struct schedule *versions_schedule(const struct sequence *sequence, int stages);

static inline const struct version *versions_last(const struct schedule *schedule, int field) {
  return &schedule->versions.items[schedule->stages[schedule->stage_count - 1].after[field]];
}

// Of the plane that a tap of this stage reads.
static inline int versions_age(const struct schedule *schedule, int stage,
                               const struct field_tap *tap) {
  const struct scheduled_stage *own = &schedule->stages[stage];
  return own->lag - tap->offsets[schedule->march] -
         schedule->versions.items[own->before[tap->field]].lag;
}

// The elements of one slot of all the rings of a size, for planes of this width. A thread at the
// rim reads beyond its ring, so a margin lies at both ends.
static inline int64_t versions_margin(const struct schedule *schedule, int64_t width) {
  return schedule->sides[0] + schedule->sides[1] * width;
}
static inline int64_t versions_slot(const struct schedule *schedule, int size_log, int64_t width,
                                    int64_t plane) {
  int rings = schedule->rings[size_log];
  return rings ? rings * plane + 2 * versions_margin(schedule, width) : 0;
}

#endif
