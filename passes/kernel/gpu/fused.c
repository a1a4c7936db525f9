// The neutral GPU kernel for several time steps between two buffers.
//
// A group marches along the outermost loop with a pipe for each step. In each turn a plane of the
// source enters the first pipe, and each step makes one plane for the next pipe, some planes behind
// the step before. Only the last step stores. Groups overlap, by a halo for each step: step s of S
// needs a cone that is S - s windows wider than what the group stores.
//
// An element outside the grid is never written, but the two buffers may differ there. So at such a
// place a step passes on what the step before last had, and the first step takes the target's.
// The same rule carries the result through the steps that a launch does not want, which are even
// in number. Where the loop copies the target back, the first step takes the source's border too.
//
// A *careful* turn tests where each step is, which costs more than the points. If a point
// loads only from the window and no values can harm it, the turns whose planes are all in the grid
// are *quick* instead, in an unrolled loop: they run every step, and what they compute outside the
// cones is never stored.
//
// The optimiser would give each address and each test of a turn an induction variable, and run out
// of registers. So a thread has just one offset and one word of flags, neither of which is affine.
#include "passes/kernel/gpu/fused.h"

#include "passes/kernel/gpu/pipes.h"
#include "passes/plan/shape_sizes.h"
#include "passes/support/bridge.h"

// The turns, or the places along an axis, from `first` on.
struct stretch {
  LLVMValueRef first, length;
};

// An array's buffer, and where in that the grid starts.
struct field {
  LLVMValueRef buffer, size, origin;
};

// A point of the thread's run.
struct element {
  LLVMValueRef local[STENCIL_MAX_DEPTH];
  LLVMValueRef place[STENCIL_MAX_DEPTH]; // from the corner; none along the march
  LLVMValueRef steps;                    // how many compute it, from the first on
  // Variables: what the last turn has loaded, of the source and of the border; and what
  // the current step gives.
  LLVMValueRef next, next_border, value;
};

struct fused {
  struct group group; // first, for its callbacks
  const struct fusion *fusion;
  int march;
  struct pipe *pipes;       // what each step reads
  const struct pipe *input; // of the current step
  struct element *elements, *element;
  // Variables: where in the source's buffer this turn loads the first element; and a flag for each
  // plane from that one back, which says whether it is in the grid.
  LLVMValueRef offset, planes;
  enum { CAREFUL, QUICK_AT_EDGE, QUICK_WITHIN } pace; // the last has no thread outside the grid
};

#define EACH_ELEMENT(fused)                                                                        \
  for (int in_run = 0; in_run < (fused)->group.shape->run && go_to_element(fused, in_run); in_run++)

static bool go_to_element(struct fused *fused, int in_run) {
  fused->group.in_run = in_run;
  fused->element = &fused->elements[in_run];
  memcpy(fused->group.local, fused->element->local, sizeof fused->group.local);
  return true;
}

static LLVMValueRef read_pipe(struct group *group, const struct access *access) {
  return pipe_read(((struct fused *)group)->input, group, access);
}

static LLVMValueRef build_access(struct point_builder *point, const struct access *access,
                                 LLVMTypeRef type, LLVMValueRef stored) {
  struct fused *fused = (struct fused *)point;
  return stored ? LLVMBuildStore(fused->group.ir, stored, fused->element->value)
                : group_access(point, access, type, NULL);
}

static LLVMValueRef holds(LLVMBuilderRef ir, struct stretch stretch, LLVMValueRef index) {
  return build_compare(ir, LLVMIntULT, build_op(ir, LLVMSub, index, stretch.first), stretch.length);
}

// The places along a loop that are in the grid, as far as any cone could reach.
static struct stretch find_grid(const struct fused *fused, int depth) {
  const struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef corner = group->corner[depth], far = build_word(ir, INT32_MAX / 4);
  LLVMValueRef left = build_op(ir, LLVMSub, group_loop(group, depth, true), corner);
  LLVMValueRef behind = build_from_word(ir, build_min(ir, corner, far), build_int_type(ir));
  LLVMValueRef ahead = build_from_word(ir, build_min(ir, left, far), build_int_type(ir));
  return (struct stretch){LLVMBuildNeg(ir, behind, ""), build_op(ir, LLVMAdd, behind, ahead)};
}

