#include "passes/kernel/gpu/marcher.h"

// The holes differ only where a launch leaves out what the next one overwrites.
LLVMValueRef marcher_field_argument(struct marcher *marcher, enum stencil_argument_kind kind,
                                    int field, int axis) {
  bool shares_hole = kind == STENCIL_HOLE_SPAN && !marcher->schedule->is_any_overwritten;
  uint64_t guess = kind == STENCIL_FIELD_STRIDE
                       ? (uint64_t)marcher_field(marcher, field)->strides[axis]
                   : shares_hole ? 0
                                 : (uint64_t)field;
  return arguments_get(&marcher->arguments, kind, field, axis, guess);
}

// Launches of one nest are taken to agree on what they did for made-up inputs.
LLVMValueRef marcher_stage_argument(struct marcher *marcher, enum stencil_argument_kind kind,
                                    int stage, int index, LLVMValueRef value) {
  const struct sequence_stage *own = marcher_stage(marcher, stage);
  uint64_t guess =
      value ? (uint64_t)made_up_value(own->sample, value) : hash_mix(1, (uint64_t)stage);
  if (kind == STENCIL_STAGE_SPAN)
    guess = hash_mix(guess, (uint64_t)own->shift[index]);
  return arguments_get(&marcher->arguments, kind, stage, index,
                       hash_mix(guess, (uint64_t)own->nest->plan->number));
}

LLVMValueRef marcher_distance(const struct marcher *marcher, int axis, int row, int lag) {
  int beyond = axis == marcher->schedule->march ? -lag : axis == 1 ? row : 0;
  return group_shift(&marcher->group, marcher->local[axis], beyond);
}

// The grid's words are by depth, with the outermost axis first.
void marcher_place(struct marcher *marcher) {
  const struct schedule *schedule = marcher->schedule;
  const struct group *group = &marcher->group;
  LLVMBuilderRef ir = group->ir;
  const int64_t *tile = group->shape->tile;
  int march = schedule->march, run = group->shape->run;
  for (int axis = 0; axis <= march; axis++) {
    LLVMValueRef size =
        axis == march ? arguments_grid_word(&marcher->arguments, 2 * (march + 1) + STENCIL_PLANES)
                      : build_word(ir, tile[plan_axis(group->nest, axis)]);
    LLVMValueRef corner =
        build_op(ir, LLVMAdd, arguments_grid_word(&marcher->arguments, 2 * (march - axis)),
                 build_op(ir, LLVMMul, group_id(group, axis), size));
    LLVMValueRef left = build_op(
        ir, LLVMSub, arguments_grid_word(&marcher->arguments, 2 * (march - axis) + 1), corner);
    marcher->corner[axis] = build_from_word(ir, corner, build_int_type(ir));
    marcher->reach[axis] = build_from_word(ir, build_min(ir, left, size), build_int_type(ir));
  }
  int64_t width =
      tile[plan_axis(group->nest, 0)] + schedule->halo.below[0] + schedule->halo.above[0];
  LLVMValueRef x = build_op_constant(ir, LLVMURem, group->thread, width);
  LLVMValueRef y =
      build_op_constant(ir, LLVMMul, build_op_constant(ir, LLVMUDiv, group->thread, width), run);
  marcher->local[0] = group_shift(group, x, -schedule->halo.below[0]);
  marcher->local[1] = group_shift(group, y, -schedule->halo.below[1]);
  marcher->columns = (struct columns){
      group, schedule, width, (int64_t)group->shape->threads * run,
      .number = build_op(ir, LLVMAdd, x, build_op_constant(ir, LLVMMul, y, width))};
  columns_allocate(&marcher->columns);
}
