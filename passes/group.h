// What the parts of a GPU kernel share: its arguments, and the threads and memory of a group.
#ifndef STENCIL_PASSES_GROUP_H
#define STENCIL_PASSES_GROUP_H

#include "passes/kernels.h"
#include "passes/point.h"

struct group {
  struct point_builder point; // first, for its callbacks
  struct nest *nest;
  struct kernels *kernels;
  LLVMBuilderRef ir;
  LLVMValueRef function, thread;
  int buffers;
  LLVMValueRef corner[STENCIL_MAX_DEPTH]; // the counters of the group's first point
  LLVMValueRef local[STENCIL_MAX_DEPTH];  // of the current point, from the corner
  struct map memories;                    // the local memory of each tile and each set of bins
  LLVMValueRef states;                    // and of the threads' results
  bool is_direct;                         // the current point does without the bordered tiles
  const char *refusal;
};

LLVMValueRef group_word(const struct group *group, int index);
// The first counter of the launch, or the loop's count.
LLVMValueRef group_loop(const struct group *group, int depth, bool count);
// How far a host address is into the array's buffer, and the size of that.
LLVMValueRef group_offset(const struct group *group, const struct array *array,
                          LLVMValueRef address);
LLVMValueRef group_buffer_size(const struct group *group, const struct array *array);
LLVMValueRef group_buffer_at(const struct group *group, int buffer, LLVMValueRef offset);

LLVMValueRef group_add_local(const struct group *group, LLVMTypeRef type, int64_t count,
                             const char *name);
LLVMValueRef group_local_at(const struct group *group, LLVMValueRef memory, LLVMValueRef index);
void group_barrier(const struct group *group);

// Splits a number into coordinates, by depth, with the x axis fastest.
void group_coordinates(const struct group *group, LLVMValueRef number, const int64_t *extents,
                       LLVMValueRef *coordinates);
// Opens code that the group's threads run once for each number below `count`, and for some more
// that are not `in_range`.
struct built_loop group_share_out(const struct group *group, int64_t count, LLVMValueRef *number,
                                  LLVMValueRef *in_range);
void group_end_sharing(const struct group *group, struct built_loop loop);

#endif
