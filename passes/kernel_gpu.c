// The neutral GPU kernel, in the terms of targets/gpu.h and with the arguments of rt/abi.h. A group
// loads its tiles with their halos, waits, and then shares out the points of its box. Addresses
// stay the host's until the last moment, when the start of the array's buffer is taken off; so row
// tables work as they are.
#include "passes/kernels.h"
#include "passes/point.h"
#include "passes/tiles.h"

enum { MAX_ARGUMENTS = 120, MOST_LOCAL_BYTES = 48 << 10 };

struct gpu_builder {
  struct point_builder point; // first, for its callbacks
  struct nest *nest;
  struct kernels *kernels;
  LLVMBuilderRef ir;
  LLVMValueRef function, thread;
  int buffers;
  LLVMValueRef corner[STENCIL_MAX_DEPTH]; // the counters of the group's first point
  LLVMValueRef local[STENCIL_MAX_DEPTH];  // of the current point, from the corner
  struct map staged;                      // the local memory of each tile
  const char *refusal;
};

static LLVMValueRef word_argument(const struct gpu_builder *builder, int index) {
  return LLVMGetParam(builder->function, builder->buffers + index);
}

// The first counter of the launch, or the loop's count.
static LLVMValueRef loop_argument(const struct gpu_builder *builder, int depth, bool count) {
  return word_argument(builder, builder->kernels->kernel_words + 2 * depth + count);
}

// The host address of the array's buffer, or its size.
static LLVMValueRef array_argument(const struct gpu_builder *builder, const struct array *array,
                                   bool size) {
  return word_argument(builder, builder->kernels->kernel_words + 2 * builder->nest->grid +
                                    2 * array->index + size);
}

static LLVMValueRef take_invariant(struct point_builder *point, LLVMValueRef value) {
  struct gpu_builder *builder = (struct gpu_builder *)point;
  LLVMTypeRef type = LLVMTypeOf(value);
  int index = words_for_value(&builder->kernels->words, value);
  int count = build_words_for(builder->ir, type);
  bool is_aggregate = kind_of(value) == LLVMStructTypeKind || kind_of(value) == LLVMArrayTypeKind;
  if (count == 1 && !is_aggregate && index < builder->kernels->kernel_words)
    return build_from_word(builder->ir, word_argument(builder, index), type);
  if (kind_of(value) != LLVMVectorTypeKind || index >= builder->kernels->kernel_words ||
      LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(builder->nest->module), type) != 64u * count) {
    builder->refusal = "it uses long double, or another value of more than 64 bits";
    return LLVMConstNull(type);
  }
  LLVMValueRef words = LLVMConstNull(LLVMVectorType(build_word_type(builder->ir), count));
  for (int i = 0; i < count; i++)
    words = LLVMBuildInsertElement(builder->ir, words, word_argument(builder, index + i),
                                   build_word(builder->ir, i), "");
  return LLVMBuildBitCast(builder->ir, words, type, "");
}

static LLVMValueRef build_id(LLVMBuilderRef ir, const char *name, int axis) {
  LLVMTypeRef type = LLVMInt32TypeInContext(build_context(ir));
  return LLVMBuildZExt(ir, build_call(ir, name, type, VALUES(LLVMConstInt(type, axis, false))),
                       build_word_type(ir), "");
}

static void build_barrier(LLVMBuilderRef ir) {
  LLVMValueRef call = build_call(ir, NEUTRAL_BARRIER, NULL, 0, NULL);
  ir_add_attribute(ir_callee(call), "convergent", 0);
}

static LLVMValueRef add_local(struct gpu_builder *builder, LLVMTypeRef type, int64_t count,
                              const char *name) {
  LLVMTypeRef array = LLVMArrayType2(type, count);
  LLVMValueRef memory = LLVMAddGlobalInAddressSpace(
      builder->kernels->gpu, array,
      arena_print(builder->nest->arena, "%s.%s", builder->kernels->entry, name),
      NEUTRAL_LOCAL_SPACE);
  LLVMSetLinkage(memory, LLVMInternalLinkage);
  LLVMSetInitializer(memory, LLVMGetUndef(array));
  return memory;
}

static LLVMValueRef local_at(LLVMBuilderRef ir, LLVMValueRef memory, LLVMValueRef index) {
  return LLVMBuildInBoundsGEP2(ir, LLVMGlobalGetValueType(memory), memory,
                               (LLVMValueRef[]){build_word(ir, 0), index}, 2, "");
}

static LLVMValueRef buffer_at(const struct gpu_builder *builder, int buffer, LLVMValueRef offset) {
  return LLVMBuildGEP2(builder->ir, LLVMInt8TypeInContext(build_context(builder->ir)),
                       LLVMGetParam(builder->function, buffer), &offset, 1, "");
}

