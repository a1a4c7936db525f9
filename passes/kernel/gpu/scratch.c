// The copies are interleaved, so that a wave's accesses lie side by side. The last point uses the
// real array instead, and so leaves it as the original loop does.
#include "passes/kernel/gpu/scratch.h"

LLVMValueRef scratch_pointer(struct group *group, const struct access *access) {
  LLVMBuilderRef ir = group->ir;
  const struct array *array = access->array;
  LLVMValueRef number = build_word(ir, 0), points = build_word(ir, 1);
  for (int axis = 0; axis < group->nest->grid; axis++) {
    int depth = plan_axis(group->nest, axis);
    LLVMValueRef counter = group_counter(group, depth, group->local[depth], 0);
    number = build_op(ir, LLVMAdd, number, build_op(ir, LLVMMul, counter, points));
    points = build_op(ir, LLVMMul, points, group_loop(group, depth, true));
  }
  LLVMValueRef is_last =
      build_compare(ir, LLVMIntEQ, build_op_constant(ir, LLVMAdd, number, 1), points);
  LLVMValueRef own = build_op(ir, LLVMAdd, group_private_word(group, array),
                              build_op_constant(ir, LLVMMul, number, access->size));
  LLVMValueRef zero = build_word(ir, 0);
  LLVMValueRef buffer =
      LLVMBuildSelect(ir, is_last, group_buffer_at(group, array->index, zero),
                      group_buffer_at(group, group->nest->arrays.count, zero), "");
  LLVMValueRef start = LLVMBuildSelect(ir, is_last, group_offset(group, array, zero), own, "");
  LLVMValueRef scale = LLVMBuildSelect(ir, is_last, build_word(ir, 1), points, "");
  LLVMValueRef offset = build_op(
      ir, LLVMAdd, start, build_op(ir, LLVMMul, point_address(&group->point, access), scale));
  return group_pointer_at(group, buffer, offset);
}