// Those within so many windows of what the group stores, and in the grid or, if `or_border`, within
// a window of it.
static struct stretch find_cone(const struct fused *fused, int depth, int windows, bool or_border) {
  const struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  int64_t below = fused->fusion->below[depth], above = fused->fusion->above[depth];
  struct stretch grid = find_grid(fused, depth);
  LLVMValueRef first = build_intrinsic(
      ir, "llvm.smax",
      VALUES(build_int(ir, -windows * below), group_shift(group, grid.first, -or_border * below)));
  LLVMValueRef end = build_min(
      ir, group_shift(group, group->reach[depth], windows * above),
      group_shift(group, build_op(ir, LLVMAdd, grid.first, grid.length), or_border * above));
  return (struct stretch){first, build_op(ir, LLVMSub, end, first)};
}

// The same for the current element, in all loops but the march.
static LLVMValueRef is_in_cone(const struct fused *fused, int windows, bool or_border) {
  LLVMBuilderRef ir = fused->group.ir;
  LLVMValueRef inside = build_truth(ir, true);
  for (int depth = 0; depth < fused->group.nest->grid; depth++)
    if (depth != fused->march)
      inside = build_op(
          ir, LLVMAnd, inside,
          holds(ir, find_cone(fused, depth, windows, or_border), fused->element->place[depth]));
  return inside;
}

// The plane that a step makes, from the turn. Step 0 is the source, and -1 what is loaded of that
// for the next turn.
static int lag_of(const struct fused *fused, int step) {
  int behind = fused->group.shape->steps * fused->fusion->below[fused->march];
  return step < 0 ? behind : behind + 1 + step * fused->pipes->lead;
}

// Whether the plane with this lag lies in a cone.
static LLVMValueRef is_due(const struct fused *fused, int lag, int windows, bool or_border) {
  return holds(fused->group.ir, find_cone(fused, fused->march, windows, or_border),
               group_shift(&fused->group, fused->group.turn, -lag));
}

// Of the plane with this lag; `fills` adds those of all later planes.
static LLVMValueRef flag_of(const struct fused *fused, int lag, bool fills) {
  int first = lag_of(fused, -1), last = lag_of(fused, fused->group.shape->steps);
  LLVMTypeRef type = (last - first < 31 ? build_int_type : build_word_type)(fused->group.ir);
  uint64_t flag = 1ull << (lag - first);
  return LLVMConstInt(type, fills ? 2 * flag - 1 : flag, false);
}

static LLVMValueRef flag_if(const struct fused *fused, LLVMValueRef condition, int lag) {
  LLVMValueRef flag = flag_of(fused, lag, false);
  return LLVMBuildSelect(fused->group.ir, condition, flag, LLVMConstNull(LLVMTypeOf(flag)), "");
}

// Whether the current element's plane with this lag is in the grid, and a step computes it there.
static LLVMValueRef is_computed(const struct fused *fused, int step, int lag) {
  LLVMBuilderRef ir = fused->group.ir;
  if (fused->pace != CAREFUL)
    return is_in_cone(fused, fused->group.shape->steps, false);
  LLVMValueRef plane =
      build_op(ir, LLVMAnd, build_load_variable(ir, fused->planes), flag_of(fused, lag, false));
  return build_op(ir, LLVMAnd, LLVMBuildIsNotNull(ir, plane, ""),
                  build_compare(ir, LLVMIntSGE, fused->element->steps, build_int(ir, step)));
}

static LLVMValueRef build_counter(const struct fused *fused, int depth, int lag) {
  const struct group *group = &fused->group;
  return depth == fused->march ? group_counter(group, depth, group->turn, -lag)
                               : group_counter(group, depth, fused->element->place[depth], 0);
}