// Splits a number into coordinates, by depth, with the x axis fastest. It is done in 32 bits, where
// division by a constant is cheap on every GPU.
static void build_coordinates(const struct gpu_builder *builder, LLVMValueRef number,
                              const int64_t *extents, LLVMValueRef *coordinates) {
  LLVMBuilderRef ir = builder->ir;
  number = LLVMBuildTrunc(ir, number, LLVMInt32TypeInContext(build_context(ir)), "");
  for (int place = builder->nest->grid - 1; place >= 0; place--) {
    int depth = builder->nest->order[place];
    coordinates[depth] = LLVMBuildZExt(ir, build_op_constant(ir, LLVMURem, number, extents[depth]),
                                       build_word_type(ir), "");
    number = build_op_constant(ir, LLVMUDiv, number, extents[depth]);
  }
}

// Opens code that the group's threads run once for each number below `count`.
static struct built_loop share_out(const struct gpu_builder *builder, int64_t count,
                                   LLVMValueRef *number, LLVMValueRef *in_range) {
  LLVMBuilderRef ir = builder->ir;
  struct built_loop loop = {0};
  *number = builder->thread;
  if (count > builder->nest->group_size) {
    loop = build_loop(ir, build_word(ir, 0), build_word(ir, count), builder->nest->group_size);
    *number = build_op(ir, LLVMAdd, loop.counter, builder->thread);
  }
  *in_range = build_compare(ir, LLVMIntSLT, *number, build_word(ir, count));
  return loop;
}

static void end_sharing(LLVMBuilderRef ir, struct built_loop loop) {
  if (loop.counter)
    build_loop_end(ir, loop);
}

// A halo's corner, or a row beyond the grid, may lie outside the array; no point reads those.
static void stage_tile(struct gpu_builder *builder, const struct tile *tile, int number) {
  struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  const struct access *first = tile->first;
  LLVMValueRef memory =
      add_local(builder, first->type, tile->elements, arena_print(nest->arena, "tile%d", number));
  map_put(nest->arena, &builder->staged, tile, memory);

  LLVMValueRef element, wanted, coordinates[STENCIL_MAX_DEPTH];
  int64_t extents[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < nest->grid; depth++)
    extents[depth] = tiles_extent(nest, tile, depth);
  struct built_loop loop = share_out(builder, tile->elements, &element, &wanted);
  build_coordinates(builder, element, extents, coordinates);
  for (int depth = 0; depth < nest->grid; depth++)
    copier_set(&builder->point.copier, nest->loops.items[depth]->counter,
               build_op_constant(ir, LLVMAdd,
                                 build_op(ir, LLVMAdd, builder->corner[depth], coordinates[depth]),
                                 tile->low[depth]));
  LLVMValueRef offset = build_op(ir, LLVMSub, point_address(&builder->point, first),
                                 array_argument(builder, first->array, false));
  LLVMValueRef last =
      build_op_constant(ir, LLVMAdd, array_argument(builder, first->array, true), -first->size);
  LLVMValueRef aligned = build_compare(
      ir, LLVMIntEQ, build_op_constant(ir, LLVMAnd, offset, first->size - 1), build_word(ir, 0));
  wanted = build_op(ir, LLVMAnd, wanted,
                    build_op(ir, LLVMAnd, aligned, build_compare(ir, LLVMIntULE, offset, last)));
  LLVMBasicBlockRef after = build_if(ir, wanted, "stage");
  LLVMBuildStore(
      ir, LLVMBuildLoad2(ir, first->type, buffer_at(builder, first->array->index, offset), ""),
      local_at(ir, memory, element));
  build_fall_into(ir, after);
  end_sharing(ir, loop);
}

static LLVMValueRef load_staged(const struct gpu_builder *builder, const struct access *access) {
  const struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  LLVMValueRef index = build_word(ir, 0);
  int64_t scale = 1, offset = 0;
  for (int place = nest->grid - 1; place >= 0; place--) {
    int depth = nest->order[place];
    if (is_zero(access->pattern.strides[depth]))
      continue;
    index =
        build_op(ir, LLVMAdd, index, build_op_constant(ir, LLVMMul, builder->local[depth], scale));
    offset += (access->offsets[depth] - access->tile->low[depth]) * scale;
    scale *= tiles_extent(nest, access->tile, depth);
  }
  index = build_op_constant(ir, LLVMAdd, index, offset);
  return LLVMBuildLoad2(ir, access->type,
                        local_at(ir, map_get(&builder->staged, access->tile), index), "");
}

