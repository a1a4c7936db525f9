// Where a group keeps the versions of plan/versions.h: columns in registers, and rings in local
// memory. A thread has a run of neighbouring rows.
#ifndef STENCIL_PASSES_KERNEL_GPU_COLUMNS_H
#define STENCIL_PASSES_KERNEL_GPU_COLUMNS_H

#include "passes/kernel/gpu/group.h"
#include "passes/plan/versions.h"

struct columns {
  const struct group *group;
  const struct schedule *schedule;
  int64_t width, plane;
  LLVMValueRef number;      // in a plane, of the thread's first row
  LLVMValueRef **variables; // by version: for each row, its column from the newest plane on
  // By the logarithm of an element's size. The variables say where each slot is, from the newest
  // on.
  LLVMValueRef rings[4], *starts[4];
};

// Sets up all but the first five members.
void columns_allocate(struct columns *columns);

// Gives a version its plane of this turn, and its neighbours what they read after the next barrier.
void columns_push(const struct columns *columns, int version, int row, LLVMValueRef value);
LLVMValueRef columns_own(const struct columns *columns, int version, int row, int age);
// All rows of the version must have been pushed.
LLVMValueRef columns_read(const struct columns *columns, int stage, const struct field_tap *tap,
                          int row);
// Ends a turn, with a barrier.
void columns_turn(const struct columns *columns);

#endif
