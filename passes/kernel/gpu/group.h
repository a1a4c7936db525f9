// What the parts of a GPU kernel share: its arguments, and the threads and memory of a group.
//
// Counters and addresses are words. What counts within a group is an index, of 32 bits. Addresses
// stay the host's until the last moment, when the start of the array's buffer is taken off; so row
// tables work as they are.
#ifndef STENCIL_PASSES_KERNEL_GPU_GROUP_H
#define STENCIL_PASSES_KERNEL_GPU_GROUP_H

#include "passes/kernel/kernels.h"
#include "passes/kernel/point.h"

struct group {
  struct point_builder point; // first, for its callbacks
  struct nest *nest;
  struct kernels *kernels;
  const struct gpu_shape *shape;
  LLVMBuilderRef ir;
  LLVMValueRef function, thread;
  int first_words; // those that are no arguments

  // By depth: the counters of the group's first point, how many of its points are in the grid, and
  // the current point's distance from the first.
  LLVMValueRef corner[STENCIL_MAX_DEPTH], reach[STENCIL_MAX_DEPTH], local[STENCIL_MAX_DEPTH];
  int in_run;        // the current point's place in its thread's run
  LLVMValueRef turn; // of a marching group: how many planes have entered it

  // Gives what an access with a window reads at the current point, or null for a global load.
  LLVMValueRef (*read_window)(struct group *, const struct access *);
  struct map memories; // the local memory or the pipe of each window, and of each set of bins
  LLVMValueRef states; // the local memory of the results
  const char *refusal;
};

// Starts a kernel with the arguments of rt/abi/nest.h. Fails, with a refusal, if there are too
// many.
bool group_start(struct group *group, struct nest *nest, struct kernels *kernels,
                 const struct gpu_shape *shape, LLVMModuleRef module);

// Two parts of that, for a kernel with other arguments.
void group_set_attributes(const struct group *group);
LLVMValueRef group_thread(const struct group *group);

LLVMValueRef group_word(const struct group *group, int index);
LLVMValueRef group_private_word(const struct group *group, const struct array *array);
// The first counter of the launch, or the loop's count.
LLVMValueRef group_loop(const struct group *group, int depth, bool count);
LLVMValueRef group_launch_word(const struct group *group, int index);
LLVMValueRef group_id(const struct group *group, int axis);
// Returns an index without its constant, which is scaled and added to `constant`. No index
// overflows, so that can go last. Then neighbours share all the rest.
LLVMValueRef group_peel_constant(LLVMValueRef index, int64_t scale, int64_t *constant);
LLVMValueRef group_shift(const struct group *group, LLVMValueRef index, int64_t offset);
// The counter of the point at this index, plus a constant, from the corner.
LLVMValueRef group_counter(const struct group *group, int depth, LLVMValueRef index,
                           int64_t offset);

// How many elements of a window the points of the grid read along a loop.
LLVMValueRef group_extent(const struct group *group, const struct window *window, int depth);

// How far a host address is into the array's buffer.
LLVMValueRef group_offset(const struct group *group, const struct array *array,
                          LLVMValueRef address);
LLVMValueRef group_buffer_size(const struct group *group, const struct array *array);
LLVMValueRef group_pointer_at(const struct group *group, LLVMValueRef pointer, LLVMValueRef bytes);
LLVMValueRef group_buffer_at(const struct group *group, int buffer, LLVMValueRef offset);
// The access itself, at the current point.
LLVMValueRef group_access(struct point_builder *point, const struct access *access,
                          LLVMTypeRef type, LLVMValueRef stored);
LLVMValueRef group_access_at(const struct group *group, LLVMValueRef pointer, unsigned alignment,
                             LLVMTypeRef type, LLVMValueRef stored);
// Where a regular access would go at these counters, which may lie outside the grid.
LLVMValueRef group_address(struct group *group, const struct access *access,
                           const LLVMValueRef *counters, LLVMValueRef wanted);
// A load at such an address. It gives anything if it is not wanted or not in the buffer, as may be
// the corner of a halo; no point reads those.
LLVMValueRef group_load(const struct group *group, const struct array *array, LLVMTypeRef type,
                        LLVMValueRef address, LLVMValueRef wanted);
// It gives anything if it is not wanted.
LLVMValueRef group_load_if(const struct group *group, LLVMTypeRef type, LLVMValueRef pointer,
                           LLVMValueRef wanted);
// Whether an offset is in the array's buffer.
LLVMValueRef group_holds(const struct group *group, const struct array *array, LLVMValueRef offset);

LLVMValueRef group_add_local(const struct group *group, LLVMTypeRef type, int64_t count,
                             const char *name);
LLVMValueRef group_local_at(const struct group *group, LLVMValueRef memory, LLVMValueRef index);
void group_barrier(const struct group *group);
// From this block on. A value from outside a halo may be poison, on which nothing may branch.
void group_freeze_branches(const struct group *group, LLVMBasicBlockRef first);

// Splits a number into coordinates, by depth, with the x axis fastest.
void group_coordinates(const struct group *group, LLVMValueRef number, const int64_t *extents,
                       LLVMValueRef *coordinates);
// The reverse. An extent of one counts for nothing.
LLVMValueRef group_number(const struct group *group, const LLVMValueRef *coordinates,
                          const int64_t *extents);
// Gives the counters of the point at these indices. Returns whether it is wanted and in the grid.
LLVMValueRef group_locate(const struct group *group, const LLVMValueRef *local, LLVMValueRef wanted,
                          LLVMValueRef *counters);

struct sharing {
  LLVMValueRef number, in_range;
  struct built_loop loop; // if there are more numbers than threads
};
// Opens code that the group's threads run once for each number below `count`, and for some more
// that are not `in_range`.
struct sharing group_share_out(const struct group *group, int64_t count);
void group_end_sharing(const struct group *group, struct built_loop loop);

#endif
