#include "passes/kernel/gpu/pipes.h"

#include "passes/kernel/gpu/rings.h"

void pipes_allocate(struct pipe *pipes, int count, const struct group *group, const char *name) {
  LLVMTypeRef type = pipes->window->first->type;
  int variables = group->shape->run * pipes->length;
  if (pipes->slots)
    pipes->ring = group_add_local(group, type, pipes->elements * pipes->slots * count, name);
  pipes->starts =
      ring_start(group, pipes->slots, pipes->elements * count * pipes->window->first->size);
  for (int place = 0; place < count; place++) {
    pipes[place] = *pipes;
    pipes[place].place = place;
    pipes[place].columns = NEW_ARRAY(group->nest->arena, LLVMValueRef, variables);
    for (int i = 0; i < variables; i++)
      pipes[place].columns[i] = build_variable(group->ir, type, name);
  }
}

static LLVMValueRef column_of(const struct pipe *pipe, const struct group *group, int in_run,
                              int age) {
  return build_load_variable(group->ir, pipe->columns[in_run * pipe->length + age]);
}

LLVMValueRef pipe_column(const struct pipe *pipe, const struct group *group, int age) {
  return column_of(pipe, group, group->in_run, age);
}

void pipe_push(const struct pipe *pipe, const struct group *group, LLVMValueRef value) {
  for (int age = pipe->length - 1; age >= 0; age--)
    LLVMBuildStore(group->ir, age ? pipe_column(pipe, group, age - 1) : value,
                   pipe->columns[group->in_run * pipe->length + age]);
}

LLVMValueRef pipe_ring_at(const struct pipe *pipe, const struct group *group, int turns_ago,
                          LLVMValueRef number) {
  return ring_element(group, pipe->ring, pipe->starts[turns_ago], number,
                      pipe->place * pipe->elements);
}

void pipe_turn(const struct pipe *pipe, const struct group *group) {
  ring_turn(group, pipe->starts, pipe->slots);
}

static LLVMValueRef clamp(const struct group *group, LLVMValueRef index, int64_t low,
                          int64_t high) {
  LLVMBuilderRef ir = group->ir;
  return build_intrinsic(ir, "llvm.smax",
                         VALUES(build_min(ir, index, build_int(ir, high)), build_int(ir, low)));
}

// How many rows from the current point these offsets are, along its run.
static int rows_away(const struct pipe *pipe, const struct group *group, const int *offsets) {
  int along = plan_axis(group->nest, 1);
  return along == pipe->march ? 0 : offsets[along] - pipe->centre[along];
}

static bool is_in_run(const struct pipe *pipe, const struct group *group, const int *offsets) {
  int row = group->in_run + rows_away(pipe, group, offsets);
  return row >= 0 && row < group->shape->run;
}

// The outermost threads of a quick turn have no neighbours, and read others instead.
static LLVMValueRef find_neighbour(const struct pipe *pipe, const struct group *group, int depth,
                                   const int *offsets) {
  const struct fusion *fusion = group->nest->plan->fusion;
  int offset = pipe->margin[depth] + offsets[depth] - pipe->centre[depth];
  int64_t last = pipe->extents[depth] - 1;
  LLVMValueRef own = group->local[depth];
  if (!group->shape->quick_turns || depth == pipe->march || offsets == pipe->centre)
    return group_shift(group, own, offset);
  if (depth == plan_axis(group->nest, 0))
    return group_shift(group, clamp(group, own, fusion->below[depth], last - fusion->above[depth]),
                       offset);
  own = group_shift(group, own, offset);
  return is_in_run(pipe, group, offsets) ? own : clamp(group, own, 0, last);
}

// Of the element at these offsets from the current point.
static LLVMValueRef build_number(const struct pipe *pipe, const struct group *group,
                                 const int *offsets) {
  LLVMValueRef coordinates[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < group->nest->grid; depth++)
    coordinates[depth] = find_neighbour(pipe, group, depth, offsets);
  return group_number(group, coordinates, pipe->extents);
}

void pipe_publish(const struct pipe *pipe, const struct group *group) {
  if (pipe->slots)
    LLVMBuildStore(group->ir, pipe_column(pipe, group, pipe->lead - pipe->side_high - pipe->delay),
                   pipe_ring_at(pipe, group, 0, build_number(pipe, group, pipe->centre)));
}

LLVMValueRef pipe_read(const struct pipe *pipe, const struct group *group,
                       const struct access *access) {
  const int *offsets = plan_for(group->nest, access)->offsets;
  int plane = offsets[pipe->march] - pipe->centre[pipe->march], x = plan_axis(group->nest, 0);
  if (offsets[x] == pipe->centre[x] && is_in_run(pipe, group, offsets))
    return column_of(pipe, group, group->in_run + rows_away(pipe, group, offsets),
                     pipe->lead - plane);
  LLVMValueRef element = pipe_ring_at(pipe, group, pipe->delay + pipe->side_high - plane,
                                      build_number(pipe, group, offsets));
  return LLVMBuildLoad2(group->ir, access->type, element, "");
}