// What a launch word stands for: the source, the target, or whichever has the first step's border.
static struct field find_field(const struct fused *fused, enum stencil_launch_word word) {
  const struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  if (word == STENCIL_BORDER) {
    struct field source = find_field(fused, STENCIL_SOURCE),
                 target = find_field(fused, STENCIL_TARGET);
    LLVMValueRef stays = LLVMBuildIsNotNull(ir, group_launch_word(group, word), "");
    return (struct field){LLVMBuildSelect(ir, stays, source.buffer, target.buffer, ""),
                          LLVMBuildSelect(ir, stays, source.size, target.size, ""),
                          LLVMBuildSelect(ir, stays, source.origin, target.origin, "")};
  }
  const struct array *array =
      (word == STENCIL_TARGET ? fused->fusion->store : fused->fusion->window->first)->array;
  return (struct field){group_buffer_at(group, array->index, build_word(ir, 0)),
                        group_buffer_size(group, array),
                        group_offset(group, array, group_launch_word(group, word))};
}

static LLVMValueRef build_way(const struct fused *fused, int axis, LLVMValueRef count) {
  return build_op(fused->group.ir, LLVMMul, count,
                  group_launch_word(&fused->group, STENCIL_STRIDES + axis));
}

// How far the current element with this lag is, in a field's buffer, from the
// thread's offset.
static LLVMValueRef build_distance(const struct fused *fused, int word, int lag) {
  const struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef planes = build_word(ir, lag_of(fused, -1) - lag);
  LLVMValueRef way = build_op(ir, LLVMAdd, build_way(fused, group->nest->grid - 1, planes),
                              build_way(fused, 1, build_word(ir, group->in_run)));
  return build_op(ir, LLVMAdd, way,
                  build_op(ir, LLVMSub, find_field(fused, word).origin,
                           find_field(fused, STENCIL_SOURCE).origin));
}

static LLVMValueRef build_offset(const struct fused *fused, int word, int lag) {
  LLVMBuilderRef ir = fused->group.ir;
  return build_op(ir, LLVMAdd, build_load_variable(ir, fused->offset),
                  build_distance(fused, word, lag));
}

static LLVMValueRef build_pointer(const struct fused *fused, int word, int lag) {
  LLVMBuilderRef ir = fused->group.ir;
  LLVMValueRef pointer = group_pointer_at(&fused->group, find_field(fused, word).buffer,
                                          build_distance(fused, word, lag));
  return group_pointer_at(&fused->group, pointer, build_load_variable(ir, fused->offset));
}

static LLVMValueRef new_variable(LLVMBuilderRef ir, LLVMValueRef value, const char *name) {
  LLVMValueRef variable = build_variable(ir, LLVMTypeOf(value), name);
  LLVMBuildStore(ir, value, variable);
  return variable;
}

static LLVMValueRef steps_wanted(const struct group *group) {
  return build_from_word(group->ir, group_launch_word(group, STENCIL_STEPS),
                         build_int_type(group->ir));
}

static void start_element(struct fused *fused) {
  const struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  struct element *element = fused->element;
  int steps = group->shape->steps;
  element->steps = build_int(ir, 0);
  for (int step = 1; step <= steps; step++) {
    // A point that may be quick runs anywhere, and its value counts in all of the grid.
    LLVMValueRef runs = build_op(
        ir, LLVMAnd, is_in_cone(fused, group->shape->quick_turns ? steps : steps - step, false),
        build_compare(ir, LLVMIntSGE, steps_wanted(group), build_int(ir, step)));
    element->steps = LLVMBuildSelect(ir, runs, build_int(ir, step), element->steps, "");
  }
  LLVMValueRef zero = LLVMConstNull(fused->fusion->store->type);
  element->next = new_variable(ir, zero, "next");
  element->next_border = new_variable(ir, zero, "next_border");
  element->value = new_variable(ir, zero, "value");
}

// Each thread has a run of neighbouring rows.
static void place_elements(struct fused *fused) {
  const struct group *group = &fused->group;
  struct nest *nest = group->nest;
  int run = group->shape->run, along = plan_axis(nest, 1);
  int64_t runs[STENCIL_MAX_DEPTH];
  memcpy(runs, fused->pipes->extents, sizeof runs);
  runs[along] /= run;
  fused->elements = NEW_ARRAY(nest->arena, struct element, run);
  for (struct element *element = fused->elements; element < fused->elements + run; element++) {
    group_coordinates(group, group->thread, runs, element->local);
    LLVMValueRef first = build_op_constant(group->ir, LLVMMul, element->local[along], run);
    element->local[along] = build_op_constant(group->ir, LLVMAdd, first, element - fused->elements);
    for (int depth = 0; depth < nest->grid; depth++)
      element->place[depth] =
          group_shift(group, element->local[depth],
                      (int64_t)-group->shape->steps * fused->fusion->below[depth]);
  }
}

