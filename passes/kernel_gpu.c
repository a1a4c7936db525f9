// The neutral GPU kernel, in the terms of targets/gpu.h and with the arguments of rt/abi.h. A group
// loads its tiles with their halos, waits, and then shares out the points of its box. Addresses
// stay the host's until the last moment, when the start of the array's buffer is taken off; so row
// tables work as they are.
#include "passes/bins.h"
#include "passes/staging.h"
#include "passes/tiles.h"

enum { MAX_ARGUMENTS = 120, MOST_LOCAL_BYTES = 48 << 10 };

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

static LLVMValueRef build_id(LLVMBuilderRef ir, const char *name, int axis) {
  LLVMTypeRef type = LLVMInt32TypeInContext(build_context(ir));
  return LLVMBuildZExt(ir, build_call(ir, name, type, VALUES(LLVMConstInt(type, axis, false))),
                       build_word_type(ir), "");
}

static LLVMValueRef build_access(struct point_builder *point, const struct access *access,
                                 LLVMTypeRef type, LLVMValueRef stored) {
  struct group *group = (struct group *)point;
  const struct array *array = access->array;
  if (access->tile && !(access->tile->bordered && group->is_direct))
    return staging_read(group, access);
  // The update of a histogram starts from the identity, and what comes of it is added atomically.
  if (array->private_index != STENCIL_NONE) {
    if (stored)
      bins_update(group, array, point_address(point, access), stored);
    return bins_identity(array, type);
  }
  LLVMValueRef pointer = group_buffer_at(group, array->index,
                                         group_offset(group, array, point_address(point, access)));
  LLVMValueRef copy = stored ? LLVMBuildStore(group->ir, stored, pointer)
                             : LLVMBuildLoad2(group->ir, type, pointer, "");
  LLVMSetAlignment(copy, LLVMGetAlignment(access->instruction));
  return copy;
}

// Moves a state to or from one word at a time, in memory that `at` gives for each.
typedef LLVMValueRef word_finder(const struct group *, LLVMValueRef place, int word);

static LLVMValueRef shared_word(const struct group *group, LLVMValueRef thread, int word) {
  return group_local_at(
      group, group->states,
      build_op_constant(group->ir, LLVMAdd, thread, word * group->nest->group_size));
}

static LLVMValueRef segment_word(const struct group *group, LLVMValueRef segment, int word) {
  LLVMValueRef index = build_op_constant(group->ir, LLVMMul, segment, group->nest->state_words);
  index = build_op_constant(group->ir, LLVMAdd, index, word);
  return group_buffer_at(group, group->nest->arrays.count,
                         build_op_constant(group->ir, LLVMMul, index, sizeof(int64_t)));
}

static void put_state(const struct group *group, const struct partial *state, word_finder *at,
                      LLVMValueRef place) {
  EACH (result, group->nest->results)
    for (int flags = 0; flags <= (state[result_at].flags != NULL); flags++) {
      LLVMValueRef word =
          build_to_word(group->ir, flags ? state[result_at].flags : state[result_at].value);
      LLVMBuildStore(group->ir, word, at(group, place, flags ? result->flags_word : result->word));
    }
}

static struct partial *get_shared_state(const struct group *group, LLVMValueRef thread) {
  struct partial *state = state_identity(group->nest);
  EACH (result, group->nest->results)
    for (int flags = 0; flags <= (state[result_at].flags != NULL); flags++) {
      LLVMValueRef *member = flags ? &state[result_at].flags : &state[result_at].value;
      LLVMValueRef word =
          LLVMBuildLoad2(group->ir, build_word_type(group->ir),
                         shared_word(group, thread, flags ? result->flags_word : result->word), "");
      *member = build_from_word(group->ir, word, LLVMTypeOf(*member));
    }
  return state;
}

// The number of the segment that a point is in.
static LLVMValueRef build_segment(const struct group *group, const LLVMValueRef *counters) {
  const struct nest *nest = group->nest;
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef segment = build_word(ir, 0);
  for (int place = 0; place < nest->grid; place++) {
    int depth = nest->order[place];
    int length = place == nest->grid - 1 && tiles_has_segments(nest) ? STENCIL_SEGMENT : 1;
    LLVMValueRef count = build_op_constant(ir, LLVMAdd, group_loop(group, depth, true), length - 1);
    segment = build_op(
        ir, LLVMAdd, build_op(ir, LLVMMul, segment, build_op_constant(ir, LLVMUDiv, count, length)),
        build_op_constant(ir, LLVMUDiv, counters[depth], length));
  }
  return segment;
}

static LLVMValueRef is_multiple(const struct group *group, int factor) {
  return build_compare(group->ir, LLVMIntEQ,
                       build_op_constant(group->ir, LLVMAnd, group->thread, factor - 1),
                       build_word(group->ir, 0));
}

