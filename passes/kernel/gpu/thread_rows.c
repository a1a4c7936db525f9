#include "passes/kernel/gpu/thread_rows.h"

#include "passes/kernel/gpu/folds.h"
#include "passes/plan/shape_sizes.h"

enum { SHORT_RUN = 2 };

// In a single loop a thread's points lie far apart instead, so that a wave's lie side by side.
void thread_rows_place(struct group *group, LLVMValueRef number, int length, int in_run) {
  const struct nest *nest = group->nest;
  LLVMBuilderRef ir = group->ir;
  int depth = plan_axis(nest, nest->grid > 1);
  int64_t runs[STENCIL_MAX_DEPTH];
  memcpy(runs, group->shape->tile, sizeof runs);
  runs[depth] /= length;
  group_coordinates(group, number, runs, group->local);
  LLVMValueRef *along = &group->local[depth];
  if (nest->grid > 1)
    *along = build_op_constant(ir, LLVMMul, *along, length);
  // A run beyond the grid is idle wherever it is. Were its place affine, the optimiser would give
  // the address of each of its rows an induction variable.
  if (nest->grid > 1 && length > SHORT_RUN && !nest->state_words &&
      shape_points(nest, group->shape) > (int64_t)length * group->shape->threads)
    *along = build_min(ir, *along, group->reach[depth]);
  *along = build_op_constant(ir, LLVMAdd, *along, in_run * (nest->grid > 1 ? 1 : runs[depth]));
  group->in_run = in_run;
}

static struct map preload(struct group *group, LLVMValueRef in_range) {
  struct nest *nest = group->nest;
  struct map loaded = {0};
  LLVMValueRef counters[STENCIL_MAX_DEPTH];
  LLVMValueRef in_grid = group_locate(group, group->local, in_range, counters);
  EACH (access, nest->accesses)
    if (shape_preloads(nest, group->shape, access))
      map_put(nest->arena, &loaded, access->instruction,
              group_load(group, access->array, access->type,
                         group_address(group, access, counters, in_grid), in_grid));
  return loaded;
}

void thread_rows_build(struct group *group, int length) {
  struct nest *nest = group->nest;
  LLVMValueRef counters[STENCIL_MAX_DEPTH];
  struct sharing share = group_share_out(group, shape_points(nest, group->shape) / length);
  struct map *loaded = NEW_ARRAY(nest->arena, struct map, length);
  for (int in_run = 0; in_run < length; in_run++) {
    thread_rows_place(group, share.number, length, in_run);
    folds_clear_point(group);
    if (length > 1)
      loaded[in_run] = preload(group, share.in_range);
  }
  // Once a point is beyond the grid, so is the rest of its run.
  LLVMBasicBlockRef done = build_block(group->ir, "run_done");
  int along = plan_axis(nest, nest->grid > 1);
  LLVMValueRef left = NULL;
  for (int in_run = 0; in_run < length; in_run++) {
    thread_rows_place(group, share.number, length, in_run);
    LLVMBasicBlockRef point = build_block(group->ir, "point");
    LLVMValueRef in_grid = group_locate(group, group->local, share.in_range, counters);
    if (in_run == 0)
      left = build_op(group->ir, LLVMSub, group->reach[along], group->local[along]);
    else if (nest->grid > 1)
      in_grid = build_compare(group->ir, LLVMIntSGT, left, build_int(group->ir, in_run));
    LLVMBuildCondBr(group->ir, in_grid, point, done);
    LLVMPositionBuilderAtEnd(group->ir, point);
    group->point.given = loaded[in_run];
    folds_put_point(group, point_build(&group->point, counters), counters);
  }
  build_fall_into(group->ir, done);
  group_end_sharing(group, share.loop);
}
