// A pipe carries the planes of an array past a group that marches through the grid. Each thread
// keeps its own column in registers. Only the planes in which a point reads its neighbours also
// pass through local memory, in a ring with one spare slot, so that a plane needs one barrier.
#ifndef STENCIL_PASSES_PLAN_PIPE_SIZES_H
#define STENCIL_PASSES_PLAN_PIPE_SIZES_H

#include "passes/plan/plan.h"

struct pipe {
  const struct window *window;
  int march;                     // the depth of the loop that it moves along
  int centre[STENCIL_MAX_DEPTH]; // the offsets of a point's own element
  // These count planes from the point's.
  int lead;                // the newest in a column
  int side_low, side_high; // those in the ring
  int delay;               // turns between filling a slot and the first read of it
  int length, slots;       // of a column and of the ring, which may have none
  bool has_corners;        // a point reads along a diagonal of a plane

  int64_t extents[STENCIL_MAX_DEPTH], elements; // of a slot
  int margin[STENCIL_MAX_DEPTH];                // where in it the first thread's element is

  // Null or zero until the kernel allocates it.
  LLVMValueRef ring;    // pipes in a series share it, slot by slot
  LLVMValueRef *starts; // variables: where each slot is in it, from the newest on
  int place;
  LLVMValueRef *columns; // variables: for each point of a run, its column from the newest plane on
};

struct pipe pipe_plan(const struct nest *nest, const struct gpu_shape *shape,
                      const struct window *window);
// Along how many axes of a plane an access lies beside these offsets.
int pipe_count_sides(const struct nest *nest, const struct access *access, const int *offsets,
                     int march);

#endif