static LLVMValueRef build_access(struct point_builder *point, const struct access *access,
                                 LLVMTypeRef type, LLVMValueRef stored) {
  static const LLVMAtomicRMWBinOp atomics[] = {[STENCIL_ADD] = LLVMAtomicRMWBinOpAdd,
                                               [STENCIL_AND] = LLVMAtomicRMWBinOpAnd,
                                               [STENCIL_OR] = LLVMAtomicRMWBinOpOr,
                                               [STENCIL_XOR] = LLVMAtomicRMWBinOpXor};
  struct gpu_builder *builder = (struct gpu_builder *)point;
  const struct array *array = access->array;
  // The update of a histogram starts from the identity, and what comes of it is added atomically.
  bool is_reduced = array->private_index != STENCIL_NONE;
  if (access->tile)
    return load_staged(builder, access);
  if (is_reduced && !stored)
    return array->private_kind == STENCIL_AND ? LLVMConstAllOnes(type) : LLVMConstNull(type);
  LLVMValueRef offset = build_op(builder->ir, LLVMSub, point_address(point, access),
                                 array_argument(builder, array, false));
  LLVMValueRef pointer = buffer_at(builder, array->index, offset);
  LLVMValueRef copy = is_reduced
                          ? LLVMBuildAtomicRMW(builder->ir, atomics[array->private_kind], pointer,
                                               stored, LLVMAtomicOrderingMonotonic, false)
                      : stored ? LLVMBuildStore(builder->ir, stored, pointer)
                               : LLVMBuildLoad2(builder->ir, type, pointer, "");
  LLVMSetAlignment(copy, LLVMGetAlignment(access->instruction));
  return copy;
}

// Moves a state to or from one word at a time, in memory that `at` gives for each.
typedef LLVMValueRef word_finder(const struct gpu_builder *, LLVMValueRef place, int word);

static LLVMValueRef shared_word(const struct gpu_builder *builder, LLVMValueRef thread, int word) {
  return local_at(
      builder->ir, map_get(&builder->staged, builder),
      build_op_constant(builder->ir, LLVMAdd, thread, word * builder->nest->group_size));
}

static LLVMValueRef segment_word(const struct gpu_builder *builder, LLVMValueRef segment,
                                 int word) {
  LLVMValueRef index = build_op_constant(builder->ir, LLVMMul, segment, builder->nest->state_words);
  index = build_op_constant(builder->ir, LLVMAdd, index, word);
  return buffer_at(builder, builder->nest->arrays.count,
                   build_op_constant(builder->ir, LLVMMul, index, sizeof(int64_t)));
}

static void put_state(const struct gpu_builder *builder, const struct partial *state,
                      word_finder *at, LLVMValueRef place) {
  EACH (result, builder->nest->results)
    for (int flags = 0; flags <= (state[result_at].flags != NULL); flags++) {
      LLVMValueRef word =
          build_to_word(builder->ir, flags ? state[result_at].flags : state[result_at].value);
      LLVMBuildStore(builder->ir, word,
                     at(builder, place, flags ? result->flags_word : result->word));
    }
}

static struct partial *get_shared_state(const struct gpu_builder *builder, LLVMValueRef thread) {
  struct partial *state = state_identity(builder->nest);
  EACH (result, builder->nest->results)
    for (int flags = 0; flags <= (state[result_at].flags != NULL); flags++) {
      LLVMValueRef *member = flags ? &state[result_at].flags : &state[result_at].value;
      LLVMValueRef word = LLVMBuildLoad2(
          builder->ir, build_word_type(builder->ir),
          shared_word(builder, thread, flags ? result->flags_word : result->word), "");
      *member = build_from_word(builder->ir, word, LLVMTypeOf(*member));
    }
  return state;
}

// The number of the segment that a point is in.
static LLVMValueRef build_segment(const struct gpu_builder *builder, const LLVMValueRef *counters) {
  const struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  LLVMValueRef segment = build_word(ir, 0);
  for (int place = 0; place < nest->grid; place++) {
    int depth = nest->order[place];
    int length = place == nest->grid - 1 && tiles_has_segments(nest) ? STENCIL_SEGMENT : 1;
    LLVMValueRef count =
        build_op_constant(ir, LLVMAdd, loop_argument(builder, depth, true), length - 1);
    segment = build_op(
        ir, LLVMAdd, build_op(ir, LLVMMul, segment, build_op_constant(ir, LLVMUDiv, count, length)),
        build_op_constant(ir, LLVMUDiv, counters[depth], length));
  }
  return segment;
}

static LLVMValueRef is_multiple(const struct gpu_builder *builder, int factor) {
  return build_compare(builder->ir, LLVMIntEQ,
                       build_op_constant(builder->ir, LLVMAnd, builder->thread, factor - 1),
                       build_word(builder->ir, 0));
}

