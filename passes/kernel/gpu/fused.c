// The neutral GPU kernel for several time steps between two buffers.
//
// A group marches along the outermost loop with a pipe for each step. In each turn a plane of the
// source enters the first pipe, and each step makes one plane for the next pipe, some planes behind
// the step before. Only the last step stores. Groups overlap, by a halo for each step: step s of S
// computes a cone that is S - s windows wider than what the group stores.
//
// An element outside the grid is never written, but the two buffers may differ there. So at such a
// place a step passes on what the step before last had, and the first step takes the target's.
// The same rule carries the result through the steps that a launch does not want, which are even
// in number. No point runs on anything but the values that it has in the original loop.
#include "passes/kernel/gpu/fused.h"

#include "passes/kernel/gpu/pipes.h"
#include "passes/plan/shape_sizes.h"
#include "passes/support/bridge.h"

struct fused {
  struct group group; // first, for its callbacks
  const struct fusion *fusion;
  int march;
  struct pipe *pipes;                    // what each step reads
  const struct pipe *input;              // of the current step
  LLVMValueRef output;                   // a variable, for its store
  LLVMValueRef place[STENCIL_MAX_DEPTH]; // of the thread's element, from the corner
};

static LLVMValueRef read_pipe(struct group *group, const struct access *access) {
  return pipe_read(((struct fused *)group)->input, group, access);
}

static LLVMValueRef build_access(struct point_builder *point, const struct access *access,
                                 LLVMTypeRef type, LLVMValueRef stored) {
  struct fused *fused = (struct fused *)point;
  return stored ? LLVMBuildStore(fused->group.ir, stored, fused->output)
                : group_access(point, access, type, NULL);
}

// Whether the thread's element is in the cone of this step, and in the grid or, if `or_border`,
// within a window of it.
static LLVMValueRef is_in_cone(const struct fused *fused, int step, bool or_border) {
  const struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  LLVMTypeRef index = build_int_type(ir);
  int64_t later_steps = group->shape->steps - step;
  LLVMValueRef inside = build_truth(ir, true);
  for (int axis = 0; axis < group->nest->grid; axis++) {
    int depth = plan_axis(group->nest, axis);
    int64_t below = fused->fusion->below[depth], above = fused->fusion->above[depth];
    LLVMValueRef corner = group->corner[depth];
    LLVMValueRef reach = build_to_word(ir, group->reach[depth]);
    LLVMValueRef left = build_op(ir, LLVMSub, group_loop(group, depth, true), corner);
    LLVMValueRef before = build_min(ir, build_word(ir, later_steps * below),
                                    build_op_constant(ir, LLVMAdd, corner, or_border * below));
    LLVMValueRef end = build_min(ir, build_op_constant(ir, LLVMAdd, reach, later_steps * above),
                                 build_op_constant(ir, LLVMAdd, left, or_border * above));
    LLVMValueRef from_first =
        build_op(ir, LLVMAdd, fused->place[depth], LLVMBuildTrunc(ir, before, index, ""));
    LLVMValueRef length = LLVMBuildTrunc(ir, build_op(ir, LLVMAdd, before, end), index, "");
    inside = build_op(ir, LLVMAnd, inside, build_compare(ir, LLVMIntULT, from_first, length));
  }
  return inside;
}

// Moves to the plane that a step makes in this turn, or in a later one. Step 0 is the source.
static void go_to_plane(struct fused *fused, int step, int turns_ahead) {
  const struct group *group = &fused->group;
  int behind = 1 + group->shape->steps * fused->fusion->below[fused->march];
  fused->place[fused->march] = build_op_constant(group->ir, LLVMAdd, group->turn,
                                                 turns_ahead - behind - step * fused->pipes->lead);
}

// Of the thread's element in the source or the target.
static LLVMValueRef build_address(const struct fused *fused, int word) {
  const struct group *group = &fused->group;
  LLVMValueRef address = group_launch_word(group, word);
  for (int axis = 0; axis < group->nest->grid; axis++) {
    int depth = plan_axis(group->nest, axis);
    LLVMValueRef counter = group_counter(group, depth, fused->place[depth], 0);
    LLVMValueRef stride = group_launch_word(group, STENCIL_STRIDES + axis);
    address = build_op(group->ir, LLVMAdd, address, build_op(group->ir, LLVMMul, counter, stride));
  }
  return address;
}

