// The neutral GPU kernel for one launch of a nest, in the terms of targets/gpu/gpu.h and with the
// arguments of rt/abi/nest.h. In the block form a group loads its windows with their halos, waits,
// and then shares out the points of its box. march.c has the marching form.
#include "passes/kernel/gpu/kernel.h"

#include "passes/kernel/gpu/bins.h"
#include "passes/kernel/gpu/folds.h"
#include "passes/kernel/gpu/march.h"
#include "passes/kernel/gpu/scratch.h"
#include "passes/kernel/gpu/staging.h"
#include "passes/kernel/gpu/thread_rows.h"

// The update of a histogram starts from the identity, and what comes of it is added atomically.
static LLVMValueRef build_access(struct point_builder *point, const struct access *access,
                                 LLVMTypeRef type, LLVMValueRef stored) {
  if (access->array->private_index == STENCIL_NONE)
    return group_access(point, access, type, stored);
  struct group *group = (struct group *)point;
  if (access->array->private_kind == STENCIL_SCRATCH)
    return group_access_at(group, scratch_pointer(group, access), (unsigned)access->size, type,
                           stored);
  if (stored)
    bins_update(group, access->array, point_address(point, access), stored);
  return bins_identity(access->array, type);
}

static LLVMValueRef read_unless_bordered(struct group *group, const struct access *access) {
  return plan_for(group->nest, access)->window->bordered ? NULL : staging_read(group, access);
}

static void build_tile(struct group *group) {
  LLVMBuilderRef ir = group->ir;
  bins_clear(group);
  LLVMValueRef misfit = staging_load(group);
  LLVMBasicBlockRef done = build_block(ir, "tile_done");
  if (misfit) {
    LLVMBasicBlockRef staged = build_if(ir, misfit, "direct");
    group->read_window = read_unless_bordered;
    thread_rows_build(group, 1);
    LLVMBuildBr(ir, done);
    LLVMPositionBuilderAtEnd(ir, staged);
  }
  group->read_window = staging_read;
  thread_rows_build(group, group->shape->run);
  build_fall_into(ir, done);
  folds_fold(group);
  bins_flush(group);
}

const char *kernel_gpu_build(struct nest *nest, struct kernels *kernels,
                             const struct gpu_shape *shape, LLVMModuleRef module) {
  struct group group;
  if (!group_start(&group, nest, kernels, shape, module))
    return group.refusal;
  group.point.access = build_access;
  folds_start(&group);
  (shape->form == SHAPE_MARCH ? march_build : build_tile)(&group);
  LLVMBuildRetVoid(group.ir);
  return group.refusal;
}
