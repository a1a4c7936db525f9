#include "passes/kernel/gpu/group.h"

#include "passes/describe/accesses.h"
#include "passes/plan/shape_sizes.h"
#include "passes/support/bridge.h"

static LLVMValueRef take_invariant(struct point_builder *point, LLVMValueRef value) {
  struct group *group = (struct group *)point;
  LLVMTypeRef type = LLVMTypeOf(value);
  int index = words_for_value(&group->kernels->words, value);
  int count = build_words_for(group->ir, type);
  bool is_aggregate = kind_of(value) == LLVMStructTypeKind || kind_of(value) == LLVMArrayTypeKind;
  if (count == 1 && !is_aggregate && index < group->kernels->kernel_words)
    return build_from_word(group->ir, group_word(group, index), type);
  if (kind_of(value) != LLVMVectorTypeKind || index >= group->kernels->kernel_words ||
      LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(group->nest->module), type) != 64u * count) {
    group->refusal = "it uses long double, or another value of more than 64 bits";
    return LLVMConstNull(type);
  }
  LLVMValueRef words = LLVMConstNull(LLVMVectorType(build_word_type(group->ir), count));
  for (int i = 0; i < count; i++)
    words = LLVMBuildInsertElement(group->ir, words, group_word(group, index + i),
                                   build_word(group->ir, i), "");
  return LLVMBuildBitCast(group->ir, words, type, "");
}

static LLVMValueRef build_id(const struct group *group, const char *name, int axis) {
  LLVMValueRef number = build_int(group->ir, axis);
  return build_call(group->ir, name, LLVMTypeOf(number), 1, &number);
}

LLVMValueRef group_id(const struct group *group, int axis) {
  return build_to_word(group->ir, build_id(group, NEUTRAL_GROUP_ID, axis));
}

static int first_private_word(const struct group *group) {
  return group->kernels->kernel_words + 2 * group->nest->arrays.count;
}

static int first_loop_word(const struct group *group) {
  return first_private_word(group) + group->nest->private_count;
}

static int first_launch_word(const struct group *group) {
  return first_loop_word(group) + 2 * group->nest->grid;
}

static void find_box(struct group *group) {
  const struct nest *nest = group->nest;
  LLVMBuilderRef ir = group->ir;
  for (int axis = 0; axis < nest->grid; axis++) {
    int depth = plan_axis(nest, axis);
    LLVMValueRef size = depth == shape_march(nest, group->shape)
                            ? group_launch_word(group, STENCIL_PLANES)
                            : build_word(ir, group->shape->tile[depth]);
    LLVMValueRef corner = group_loop(group, depth, false);
    if (axis < 3)
      corner = build_op(ir, LLVMAdd, corner, build_op(ir, LLVMMul, group_id(group, axis), size));
    LLVMValueRef left = build_op(ir, LLVMSub, group_loop(group, depth, true), corner);
    group->corner[depth] = corner;
    group->reach[depth] = build_from_word(ir, build_min(ir, left, size), build_int_type(ir));
  }
}

void group_set_attributes(const struct group *group) {
  ir_set_string_attribute(group->function, NEUTRAL_GROUP_SIZE,
                          arena_print(group->nest->arena, "%d,1,1", group->shape->threads));
  if (group->nest->clauses->approx)
    ir_set_string_attribute(group->function, NEUTRAL_APPROX, "");
}

LLVMValueRef group_thread(const struct group *group) {
  return build_id(group, NEUTRAL_LOCAL_ID, 0);
}

