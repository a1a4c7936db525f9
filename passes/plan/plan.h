// The fourth stage: chooses the order of the loops, the tiles and all else that could be otherwise.
// It builds no IR, and leaves the description as it is.
#ifndef STENCIL_PASSES_PLAN_PLAN_H
#define STENCIL_PASSES_PLAN_PLAN_H

#include "passes/nest/nest.h"

// A local-memory copy of what a group of GPU threads reads of an array.
struct window {
  struct access *first;
  int low[STENCIL_MAX_DEPTH], high[STENCIL_MAX_DEPTH]; // the offsets
  uint32_t mask;                                       // the depths of the loops that it moves with
  bool bordered; // it has terms, so the offsets are a guess that each group checks
  bool dense;    // its rows have no gaps; if it is bordered, that is a guess too
  int accesses;
};

// A step reads `window` and makes `store`, of which the next step may read the same window.
struct fusion {
  const struct access *store;
  const struct window *window;
  int centre[STENCIL_MAX_DEPTH]; // the offsets in the window that the store would have
  int below[STENCIL_MAX_DEPTH], above[STENCIL_MAX_DEPTH]; // how far it reaches from there
  bool is_tolerant; // a point loads only from the window, and may run on any values
};

enum gpu_variant { GPU_SWEEP, GPU_FUSED, GPU_SEQUENCE, GPU_VARIANTS };

// How a GPU kernel shares out the points. A group of the block form takes one tile. One of the
// others marches along a loop, and takes a tile in each of as many planes as the runtime asks for.
struct gpu_shape {
  int64_t tile[STENCIL_MAX_DEPTH];
  enum { SHAPE_BLOCK, SHAPE_MARCH, SHAPE_FUSED, SHAPE_SEQUENCE } form;
  int threads;     // zero if there is no such kernel
  int run;         // points that a thread takes together
  int quick_turns; // how many a fused kernel unrolls, or zero if all its turns are careful
  int steps, least_planes, local_bytes;
};

// The part of a histogram that a group of GPU threads accumulates in local memory.
struct bins {
  const struct form *origin; // the address of the first
  int64_t count;
  LLVMTypeRef type;
  int size;
  int word; // that holds the origin
};

struct access_plan {
  bool frozen;           // as described, or because this plan relies on it
  int prefetch;          // the accesses that lead the way along one row share a number, from 1
  struct window *window; // that holds it on a GPU, or null
  int offsets[STENCIL_MAX_DEPTH]; // from the window's first access, in points
};

struct plan {
  int order[STENCIL_MAX_DEPTH]; // the depths of the loops, outermost first
  struct access_plan *accesses; // by their index

  int64_t cpu_tile[STENCIL_MAX_DEPTH];
  struct borders *borders; // or null
  const struct lanes *lanes;
  const struct blocks *blocks;        // or null
  struct pairs *pairs, *follows;      // of which it is the first, and the partner; or null
  bool divides_as_reals, hides_flags; // see lanes_is_quotient
  bool has_shortcuts;                 // as in shortcuts.h
  bool leans;                         // as for STENCIL_LAG
  bool joins_rows;                    // as in joining.h
  struct access *bypassing;           // the store that may bypass the caches, or null
  struct plan *turned;                // as in turned.h, or null
  bool is_turned;

  const char *why_no_gpu; // or null
  LIST(struct window *) windows;
  struct bins **bins;          // by the array's index, or null
  const struct fusion *fusion; // or null
  struct gpu_shape shapes[GPU_VARIANTS][STENCIL_IMAGE_KINDS];
  bool fuses_alone;          // a time loop does just what `fusion` assumes
  struct sequence *sequence; // in which it is a stage, or null

  // For the kernel of that, which is built with the last of its nests.
  int number;              // in the order of emission
  struct map kernel_words; // one more than the index of each value's word
  const int *entries;      // the index in the descriptor of each access
};

// Gives the nest a new plan.
void plan(struct nest *nest);

static inline struct access_plan *plan_for(const struct nest *nest, const struct access *access) {
  return &nest->plan->accesses[access->index];
}

// Or null.
static inline struct bins *plan_bins(const struct nest *nest, const struct array *array) {
  return nest->plan->bins[array->index];
}

// The depth of the loop along a GPU's axis x, y, z or beyond.
static inline int plan_axis(const struct nest *nest, int axis) {
  return nest->plan->order[nest->grid - 1 - axis];
}

#endif
