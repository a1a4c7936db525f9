#include "passes/kernel/gpu/pipes.h"

void pipes_allocate(struct pipe *pipes, int count, const struct group *group, const char *name) {
  LLVMTypeRef type = pipes->window->first->type;
  int variables = group->shape->run * pipes->length;
  pipes->series = count;
  if (pipes->slots)
    pipes->ring = group_add_local(group, type, pipes->elements * pipes->slots * count, name);
  for (int place = 0; place < count; place++) {
    pipes[place] = *pipes;
    pipes[place].place = place;
    pipes[place].columns = NEW_ARRAY(group->nest->arena, LLVMValueRef, variables);
    for (int i = 0; i < variables; i++)
      pipes[place].columns[i] = build_variable(group->ir, type, name);
  }
}

static LLVMValueRef variable_of(const struct pipe *pipe, const struct group *group, int age) {
  return pipe->columns[group->in_run * pipe->length + age];
}

LLVMValueRef pipe_column(const struct pipe *pipe, const struct group *group, int age) {
  return LLVMBuildLoad2(group->ir, pipe->window->first->type, variable_of(pipe, group, age), "");
}

void pipe_push(const struct pipe *pipe, const struct group *group, LLVMValueRef value) {
  for (int age = pipe->length - 1; age >= 0; age--)
    LLVMBuildStore(group->ir, age ? pipe_column(pipe, group, age - 1) : value,
                   variable_of(pipe, group, age));
}

LLVMValueRef pipe_ring_at(const struct pipe *pipe, const struct group *group, int turns_ago,
                          LLVMValueRef number) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef turn = build_op_constant(ir, LLVMAdd, group->turn, pipe->slots - turns_ago);
  LLVMValueRef slot = build_op_constant(ir, LLVMURem, turn, pipe->slots);
  LLVMValueRef start = build_op_constant(ir, LLVMMul, slot, pipe->elements * pipe->series);
  LLVMValueRef index = LLVMBuildNSWAdd(ir, start, number, "");
  index = LLVMBuildNSWAdd(ir, index, build_int(ir, pipe->place * pipe->elements), "");
  return group_local_at(group, pipe->ring, index);
}

// Of the element at these offsets from the current point.
static LLVMValueRef build_number(const struct pipe *pipe, const struct group *group,
                                 const int *offsets) {
  LLVMValueRef coordinates[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < group->nest->grid; depth++)
    coordinates[depth] = group_shift(group, group->local[depth],
                                     pipe->margin[depth] + offsets[depth] - pipe->centre[depth]);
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
  int plane = offsets[pipe->march] - pipe->centre[pipe->march];
  if (!pipe_count_sides(group->nest, access, pipe->centre, pipe->march))
    return pipe_column(pipe, group, pipe->lead - plane);
  LLVMValueRef element = pipe_ring_at(pipe, group, pipe->delay + pipe->side_high - plane,
                                      build_number(pipe, group, offsets));
  return LLVMBuildLoad2(group->ir, access->type, element, "");
}