// Returns what the turn before has loaded, and starts the load for the next: of the source for step
// 0, and of the target's border for step 1.
static LLVMValueRef take_and_fetch(struct fused *fused, int step) {
  const struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  const struct access *access = step ? fused->fusion->store : fused->fusion->window->first;
  LLVMValueRef next = build_variable(ir, access->type, "next");
  LLVMValueRef taken = LLVMBuildLoad2(ir, access->type, next, "");
  go_to_plane(fused, step, 1);
  LLVMValueRef wanted = is_in_cone(fused, step, true);
  if (step)
    wanted = build_op(ir, LLVMAnd, wanted, LLVMBuildNot(ir, is_in_cone(fused, step, false), ""));
  LLVMValueRef address = build_address(fused, step ? STENCIL_TARGET : STENCIL_SOURCE);
  LLVMBuildStore(ir, group_load(group, access->array, access->type, address, wanted), next);
  return taken;
}

// Returns the thread's element after this step; `otherwise` if it does not compute it.
static LLVMValueRef build_step(struct fused *fused, int step, LLVMValueRef otherwise) {
  struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  go_to_plane(fused, step, 0);
  LLVMBuildStore(ir, otherwise, fused->output);
  LLVMValueRef steps =
      build_from_word(ir, group_launch_word(group, STENCIL_STEPS), build_int_type(ir));
  LLVMValueRef is_wanted = build_compare(ir, LLVMIntSGE, steps, build_int(ir, step));
  LLVMBasicBlockRef after =
      build_if(ir, build_op(ir, LLVMAnd, is_wanted, is_in_cone(fused, step, false)), "step");
  LLVMValueRef counters[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < group->nest->grid; depth++)
    counters[depth] = group_counter(group, depth, fused->place[depth], 0);
  fused->input = &fused->pipes[step - 1];
  point_build(&group->point, counters);
  build_fall_into(ir, after);
  return LLVMBuildLoad2(ir, LLVMTypeOf(otherwise), fused->output, "");
}

static void build_turn(struct fused *fused) {
  struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  const struct pipe *pipes = fused->pipes;
  int steps = group->shape->steps;
  LLVMValueRef value = take_and_fetch(fused, 0), border = take_and_fetch(fused, 1);
  for (int step = 1; step <= steps; step++) {
    pipe_push(&pipes[step - 1], group, value);
    pipe_publish(&pipes[step - 1], group);
    value = build_step(fused, step,
                       step == 1 ? border : pipe_column(&pipes[step - 2], group, 2 * pipes->lead));
  }
  const struct array *target = fused->fusion->store->array;
  LLVMBasicBlockRef after = build_if(ir, is_in_cone(fused, steps, false), "store");
  LLVMValueRef offset = group_offset(group, target, build_address(fused, STENCIL_TARGET));
  LLVMBuildStore(ir, value, group_buffer_at(group, target->index, offset));
  build_fall_into(ir, after);
}

// What the points do without, such as the addresses of the two buffers, may change between steps.
static void list_steady_words(const struct group *group) {
  struct kernels *kernels = group->kernels;
  bridge_run_passes(group->function, "sroa,adce");
  kernels->steady_words.count = 0;
  for (int32_t word = 0; word < kernels->kernel_words; word++)
    if (LLVMGetFirstUse(group_word(group, word)))
      PUSH(group->nest->arena, kernels->steady_words, word);
}

const char *fused_build(struct nest *nest, struct kernels *kernels, const struct gpu_shape *shape,
                        LLVMModuleRef module) {
  struct fused fused = {.fusion = nest->plan->fusion,
                        .march = shape_march(nest, shape),
                        .pipes = NEW_ARRAY(nest->arena, struct pipe, shape->steps)};
  struct group *group = &fused.group;
  if (!group_start(group, nest, kernels, shape, module))
    return group->refusal;
  LLVMBuilderRef ir = group->ir;
  group->point.access = build_access;
  group->read_window = read_pipe;
  fused.output = build_variable(ir, fused.fusion->store->type, "output");
  *fused.pipes = pipe_plan(nest, shape, fused.fusion->window);
  pipes_allocate(fused.pipes, shape->steps, group, "steps");
  group_coordinates(group, group->thread, fused.pipes->extents, group->local);
  for (int depth = 0; depth < nest->grid; depth++)
    fused.place[depth] = build_op_constant(ir, LLVMAdd, group->local[depth],
                                           (int64_t)-shape->steps * fused.fusion->below[depth]);

  int filling = 1 + shape->steps * (fused.fusion->below[fused.march] + fused.pipes->lead);
  struct built_loop loop = build_loop(
      ir, build_int(ir, 0), build_op_constant(ir, LLVMAdd, group->reach[fused.march], filling), 1);
  group->turn = loop.counter;
  build_turn(&fused);
  group_barrier(group);
  build_loop_end(ir, loop);
  LLVMBuildRetVoid(ir);
  list_steady_words(group);
  return group->refusal;
}
