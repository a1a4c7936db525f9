// A *round* is the queued entries that two launches of a sequence's kernel stand for. The first
// goes from the fields' buffers to a workspace, and the second back.
#ifndef STENCIL_RT_GPU_ROUND_H
#define STENCIL_RT_GPU_ROUND_H

#include "rt/gpu/cuboid.h"
#include "rt/queue/entry.h"

enum { MOST_WATCHED = 6 };

// A field of rt/abi/sequence.h, on the real addresses.
struct round_field {
  int64_t origin, strides[3];
  const struct stencil_access *access; // one of them
  struct cuboid box;                   // that the stages touch
  struct range bytes;                  // from its first place to its last
  unsigned stored_by;                  // a bit for each launch of the kernel
  int64_t copy;                        // where the workspace has those bytes
};

struct round {
  const struct stencil_sequence *table;
  struct entry *const *entries;
  int count, axes, field_count;
  struct launch *stages[2 * STENCIL_MAX_STAGES];
  struct round_field fields[2 * STENCIL_MAX_FIELDS];
  struct round_field *roles[2][STENCIL_MAX_FIELDS]; // by launch, and by the kernel's fields
  struct cuboid domain;                             // of the fields that are stored to

  // As in patches.h. Only within `regular`, and outside `hole`, is all as the kernel assumes.
  struct cuboid regular, hole, watched[MOST_WATCHED];
  int watched_count;
};

// Tests the compiler's guess on the first of these entries. They start with the first stage.
bool round_match(struct round *round, const struct stencil_sequence *table,
                 struct entry *const *entries, int count);

static inline const struct stencil_stage *round_stage(const struct round *round, int stage) {
  return &round->table->stages[stage % round->table->stage_count];
}

static inline int64_t round_depth(const struct launch *launch, int axis) {
  return launch->nest->order[launch->nest->grid - 1 - axis];
}

// Of its points.
struct cuboid round_stage_box(const struct round *round, int stage);

static inline int64_t round_address(const struct round_field *field, const int64_t place[3]) {
  return field->origin + place[0] * field->strides[0] + place[1] * field->strides[1] +
         place[2] * field->strides[2];
}

#endif