// Neighbours combine, then neighbouring pairs, and so on: the tree of the CPU kernel.
static void fold_segments(const struct gpu_builder *builder, const LLVMValueRef *counters,
                          LLVMValueRef in_grid) {
  LLVMBuilderRef ir = builder->ir;
  for (int distance = 1; distance < STENCIL_SEGMENT; distance *= 2) {
    build_barrier(ir);
    LLVMBasicBlockRef after = build_if(ir, is_multiple(builder, 2 * distance), "combine");
    const struct partial *earlier = get_shared_state(builder, builder->thread);
    const struct partial *later =
        get_shared_state(builder, build_op_constant(ir, LLVMAdd, builder->thread, distance));
    put_state(builder, state_combine(builder->nest, earlier, later), shared_word, builder->thread);
    build_fall_into(ir, after);
  }
  LLVMBasicBlockRef after = build_if(
      ir, build_op(ir, LLVMAnd, in_grid, is_multiple(builder, STENCIL_SEGMENT)), "publish");
  put_state(builder, get_shared_state(builder, builder->thread), segment_word,
            build_segment(builder, counters));
  build_fall_into(ir, after);
}

static void build_points(struct gpu_builder *builder) {
  struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  bool segments = tiles_has_segments(nest);
  if (segments) {
    map_put(
        nest->arena, &builder->staged, builder,
        add_local(builder, build_word_type(ir), nest->group_size * nest->state_words, "states"));
    put_state(builder, state_identity(nest), shared_word, builder->thread);
  }

  int64_t points = 1;
  for (int depth = 0; depth < nest->grid; depth++)
    points *= nest->gpu_tile[depth];
  LLVMValueRef number, in_grid, counters[STENCIL_MAX_DEPTH];
  struct built_loop loop = share_out(builder, points, &number, &in_grid);
  build_coordinates(builder, number, nest->gpu_tile, builder->local);
  for (int depth = 0; depth < nest->grid; depth++) {
    counters[depth] = build_op(ir, LLVMAdd, builder->corner[depth], builder->local[depth]);
    in_grid = build_op(
        ir, LLVMAnd, in_grid,
        build_compare(ir, LLVMIntSLT, counters[depth], loop_argument(builder, depth, true)));
  }
  LLVMBasicBlockRef after = build_if(ir, in_grid, "point");
  const struct partial *state = point_build(&builder->point, counters);
  if (segments)
    put_state(builder, state, shared_word, builder->thread);
  else if (nest->state_words)
    put_state(builder, state, segment_word, build_segment(builder, counters));
  build_fall_into(ir, after);
  end_sharing(ir, loop);
  if (segments)
    fold_segments(builder, counters, in_grid);
}

const char *kernel_gpu_build(struct nest *nest, struct kernels *kernels) {
  LLVMBuilderRef ir = nest->builder;
  struct gpu_builder builder = {.point = {.invariant = take_invariant, .access = build_access},
                                .nest = nest,
                                .kernels = kernels,
                                .ir = ir,
                                .buffers = nest->arrays.count + (nest->state_words > 0)};
  int count = builder.buffers + kernels->kernel_words + 2 * nest->grid + 2 * nest->arrays.count;
  if (count > MAX_ARGUMENTS || nest->local_bytes > MOST_LOCAL_BYTES)
    return "it has too many arrays and values for a GPU kernel";
  LLVMTypeRef types[MAX_ARGUMENTS];
  for (int i = 0; i < count; i++)
    types[i] = i < builder.buffers
                   ? LLVMPointerTypeInContext(build_context(ir), NEUTRAL_GLOBAL_SPACE)
                   : build_word_type(ir);
  builder.function = kernels_add_function(nest, kernels->gpu, kernels->entry, types, count);
  ir_set_string_attribute(builder.function, NEUTRAL_GROUP_SIZE,
                          arena_print(nest->arena, "%d,1,1", nest->group_size));
  if (nest->clauses->approx)
    ir_set_string_attribute(builder.function, NEUTRAL_APPROX, "");
  point_start(&builder.point, nest, nest->grid);

  builder.thread = build_id(ir, NEUTRAL_LOCAL_ID, 0);
  for (int axis = 0; axis < nest->grid; axis++) {
    int depth = nest->order[nest->grid - 1 - axis];
    builder.corner[depth] = loop_argument(&builder, depth, false);
    if (axis < 3)
      builder.corner[depth] =
          build_op(ir, LLVMAdd, builder.corner[depth],
                   build_op_constant(ir, LLVMMul, build_id(ir, NEUTRAL_GROUP_ID, axis),
                                     nest->gpu_tile[depth]));
  }
  EACH (tile, nest->tiles)
    stage_tile(&builder, tile, tile_at);
  if (nest->tiles.count)
    build_barrier(ir);
  build_points(&builder);
  LLVMBuildRetVoid(ir);
  return builder.refusal;
}