static void start_march(struct fused *fused) {
  LLVMBuilderRef ir = fused->group.ir;
  LLVMValueRef offset = find_field(fused, STENCIL_SOURCE).origin;
  go_to_element(fused, 0);
  for (int axis = 0; axis < fused->group.nest->grid; axis++) {
    int depth = plan_axis(fused->group.nest, axis);
    offset = build_op(ir, LLVMAdd, offset,
                      build_way(fused, axis, build_counter(fused, depth, lag_of(fused, -1))));
  }
  fused->offset = new_variable(ir, offset, "offset");
  fused->planes =
      new_variable(ir, flag_if(fused, build_truth(ir, false), lag_of(fused, 0)), "planes");
}

// A quick turn loads neither the grid's first plane nor its last, so its buffers have all that it
// could want: see rt/queue/match.c.
static LLVMValueRef load_if(const struct fused *fused, int word, int lag, LLVMValueRef wanted) {
  const struct group *group = &fused->group;
  if (fused->pace == CAREFUL)
    wanted = build_op(group->ir, LLVMAnd, wanted,
                      build_compare(group->ir, LLVMIntULT, build_offset(fused, word, lag),
                                    find_field(fused, word).size));
  return group_load_if(group, fused->fusion->store->type, build_pointer(fused, word, lag), wanted);
}

static LLVMValueRef is_near_cone(const struct fused *fused, int lag, int windows) {
  LLVMValueRef near = is_in_cone(fused, windows, true);
  return fused->pace == CAREFUL
             ? build_op(fused->group.ir, LLVMAnd, near, is_due(fused, lag, windows, true))
             : near;
}

// Starts the loads for the next turn: of the source, and of the first step's border.
static void fetch(struct fused *fused) {
  LLVMBuilderRef ir = fused->group.ir;
  const struct element *element = fused->element;
  int steps = fused->group.shape->steps, lag = lag_of(fused, -1);
  bool is_within = fused->pace == QUICK_WITHIN;
  LLVMValueRef wanted = is_within ? build_truth(ir, true) : is_near_cone(fused, lag, steps);
  LLVMBuildStore(ir, load_if(fused, STENCIL_SOURCE, lag, wanted), element->next);
  lag = lag_of(fused, 1) - 1;
  wanted = is_within ? build_truth(ir, false)
                     : build_op(ir, LLVMAnd, is_near_cone(fused, lag, steps - 1),
                                LLVMBuildNot(ir, is_computed(fused, 1, lag), ""));
  LLVMBuildStore(ir, load_if(fused, STENCIL_BORDER, lag, wanted), element->next_border);
}

static void build_point(struct fused *fused, int step) {
  LLVMValueRef counters[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < fused->group.nest->grid; depth++)
    counters[depth] = build_counter(fused, depth, lag_of(fused, step));
  fused->input = &fused->pipes[step - 1];
  point_build(&fused->group.point, counters);
}

// Whether the step is within its cone along the march, but for the ends of the grid.
static LLVMValueRef is_between_slopes(const struct fused *fused, int step) {
  const struct group *group = &fused->group;
  int later = group->shape->steps - step, below = later * fused->fusion->below[fused->march];
  int halo = below + later * fused->fusion->above[fused->march];
  struct stretch cone = {build_int(group->ir, lag_of(fused, step) - below),
                         group_shift(group, group->reach[fused->march], halo)};
  return holds(group->ir, cone, group->turn);
}