bool group_start(struct group *group, struct nest *nest, struct kernels *kernels,
                 const struct gpu_shape *shape, LLVMModuleRef module) {
  LLVMBuilderRef ir = nest->builder;
  enum gpu_variant which = shape->form == SHAPE_FUSED ? GPU_FUSED : GPU_SWEEP;
  *group = (struct group){.point = {.invariant = take_invariant, .access = group_access},
                          .nest = nest,
                          .kernels = kernels,
                          .shape = shape,
                          .ir = ir};
  int buffers = nest->arrays.count + 1, words = first_launch_word(group) + STENCIL_LAUNCH_WORDS;
  group->first_words = (int)stencil_count_first_words(nest->arrays.count, words);
  int count = buffers + words - group->first_words;
  if (group->first_words > first_loop_word(group) || words > STENCIL_MAX_GPU_WORDS) {
    group->refusal = "it has too many arrays and values for a GPU kernel";
    return false;
  }
  LLVMTypeRef types[STENCIL_MAX_ARGUMENTS];
  for (int i = 0; i < count; i++)
    types[i] = i < buffers ? LLVMPointerTypeInContext(build_context(ir), NEUTRAL_GLOBAL_SPACE)
                           : build_word_type(ir);
  group->function = build_new_function(ir, module, kernels->entries[which], NULL, count, types);
  group_set_attributes(group);
  point_start(&group->point, nest, nest->grid);
  group->thread = group_thread(group);
  find_box(group);
  return true;
}

LLVMValueRef group_word(const struct group *group, int index) {
  LLVMBuilderRef ir = group->ir;
  int workspace = group->nest->arrays.count;
  if (index >= group->first_words)
    return LLVMGetParam(group->function, workspace + 1 + index - group->first_words);
  LLVMValueRef words =
      group_buffer_at(group, workspace, group_launch_word(group, STENCIL_FIRST_WORDS));
  LLVMValueRef word = build_load_word(ir, words, index);
  LLVMSetAlignment(word, sizeof(int64_t));
  ir_set_node(word, "invariant.load", NULL, 0);
  return word;
}

LLVMValueRef group_private_word(const struct group *group, const struct array *array) {
  return group_word(group, first_private_word(group) + array->private_index);
}

LLVMValueRef group_loop(const struct group *group, int depth, bool count) {
  return group_word(group, first_loop_word(group) + 2 * depth + count);
}

LLVMValueRef group_launch_word(const struct group *group, int index) {
  return group_word(group, first_launch_word(group) + index);
}

// The host address of the array's buffer, or its size.
static LLVMValueRef array_word(const struct group *group, const struct array *array, bool size) {
  return group_word(group, group->kernels->kernel_words + 2 * array->index + size);
}

LLVMValueRef group_peel_constant(LLVMValueRef index, int64_t scale, int64_t *constant) {
  for (; opcode_of(index) == LLVMAdd && is_small_constant(operand(index, 1));
       index = operand(index, 0))
    *constant += scale * constant_of(operand(index, 1));
  return index;
}

LLVMValueRef group_shift(const struct group *group, LLVMValueRef index, int64_t offset) {
  index = group_peel_constant(index, 1, &offset);
  return LLVMBuildNSWAdd(group->ir, index, build_int(group->ir, offset), "");
}

LLVMValueRef group_counter(const struct group *group, int depth, LLVMValueRef index,
                           int64_t offset) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef distance =
      LLVMBuildSExt(ir, group_peel_constant(index, 1, &offset), build_word_type(ir), "");
  return build_op_constant(ir, LLVMAdd, build_op(ir, LLVMAdd, group->corner[depth], distance),
                           offset);
}

LLVMValueRef group_extent(const struct group *group, const struct window *window, int depth) {
  return build_op_constant(group->ir, LLVMAdd, group->reach[depth],
                           window->high[depth] - window->low[depth]);
}

LLVMValueRef group_offset(const struct group *group, const struct array *array,
                          LLVMValueRef address) {
  return build_op(group->ir, LLVMSub, address, array_word(group, array, false));
}

LLVMValueRef group_buffer_size(const struct group *group, const struct array *array) {
  return array_word(group, array, true);
}

LLVMValueRef group_pointer_at(const struct group *group, LLVMValueRef pointer, LLVMValueRef bytes) {
  return LLVMBuildGEP2(group->ir, LLVMInt8TypeInContext(build_context(group->ir)), pointer, &bytes,
                       1, "");
}

LLVMValueRef group_buffer_at(const struct group *group, int buffer, LLVMValueRef offset) {
  return group_pointer_at(group, LLVMGetParam(group->function, buffer), offset);
}

