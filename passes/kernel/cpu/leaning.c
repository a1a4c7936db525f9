// Each point of a wavefront waits for the one before it in its row. So a few rows run together,
// each some columns behind the one above, and the processor overlaps their chains.
#include "passes/kernel/cpu/builder.h"

enum { LEANING_ROWS = 4 };

static LLVMValueRef build_max(LLVMBuilderRef ir, LLVMValueRef a, LLVMValueRef b) {
  return build_intrinsic(ir, "llvm.smax", VALUES(a, b));
}

// The points of the rows from `top` up to `bottom`, on the diagonals from `first` up to `end`.
struct part {
  LLVMValueRef top, bottom, first, end;
};

static LLVMValueRef build_column(struct cpu_builder *builder, LLVMValueRef diagonal,
                                 LLVMValueRef row) {
  LLVMBuilderRef ir = builder->ir;
  builder->counters[0] = row;
  return LLVMBuildNSWSub(ir, diagonal, LLVMBuildNSWMul(ir, builder->shifts[STENCIL_LAG], row, ""),
                         "");
}

static void build_point(struct cpu_builder *builder, LLVMValueRef column, LLVMValueRef columns) {
  struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  struct partial *state = cpu_build_point(builder, column);
  if (builder->drops || !nest->results.count)
    return;
  LLVMValueRef row = build_op(ir, LLVMSub, builder->counters[0], builder->first[0]);
  LLVMValueRef first = builder->state;
  builder->state = build_element(ir, build_word_type(ir), first,
                                 build_op_constant(ir, LLVMMul, row, nest->state_words));
  builder->chunk = LLVMBuildNeg(ir, build_op(ir, LLVMMul, row, columns), "");
  cpu_add_state(builder, state, column);
  builder->chunk = NULL;
  builder->state = first;
}

// All its points lie within their rows.
static void build_whole(struct cpu_builder *builder, struct part part, LLVMValueRef columns) {
  LLVMBuilderRef ir = builder->ir;
  LLVMBasicBlockRef done =
      build_if(ir, build_compare(ir, LLVMIntSLT, part.first, part.end), "whole");
  struct built_loop diagonals = build_loop(ir, part.first, part.end, 1);
  for (int row = 0; row < LEANING_ROWS; row++)
    build_point(builder,
                build_column(builder, diagonals.counter,
                             LLVMBuildNSWAdd(ir, part.top, build_word(ir, row), "")),
                columns);
  cpu_mark_loop(build_loop_end(ir, diagonals), NULL, SCALAR, 1);
  build_fall_into(ir, done);
}

// Row by row, since it is short or has few.
static void build_ragged(struct cpu_builder *builder, struct part part, LLVMValueRef columns) {
  LLVMBuilderRef ir = builder->ir;
  struct built_loop rows = build_loop(ir, part.top, part.bottom, 1);
  LLVMValueRef first =
      build_max(ir, build_column(builder, part.first, rows.counter), build_word(ir, 0));
  LLVMValueRef end = build_min(ir, build_column(builder, part.end, rows.counter), columns);
  LLVMBasicBlockRef done = build_if(ir, build_compare(ir, LLVMIntSLT, first, end), "ragged");
  struct built_loop points = build_loop(ir, first, end, 1);
  build_point(builder, points.counter, columns);
  cpu_mark_loop(build_loop_end(ir, points), NULL, SCALAR, 1);
  build_fall_into(ir, done);
  cpu_mark_loop(build_loop_end(ir, rows), NULL, SCALAR, 1);
}

void cpu_build_leaning(struct cpu_builder *builder, LLVMValueRef columns) {
  LLVMBuilderRef ir = builder->ir;
  LLVMValueRef lag = builder->shifts[STENCIL_LAG], first = builder->first[1], end = builder->end[1];
  if (builder->terms)
    cpu_open_terms(builder);
  struct built_loop groups = build_loop(ir, builder->first[0], builder->end[0], LEANING_ROWS);
  LLVMValueRef top = groups.counter, after = build_op_constant(ir, LLVMAdd, top, LEANING_ROWS);
  LLVMValueRef bottom = build_min(ir, after, builder->end[0]);
  LLVMValueRef start =
      build_max(ir, first, build_op(ir, LLVMMul, lag, build_op_constant(ir, LLVMAdd, after, -1)));
  LLVMValueRef stop =
      build_min(ir, end, build_op(ir, LLVMAdd, columns, build_op(ir, LLVMMul, lag, top)));
  LLVMValueRef has_whole = build_op(ir, LLVMAnd, build_compare(ir, LLVMIntEQ, bottom, after),
                                    build_compare(ir, LLVMIntSLT, start, stop));
  start = LLVMBuildSelect(ir, has_whole, start, end, "");
  stop = LLVMBuildSelect(ir, has_whole, stop, end, "");

  // The first round takes the ragged start and the whole part, and the second the ragged end.
  struct built_loop rounds = build_loop(ir, build_word(ir, 0), build_word(ir, 2), 1);
  LLVMValueRef is_first = LLVMBuildIsNull(ir, rounds.counter, "");
  LLVMValueRef ragged_end = LLVMBuildSelect(ir, is_first, start, end, "");
  build_ragged(
      builder,
      (struct part){top, bottom, LLVMBuildSelect(ir, is_first, first, stop, ""), ragged_end},
      columns);
  build_whole(builder, (struct part){top, bottom, ragged_end, stop}, columns);
  cpu_mark_loop(build_loop_end(ir, rounds), NULL, SCALAR, 1);
  build_loop_end(ir, groups);
}