static void build_step(struct fused *fused, int step, LLVMValueRef border) {
  const struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  const struct pipe *pipes = fused->pipes;
  LLVMValueRef value = fused->element->value;
  if (fused->pace == QUICK_WITHIN) {
    build_point(fused, step);
    return;
  }
  LLVMValueRef old = step == 1 ? border : pipe_column(&pipes[step - 2], group, 2 * pipes->lead);
  LLVMValueRef wanted = is_computed(fused, step, lag_of(fused, step));
  if (group->shape->quick_turns) {
    build_point(fused, step);
    LLVMBuildStore(ir, LLVMBuildSelect(ir, wanted, build_load_variable(ir, value), old, ""), value);
    return;
  }
  wanted = build_op(ir, LLVMAnd, wanted, is_between_slopes(fused, step));
  LLVMBuildStore(ir, old, value);
  LLVMBasicBlockRef after = build_if(ir, wanted, "step");
  build_point(fused, step);
  build_fall_into(ir, after);
}

static void build_steps(struct fused *fused) {
  struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef *borders = NEW_ARRAY(group->nest->arena, LLVMValueRef, group->shape->run);
  EACH_ELEMENT(fused) {
    LLVMBuildStore(ir, build_load_variable(ir, fused->element->next), fused->element->value);
    borders[in_run] = build_load_variable(ir, fused->element->next_border);
    fetch(fused);
  }
  for (int step = 1; step <= group->shape->steps; step++) {
    EACH_ELEMENT(fused) {
      pipe_push(&fused->pipes[step - 1], group, build_load_variable(ir, fused->element->value));
      pipe_publish(&fused->pipes[step - 1], group);
    }
    EACH_ELEMENT(fused)
    build_step(fused, step, borders[in_run]);
  }
}

static void store(struct fused *fused) {
  LLVMBuilderRef ir = fused->group.ir;
  int lag = lag_of(fused, fused->group.shape->steps);
  LLVMBasicBlockRef after =
      build_if(ir, build_op(ir, LLVMAnd, is_in_cone(fused, 0, false), is_due(fused, lag, 0, false)),
               "store");
  LLVMBuildStore(ir, build_load_variable(ir, fused->element->value),
                 build_pointer(fused, STENCIL_TARGET, lag));
  build_fall_into(ir, after);
}

static void build_turn(struct fused *fused, LLVMValueRef turn) {
  struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  int steps = group->shape->steps, lag = lag_of(fused, -1);
  group->turn = turn;
  LLVMValueRef planes = flag_of(fused, lag_of(fused, steps), true);
  if (fused->pace == CAREFUL)
    planes = build_op(ir, LLVMOr,
                      build_op_constant(ir, LLVMShl, build_load_variable(ir, fused->planes), 1),
                      flag_if(fused, is_due(fused, lag, steps, false), lag));
  LLVMBuildStore(ir, planes, fused->planes);
  build_steps(fused);
  EACH_ELEMENT(fused)
  store(fused);
  LLVMValueRef offset = build_op(ir, LLVMAdd, build_load_variable(ir, fused->offset),
                                 build_way(fused, group->nest->grid - 1, build_word(ir, 1)));
  LLVMBuildStore(ir, build_op_constant(ir, LLVMAnd, offset, -fused->fusion->store->size),
                 fused->offset);
  pipe_turn(fused->pipes, group);
  group_barrier(group);
}

static LLVMValueRef is_within_grid(const struct fused *fused) {
  const struct group *group = &fused->group;
  LLVMValueRef within = build_truth(group->ir, true);
  for (int depth = 0; depth < group->nest->grid; depth++) {
    if (depth == fused->march)
      continue;
    LLVMValueRef whole = build_int(group->ir, fused->pipes->extents[depth]);
    LLVMValueRef length = find_cone(fused, depth, group->shape->steps, false).length;
    within =
        build_op(group->ir, LLVMAnd, within, build_compare(group->ir, LLVMIntEQ, length, whole));
  }
  return within;
}