LLVMValueRef group_access(struct point_builder *point, const struct access *access,
                          LLVMTypeRef type, LLVMValueRef stored) {
  struct group *group = (struct group *)point;
  LLVMValueRef copy = shape_holds(group->nest, group->shape, plan_for(group->nest, access)->window)
                          ? group->read_window(group, access)
                          : NULL;
  if (copy)
    return copy;
  LLVMValueRef offset = group_offset(group, access->array, point_address(point, access));
  return group_access_at(group, group_buffer_at(group, access->array->index, offset),
                         LLVMGetAlignment(access->instruction), type, stored);
}

LLVMValueRef group_access_at(const struct group *group, LLVMValueRef pointer, unsigned alignment,
                             LLVMTypeRef type, LLVMValueRef stored) {
  LLVMValueRef copy = stored ? LLVMBuildStore(group->ir, stored, pointer)
                             : LLVMBuildLoad2(group->ir, type, pointer, "");
  LLVMSetAlignment(copy, alignment);
  return copy;
}

struct place {
  struct group *group;
  const LLVMValueRef *counters;
  LLVMValueRef wanted;
};

static LLVMValueRef value_at(void *context, LLVMValueRef value) {
  const struct place *place = context;
  struct group *group = place->group;
  if (nest_is_invariant(group->nest, value))
    return copier_value(&group->point.copier, value);
  if (form_is_counter(value))
    return place->counters[nest_loop_of(group->nest, block_of(value))->depth];
  const struct access *row = accesses_row_of(group->nest, value);
  LLVMValueRef entry = group_address(group, row, place->counters, place->wanted);
  entry = group_load(group, row->array, build_word_type(group->ir), entry, place->wanted);
  return LLVMBuildFreeze(group->ir, entry, "");
}

LLVMValueRef group_address(struct group *group, const struct access *access,
                           const LLVMValueRef *counters, LLVMValueRef wanted) {
  return form_build(group->ir, access->address, value_at, &(struct place){group, counters, wanted});
}

LLVMValueRef group_holds(const struct group *group, const struct array *array,
                         LLVMValueRef offset) {
  return build_compare(group->ir, LLVMIntULT, offset, array_word(group, array, true));
}

// A buffer starts and ends on a chunk, so an aligned load that starts within it ends there.
LLVMValueRef group_load(const struct group *group, const struct array *array, LLVMTypeRef type,
                        LLVMValueRef address, LLVMValueRef wanted) {
  LLVMValueRef offset = build_op_constant(group->ir, LLVMAnd, group_offset(group, array, address),
                                          -ir_size_of(group->nest->module, type));
  return group_load_if(group, type, group_buffer_at(group, array->index, offset),
                       build_op(group->ir, LLVMAnd, wanted, group_holds(group, array, offset)));
}

LLVMValueRef group_load_if(const struct group *group, LLVMTypeRef type, LLVMValueRef pointer,
                           LLVMValueRef wanted) {
  LLVMBuilderRef ir = group->ir;
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir), after = build_if(ir, wanted, "load");
  LLVMValueRef value = LLVMBuildLoad2(ir, type, pointer, "");
  LLVMSetAlignment(value, (unsigned)ir_size_of(group->nest->module, type));
  build_fall_into(ir, after);
  LLVMValueRef phi = LLVMBuildPhi(ir, type, "");
  ir_add_incoming(phi, value, block_of(value));
  ir_add_incoming(phi, LLVMGetUndef(type), before);
  return phi;
}

LLVMValueRef group_add_local(const struct group *group, LLVMTypeRef type, int64_t count,
                             const char *name) {
  LLVMTypeRef array = LLVMArrayType2(type, count);
  LLVMValueRef memory = LLVMAddGlobalInAddressSpace(
      LLVMGetGlobalParent(group->function), array,
      arena_print(group->nest->arena, "%s.%s", ir_name(group->function), name),
      NEUTRAL_LOCAL_SPACE);
  LLVMSetLinkage(memory, LLVMInternalLinkage);
  LLVMSetInitializer(memory, LLVMGetUndef(array));
  // Left unstated, it is 16 for the optimiser, which merges loads, and the type's in the PTX.
  LLVMSetAlignment(memory, (unsigned)ir_size_of(group->nest->module, type));
  return memory;
}