// Neighbours combine, then neighbouring pairs, and so on: the tree of the CPU kernel.
static void fold_segments(const struct group *group, const LLVMValueRef *counters,
                          LLVMValueRef in_grid) {
  LLVMBuilderRef ir = group->ir;
  for (int distance = 1; distance < STENCIL_SEGMENT; distance *= 2) {
    group_barrier(group);
    LLVMBasicBlockRef after = build_if(ir, is_multiple(group, 2 * distance), "combine");
    const struct partial *earlier = get_shared_state(group, group->thread);
    const struct partial *later =
        get_shared_state(group, build_op_constant(ir, LLVMAdd, group->thread, distance));
    put_state(group, state_combine(group->nest, earlier, later), shared_word, group->thread);
    build_fall_into(ir, after);
  }
  LLVMBasicBlockRef after =
      build_if(ir, build_op(ir, LLVMAnd, in_grid, is_multiple(group, STENCIL_SEGMENT)), "publish");
  put_state(group, get_shared_state(group, group->thread), segment_word,
            build_segment(group, counters));
  build_fall_into(ir, after);
}

static void build_point(struct group *group, const LLVMValueRef *counters, bool is_direct) {
  group->is_direct = is_direct;
  const struct partial *state = point_build(&group->point, counters);
  if (tiles_has_segments(group->nest))
    put_state(group, state, shared_word, group->thread);
  else if (group->nest->state_words)
    put_state(group, state, segment_word, build_segment(group, counters));
}

static void build_points(struct group *group, LLVMValueRef misfit) {
  struct nest *nest = group->nest;
  LLVMBuilderRef ir = group->ir;
  bool segments = tiles_has_segments(nest);
  if (segments) {
    group->states =
        group_add_local(group, build_word_type(ir), nest->group_size * nest->state_words, "states");
    put_state(group, state_identity(nest), shared_word, group->thread);
  }

  LLVMValueRef number, in_grid, counters[STENCIL_MAX_DEPTH];
  struct built_loop loop = group_share_out(group, tiles_points(nest), &number, &in_grid);
  group_coordinates(group, number, nest->gpu_tile, group->local);
  for (int depth = 0; depth < nest->grid; depth++) {
    counters[depth] = build_op(ir, LLVMAdd, group->corner[depth], group->local[depth]);
    in_grid =
        build_op(ir, LLVMAnd, in_grid,
                 build_compare(ir, LLVMIntSLT, counters[depth], group_loop(group, depth, true)));
  }
  LLVMBasicBlockRef after = build_if(ir, in_grid, "point");
  if (misfit) {
    LLVMBasicBlockRef staged = build_if(ir, misfit, "direct");
    build_point(group, counters, true);
    LLVMBuildBr(ir, after);
    LLVMPositionBuilderAtEnd(ir, staged);
  }
  build_point(group, counters, false);
  build_fall_into(ir, after);
  group_end_sharing(group, loop);
  if (segments)
    fold_segments(group, counters, in_grid);
}

const char *kernel_gpu_build(struct nest *nest, struct kernels *kernels) {
  LLVMBuilderRef ir = nest->builder;
  struct group group = {.point = {.invariant = take_invariant, .access = build_access},
                        .nest = nest,
                        .kernels = kernels,
                        .ir = ir,
                        .buffers = nest->arrays.count + (nest->state_words > 0)};
  int count = group.buffers + kernels->kernel_words + 2 * nest->grid + 2 * nest->arrays.count;
  if (count > MAX_ARGUMENTS || nest->local_bytes > MOST_LOCAL_BYTES)
    return "it has too many arrays and values for a GPU kernel";
  LLVMTypeRef types[MAX_ARGUMENTS];
  for (int i = 0; i < count; i++)
    types[i] = i < group.buffers ? LLVMPointerTypeInContext(build_context(ir), NEUTRAL_GLOBAL_SPACE)
                                 : build_word_type(ir);
  group.function =
      build_new_function(nest->builder, kernels->gpu, kernels->entry, NULL, count, types);
  ir_set_string_attribute(group.function, NEUTRAL_GROUP_SIZE,
                          arena_print(nest->arena, "%d,1,1", nest->group_size));
  if (nest->clauses->approx)
    ir_set_string_attribute(group.function, NEUTRAL_APPROX, "");
  point_start(&group.point, nest, nest->grid);

  group.thread = build_id(ir, NEUTRAL_LOCAL_ID, 0);
  for (int axis = 0; axis < nest->grid; axis++) {
    int depth = nest->order[nest->grid - 1 - axis];
    group.corner[depth] = group_loop(&group, depth, false);
    if (axis < 3)
      group.corner[depth] =
          build_op(ir, LLVMAdd, group.corner[depth],
                   build_op_constant(ir, LLVMMul, build_id(ir, NEUTRAL_GROUP_ID, axis),
                                     nest->gpu_tile[depth]));
  }
  bins_clear(&group);
  build_points(&group, staging_load(&group));
  bins_flush(&group);
  LLVMBuildRetVoid(ir);
  return group.refusal;
}
