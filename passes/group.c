#include "passes/group.h"

LLVMValueRef group_word(const struct group *group, int index) {
  return LLVMGetParam(group->function, group->buffers + index);
}

LLVMValueRef group_loop(const struct group *group, int depth, bool count) {
  return group_word(group, group->kernels->kernel_words + 2 * depth + count);
}

// The host address of the array's buffer, or its size.
static LLVMValueRef array_word(const struct group *group, const struct array *array, bool size) {
  return group_word(group,
                    group->kernels->kernel_words + 2 * group->nest->grid + 2 * array->index + size);
}

LLVMValueRef group_offset(const struct group *group, const struct array *array,
                          LLVMValueRef address) {
  return build_op(group->ir, LLVMSub, address, array_word(group, array, false));
}

LLVMValueRef group_buffer_size(const struct group *group, const struct array *array) {
  return array_word(group, array, true);
}

LLVMValueRef group_buffer_at(const struct group *group, int buffer, LLVMValueRef offset) {
  return LLVMBuildGEP2(group->ir, LLVMInt8TypeInContext(build_context(group->ir)),
                       LLVMGetParam(group->function, buffer), &offset, 1, "");
}

LLVMValueRef group_add_local(const struct group *group, LLVMTypeRef type, int64_t count,
                             const char *name) {
  LLVMTypeRef array = LLVMArrayType2(type, count);
  LLVMValueRef memory = LLVMAddGlobalInAddressSpace(
      group->kernels->gpu, array,
      arena_print(group->nest->arena, "%s.%s", group->kernels->entry, name), NEUTRAL_LOCAL_SPACE);
  LLVMSetLinkage(memory, LLVMInternalLinkage);
  LLVMSetInitializer(memory, LLVMGetUndef(array));
  return memory;
}

LLVMValueRef group_local_at(const struct group *group, LLVMValueRef memory, LLVMValueRef index) {
  return LLVMBuildInBoundsGEP2(group->ir, LLVMGlobalGetValueType(memory), memory,
                               (LLVMValueRef[]){build_word(group->ir, 0), index}, 2, "");
}

void group_barrier(const struct group *group) {
  LLVMValueRef call = build_call(group->ir, NEUTRAL_BARRIER, NULL, 0, NULL);
  ir_add_attribute(ir_callee(call), "convergent", 0);
}

// It is done in 32 bits, where division by a constant is cheap on every GPU.
void group_coordinates(const struct group *group, LLVMValueRef number, const int64_t *extents,
                       LLVMValueRef *coordinates) {
  LLVMBuilderRef ir = group->ir;
  number = LLVMBuildTrunc(ir, number, LLVMInt32TypeInContext(build_context(ir)), "");
  for (int place = group->nest->grid - 1; place >= 0; place--) {
    int depth = group->nest->order[place];
    coordinates[depth] = LLVMBuildZExt(ir, build_op_constant(ir, LLVMURem, number, extents[depth]),
                                       build_word_type(ir), "");
    number = build_op_constant(ir, LLVMUDiv, number, extents[depth]);
  }
}

struct built_loop group_share_out(const struct group *group, int64_t count, LLVMValueRef *number,
                                  LLVMValueRef *in_range) {
  LLVMBuilderRef ir = group->ir;
  struct built_loop loop = {0};
  *number = group->thread;
  if (count > group->nest->group_size) {
    loop = build_loop(ir, build_word(ir, 0), build_word(ir, count), group->nest->group_size);
    *number = build_op(ir, LLVMAdd, loop.counter, group->thread);
  }
  *in_range = build_compare(ir, LLVMIntSLT, *number, build_word(ir, count));
  return loop;
}

void group_end_sharing(const struct group *group, struct built_loop loop) {
  if (loop.counter)
    build_loop_end(group->ir, loop);
}