LLVMValueRef group_local_at(const struct group *group, LLVMValueRef memory, LLVMValueRef index) {
  return LLVMBuildInBoundsGEP2(group->ir, LLVMGlobalGetValueType(memory), memory,
                               (LLVMValueRef[]){build_int(group->ir, 0), index}, 2, "");
}

void group_barrier(const struct group *group) {
  LLVMValueRef call = build_call(group->ir, NEUTRAL_BARRIER, NULL, 0, NULL);
  ir_add_attribute(ir_callee(call), "convergent", 0);
}

void group_freeze_branches(const struct group *group, LLVMBasicBlockRef first) {
  LLVMBuilderRef ir = group->ir;
  LLVMBasicBlockRef here = LLVMGetInsertBlock(ir);
  for (LLVMBasicBlockRef block = first; block; block = LLVMGetNextBasicBlock(block)) {
    LLVMValueRef branch = terminator_of(block);
    if (!branch || LLVMGetNumSuccessors(branch) < 2)
      continue;
    LLVMPositionBuilderBefore(ir, branch);
    LLVMSetOperand(branch, 0, LLVMBuildFreeze(ir, operand(branch, 0), ""));
  }
  LLVMPositionBuilderAtEnd(ir, here);
}

void group_coordinates(const struct group *group, LLVMValueRef number, const int64_t *extents,
                       LLVMValueRef *coordinates) {
  for (int axis = 0; axis < group->nest->grid; axis++) {
    int depth = plan_axis(group->nest, axis);
    coordinates[depth] = build_op_constant(group->ir, LLVMURem, number, extents[depth]);
    number = build_op_constant(group->ir, LLVMUDiv, number, extents[depth]);
  }
}

LLVMValueRef group_number(const struct group *group, const LLVMValueRef *coordinates,
                          const int64_t *extents) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef number = build_int(ir, 0);
  int64_t scale = 1, shift = 0;
  for (int axis = 0; axis < group->nest->grid; axis++) {
    int depth = plan_axis(group->nest, axis);
    if (extents[depth] == 1)
      continue;
    LLVMValueRef index = group_peel_constant(coordinates[depth], scale, &shift);
    number = LLVMBuildNSWAdd(ir, number, LLVMBuildNSWMul(ir, index, build_int(ir, scale), ""), "");
    scale *= extents[depth];
  }
  return LLVMBuildNSWAdd(ir, number, build_int(ir, shift), "");
}

LLVMValueRef group_locate(const struct group *group, const LLVMValueRef *local, LLVMValueRef wanted,
                          LLVMValueRef *counters) {
  LLVMBuilderRef ir = group->ir;
  for (int depth = 0; depth < group->nest->grid; depth++) {
    counters[depth] = group_counter(group, depth, local[depth], 0);
    wanted = build_op(ir, LLVMAnd, wanted,
                      build_compare(ir, LLVMIntULT, local[depth], group->reach[depth]));
  }
  return wanted;
}

struct sharing group_share_out(const struct group *group, int64_t count) {
  LLVMBuilderRef ir = group->ir;
  struct sharing share = {.number = group->thread, .in_range = build_truth(ir, true)};
  if (count > group->shape->threads) {
    share.loop = build_loop(ir, build_int(ir, 0), build_int(ir, count), group->shape->threads);
    share.number = LLVMBuildNSWAdd(ir, share.loop.counter, group->thread, "");
  }
  if (count % group->shape->threads)
    share.in_range = build_compare(ir, LLVMIntULT, share.number, build_int(ir, count));
  return share;
}

void group_end_sharing(const struct group *group, struct built_loop loop) {
  if (!loop.counter)
    return;
  LLVMMetadataRef rolled =
      ir_loop_property(build_context(group->ir), "llvm.loop.unroll.disable", NULL);
  bridge_set_loop_properties(build_loop_end(group->ir, loop), &rolled, 1);
}
