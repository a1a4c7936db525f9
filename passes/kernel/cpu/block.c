// The iterations of one block of passes/plan/blocks.h.
#include "passes/kernel/cpu/widener.h"
#include "passes/plan/blocks.h"

enum { USUAL_ITERATIONS = 100 }; // of a middle, which should have the registers

void cpu_mark_repeats(LLVMValueRef branch, int times) {
  static const char kind[] = "branch_weights";
  LLVMContextRef context = context_of(branch);
  LLVMMetadataRef parts[] = {LLVMMDStringInContext2(context, kind, strlen(kind)),
                             ir_number(context, times), ir_number(context, 1)};
  ir_set_node(branch, "prof", parts, 3);
  cpu_mark_loop(branch, NULL, SCALAR, 1);
}

// Of the loop whose rows join. A pair joins its rows even if they share no load.
static LLVMValueRef *row_counter(struct cpu_builder *builder) {
  int joined = builder->nest->plan->blocks->joined;
  return &builder->counters[builder->nest->plan->order[joined == STENCIL_NONE ? 0 : joined]];
}

struct block cpu_start_block(struct cpu_builder *builder, int count, int vectors,
                             LLVMValueRef start) {
  struct block block = {
      .count = count, .top = count > 1 ? *row_counter(builder) : NULL, .start = start};
  for (int i = 0; i < count; i++)
    block.rows[i] = wide_start(builder, builder->nest->plan->blocks->widening,
                               vectors * cpu_block_lanes(builder));
  return block;
}

void cpu_enter_row(const struct block *block, int row, LLVMValueRef column) {
  struct cpu_builder *builder = block->rows->builder;
  builder->counters[builder->nest->plan->order[builder->nest->band - 1]] = column;
  if (block->top)
    *row_counter(builder) =
        row ? LLVMBuildNSWAdd(builder->ir, block->top, build_word(builder->ir, row), "")
            : block->top;
}

void cpu_build_column(struct block *block, LLVMValueRef column, LLVMValueRef end) {
  struct widener *rows = block->rows;
  // A load must often wait for a store before it whose address has the same last 12 bits.
  bool holds = !end && !rows->late.count;
  int first_late = blocks_find_first_late(rows->nest, rows->builder->is_paired);
  for (int i = 0; i < block->count; i++) {
    if (holds)
      wide_hold_stores(&rows[i], first_late);
    cpu_enter_row(block, i, column);
    if (i)
      rows[i].above = rows[i - 1].vectors;
    rows[i].errors = rows->errors;
    wide_build_vector(&rows[i], column, end);
  }
  for (int i = 0; holds && i < block->count; i++) {
    wide_release_stores(&rows[i]);
    rows[i].late = (struct map){0};
  }
  cpu_enter_row(block, 0, column);
}

void cpu_start_neighbours(struct block *block) {
  for (int i = 0; i < block->count; i++) {
    cpu_enter_row(block, i, block->start);
    wide_start_neighbours(&block->rows[i]);
  }
}

struct built_loop cpu_open_middle(const struct block *block, LLVMValueRef stop) {
  LLVMBuilderRef ir = block->rows->ir;
  LLVMValueRef points = build_op(ir, LLVMSub, stop, block->start);
  return build_loop(ir, build_word(ir, 0),
                    build_op_constant(ir, LLVMUDiv, points, block->rows->width), 1);
}

void cpu_build_middle(struct block *block, struct built_loop loop) {
  LLVMBuilderRef ir = block->rows->ir;
  LLVMValueRef points = LLVMBuildNSWMul(ir, loop.counter, build_word(ir, block->rows->width), "");
  for (int i = 0; i < block->count; i++)
    wide_shuffle_neighbours(block->rows, block->count, i, points);
  cpu_build_column(block, LLVMBuildNSWAdd(ir, block->start, points, ""), NULL);
}

void cpu_close_middle(const struct block *block, struct built_loop loop) {
  cpu_mark_repeats(build_loop_end(block->rows->ir, loop), USUAL_ITERATIONS);
}
