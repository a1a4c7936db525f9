#include "passes/kernel/gpu/folds.h"

#include "passes/plan/on_chip.h"
#include "passes/plan/shape_sizes.h"
#include "passes/support/bridge.h"

enum { FAN = 8 }; // states that a thread combines in one round
_Static_assert(STENCIL_SEGMENT == FAN * FAN, "a segment takes two rounds");

// Finds a word of the state at some place in memory.
typedef LLVMValueRef word_finder(const struct group *, LLVMValueRef place, int word);

static LLVMValueRef point_word(const struct group *group, LLVMValueRef number, int word) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef padded = build_op(ir, LLVMAdd, number, build_op_constant(ir, LLVMUDiv, number, FAN));
  return group_local_at(
      group, group->states,
      build_op_constant(ir, LLVMAdd, padded, word * shape_states(group->nest, group->shape)));
}

static LLVMValueRef global_word(const struct group *group, LLVMValueRef place, int word) {
  LLVMValueRef index = build_op_constant(group->ir, LLVMMul, place, group->nest->state_words);
  index = build_op_constant(group->ir, LLVMAdd, index, word);
  return group_buffer_at(group, group->nest->arrays.count,
                         build_op_constant(group->ir, LLVMMul, index, sizeof(int64_t)));
}

static LLVMValueRef private_word(const struct group *group, LLVMValueRef words, int word) {
  return build_word_address(group->ir, words, word);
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

static struct partial *get_state(const struct group *group, word_finder *at, LLVMValueRef place) {
  struct partial *state = result_state_identity(group->nest);
  EACH (result, group->nest->results)
    for (int flags = 0; flags <= (state[result_at].flags != NULL); flags++) {
      LLVMValueRef *member = flags ? &state[result_at].flags : &state[result_at].value;
      LLVMValueRef word =
          LLVMBuildLoad2(group->ir, build_word_type(group->ir),
                         at(group, place, flags ? result->flags_word : result->word), "");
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
    int depth = nest->plan->order[place];
    int length = place == nest->grid - 1 && on_chip_has_segments(nest) ? STENCIL_SEGMENT : 1;
    LLVMValueRef count = build_op_constant(ir, LLVMAdd, group_loop(group, depth, true), length - 1);
    segment = build_op(
        ir, LLVMAdd, build_op(ir, LLVMMul, segment, build_op_constant(ir, LLVMUDiv, count, length)),
        build_op_constant(ir, LLVMUDiv, counters[depth], length));
  }
  return segment;
}

void folds_clear_point(const struct group *group) {
  if (on_chip_has_segments(group->nest))
    put_state(group, result_state_identity(group->nest), point_word,
              group_number(group, group->local, group->shape->tile));
}

void folds_put_point(const struct group *group, const struct partial *state,
                     const LLVMValueRef *counters) {
  if (on_chip_has_segments(group->nest))
    put_state(group, state, point_word, group_number(group, group->local, group->shape->tile));
  else if (group->nest->state_words)
    put_state(group, state, global_word, build_segment(group, counters));
}

// Neighbours combine, then neighbouring pairs, and so on: the tree of the CPU kernel.
static const struct partial *build_tree(const struct group *group, LLVMValueRef number, int first,
                                        int count, int step) {
  if (count == 1)
    return get_state(group, point_word,
                     build_op_constant(group->ir, LLVMAdd, number, (int64_t)first * step));
  const struct partial *earlier = build_tree(group, number, first, count / 2, step);
  return result_state_combine(group->nest, earlier,
                              build_tree(group, number, first + count / 2, count / 2, step));
}

void folds_fold(const struct group *group) {
  const struct nest *nest = group->nest;
  LLVMBuilderRef ir = group->ir;
  for (int step = 1; on_chip_has_segments(nest) && step < STENCIL_SEGMENT; step *= FAN) {
    LLVMValueRef local[STENCIL_MAX_DEPTH], counters[STENCIL_MAX_DEPTH];
    group_barrier(group);
    struct sharing share = group_share_out(group, shape_points(nest, group->shape) / FAN / step);
    LLVMValueRef number = build_op_constant(ir, LLVMMul, share.number, (int64_t)FAN * step);
    group_coordinates(group, number, group->shape->tile, local);
    LLVMValueRef wanted =
        step > 1 ? group_locate(group, local, share.in_range, counters) : share.in_range;
    LLVMBasicBlockRef after = build_if(ir, wanted, "combine");
    const struct partial *state = build_tree(group, number, 0, FAN, step);
    if (step > 1)
      put_state(group, state, global_word, build_segment(group, counters));
    else
      put_state(group, state, point_word, number);
    build_fall_into(ir, after);
    group_end_sharing(group, share.loop);
  }
}

static void fold_piece(const struct group *group) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef length = group_launch_word(group, STENCIL_PIECE_SEGMENTS);
  LLVMValueRef row_length = group_launch_word(group, STENCIL_ROW_SEGMENTS);
  LLVMValueRef row = build_op(ir, LLVMMul, group_id(group, 1), row_length);
  LLVMValueRef first =
      build_op(ir, LLVMAdd, row, build_op(ir, LLVMMul, group_id(group, 0), length));
  LLVMValueRef end =
      build_min(ir, build_op(ir, LLVMAdd, first, length), build_op(ir, LLVMAdd, row, row_length));
  LLVMValueRef total =
      build_variable(ir, LLVMArrayType2(build_word_type(ir), group->nest->state_words), "total");
  put_state(group, result_state_identity(group->nest), private_word, total);

  struct built_loop loop = build_loop(ir, first, end, 1);
  const struct partial *earlier = get_state(group, private_word, total);
  put_state(group,
            result_state_combine(group->nest, earlier, get_state(group, global_word, loop.counter)),
            private_word, total);
  // Unrolling puts many loads in flight.
  LLVMMetadataRef copies = ir_number(build_context(ir), group->nest->state_words <= 2 ? 16 : 1);
  LLVMMetadataRef unrolled = ir_loop_property(build_context(ir), "llvm.loop.unroll.count", copies);
  bridge_set_loop_properties(build_loop_end(ir, loop), &unrolled, 1);

  LLVMValueRef piece = build_op(
      ir, LLVMAdd, group_id(group, 0),
      build_op(ir, LLVMMul, group_id(group, 1), group_launch_word(group, STENCIL_ROW_PIECES)));
  put_state(group, get_state(group, private_word, total), global_word,
            build_op(ir, LLVMAdd, group_launch_word(group, STENCIL_ALL_SEGMENTS), piece));
}

// The second launch goes on through an empty tile, since pocl miscompiles a kernel that returns
// before some of its barriers.
void folds_start(struct group *group) {
  const struct nest *nest = group->nest;
  LLVMBuilderRef ir = group->ir;
  if (!nest->state_words)
    return;
  if (on_chip_has_segments(nest))
    group->states = group_add_local(group, build_word_type(ir),
                                    shape_states(nest, group->shape) * nest->state_words, "states");
  LLVMValueRef folds = LLVMBuildIsNotNull(ir, group_launch_word(group, STENCIL_PIECE_SEGMENTS), "");
  LLVMBasicBlockRef after =
      build_if(ir, build_op(ir, LLVMAnd, folds, LLVMBuildIsNull(ir, group->thread, "")), "piece");
  fold_piece(group);
  build_fall_into(ir, after);
  for (int depth = 0; depth < nest->grid; depth++)
    group->reach[depth] = LLVMBuildSelect(ir, folds, build_int(ir, 0), group->reach[depth], "");
}