// From when the last step enters the grid until the loads reach its last plane. Those that this
// adds to the group's turns store nothing.
static struct stretch find_quick_turns(const struct fused *fused, LLVMValueRef turns) {
  const struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  int steps = group->shape->steps, unrolled = group->shape->quick_turns;
  struct stretch grid = find_grid(fused, fused->march);
  LLVMValueRef first = build_op_constant(ir, LLVMAdd, grid.first, lag_of(fused, steps));
  first = build_intrinsic(ir, "llvm.smax", VALUES(first, build_int(ir, 0)));
  LLVMValueRef end = build_min(
      ir, group_shift(group, turns, unrolled - 1),
      group_shift(group, build_op(ir, LLVMAdd, grid.first, grid.length), lag_of(fused, -1) - 1));
  LLVMValueRef length = build_op(ir, LLVMSub, end, first);
  length = build_op(ir, LLVMSub, length, build_op_constant(ir, LLVMSRem, length, unrolled));
  LLVMValueRef any =
      build_op(ir, LLVMAnd, build_compare(ir, LLVMIntSGT, length, build_int(ir, 0)),
               build_compare(ir, LLVMIntEQ, steps_wanted(group), build_int(ir, steps)));
  return (struct stretch){LLVMBuildSelect(ir, any, first, build_int(ir, -1), ""), length};
}

static void build_quick_turns(struct fused *fused, struct stretch turns) {
  struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  struct built_loop loop = build_loop(
      ir, turns.first, build_op(ir, LLVMAdd, turns.first, turns.length), group->shape->quick_turns);
  for (int turn = 0; turn < group->shape->quick_turns; turn++)
    build_turn(fused, group_shift(group, loop.counter, turn));
  group_end_sharing(group, loop);
}

static void build_march(struct fused *fused) {
  struct group *group = &fused->group;
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef turns =
      group_shift(group, group->reach[fused->march], lag_of(fused, group->shape->steps));
  LLVMValueRef next = new_variable(ir, build_int(ir, 0), "turn");
  LLVMBasicBlockRef head = build_block(ir, "march"), careful = build_block(ir, "careful");
  LLVMBasicBlockRef done = build_block(ir, "marched");
  struct stretch quick = {0};
  if (group->shape->quick_turns)
    quick = find_quick_turns(fused, turns);
  build_fall_into(ir, head);
  if (quick.first) {
    LLVMBasicBlockRef otherwise = build_if(
        ir, build_compare(ir, LLVMIntEQ, build_load_variable(ir, next), quick.first), "quick");
    LLVMBuildStore(ir, build_op(ir, LLVMAdd, quick.first, quick.length), next);
    LLVMBasicBlockRef at_edge = build_if(ir, is_within_grid(fused), "within");
    fused->pace = QUICK_WITHIN;
    build_quick_turns(fused, quick);
    LLVMBuildBr(ir, otherwise);
    LLVMPositionBuilderAtEnd(ir, at_edge);
    fused->pace = QUICK_AT_EDGE;
    build_quick_turns(fused, quick);
    build_fall_into(ir, otherwise);
  }
  LLVMValueRef turn = build_load_variable(ir, next);
  LLVMBuildCondBr(ir, build_compare(ir, LLVMIntSLT, turn, turns), careful, done);
  LLVMPositionBuilderAtEnd(ir, careful);
  fused->pace = CAREFUL;
  build_turn(fused, turn);
  LLVMBuildStore(ir, group_shift(group, turn, 1), next);
  LLVMBuildBr(ir, head);
  LLVMPositionBuilderAtEnd(ir, done);
  if (group->shape->quick_turns)
    group_freeze_branches(group, head);
}

// What the points do without, such as the addresses of the two buffers, may change between steps.
static void list_steady_words(const struct group *group) {
  struct kernels *kernels = group->kernels;
  bridge_run_passes(group->function, "sroa,adce");
  kernels->steady_words.count = 0;
  for (int32_t word = 0; word < kernels->kernel_words; word++)
    if (word < group->first_words || LLVMGetFirstUse(group_word(group, word)))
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
  group->turn = build_int(ir, 0);
  *fused.pipes = pipe_plan(nest, shape, fused.fusion->window);
  pipes_allocate(fused.pipes, shape->steps, group, "steps");
  place_elements(&fused);
  EACH_ELEMENT(&fused)
  start_element(&fused);
  start_march(&fused);
  build_march(&fused);
  LLVMBuildRetVoid(ir);
  list_steady_words(group);
  return group->refusal;
}
