// The rows that passes/plan/blocks.h has planned. The *middle* of a row is whole iterations, with
// aligned stores. The points at its two *ends* are taken by a mask, by a vector that overlaps
// others, or singly.
#include "passes/plan/blocks.h"
#include "passes/kernel/cpu/interior.h"
#include "passes/kernel/cpu/widener.h"

enum { FEWEST_ALIGNED = 12 };    // vectors of a row
enum { USUAL_ITERATIONS = 100 }; // of its middle, which should have the registers

struct row {
  LLVMValueRef first, start, stop, end; // the middle is from the second up to the third
};

static const struct blocks *plan_of(const struct cpu_builder *builder) {
  return builder->nest->plan->blocks;
}

int cpu_block_lanes(const struct cpu_builder *builder) {
  bool has_blocks = plan_of(builder) && 2 * builder->vector_bytes >= LINE_BYTES &&
                    !builder->bypasses && (builder->drops || !builder->nest->results.count);
  return has_blocks ? builder->vector_bytes / plan_of(builder)->store->size : 0;
}

static struct widener start(struct cpu_builder *builder, int vectors) {
  return wide_start(builder, plan_of(builder)->widening, vectors * cpu_block_lanes(builder));
}

static int middle_vectors(const struct cpu_builder *builder) {
  const struct blocks *plan = plan_of(builder);
  return plan->widening->bytes > plan->store->size ? 1 : (int)cpu_choose_vectors(builder);
}

// A masked store of half a line is slow on some processors.
static bool uses_masks(const struct cpu_builder *builder) {
  return builder->vector_bytes == LINE_BYTES &&
         plan_of(builder)->widening->narrowest >= cpu_narrowest_masked(builder);
}

// Zero is the innermost loop.
static LLVMValueRef *counter_of(struct cpu_builder *builder, int loop) {
  return &builder->counters[builder->nest->plan->order[builder->nest->band - 1 - loop]];
}

// Tells LLVM how often a loop goes round again.
static void mark_repeats(LLVMValueRef branch, int times) {
  static const char kind[] = "branch_weights";
  LLVMContextRef context = context_of(branch);
  LLVMMetadataRef parts[] = {LLVMMDStringInContext2(context, kind, strlen(kind)),
                             ir_number(context, times), ir_number(context, 1)};
  ir_set_node(branch, "prof", parts, 3);
  cpu_mark_loop(branch, NULL, SCALAR, 1);
}

static struct row measure_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  LLVMBuilderRef ir = builder->ir;
  const struct access *store = plan_of(builder)->store;
  int64_t lanes = cpu_block_lanes(builder);
  bool has_single_ends = !uses_masks(builder) && !plan_of(builder)->may_redo;
  *counter_of(builder, 0) = first;
  LLVMValueRef head =
      LLVMBuildNeg(ir, interior_form(&builder->point, builder->counters, store->address), "");
  head =
      build_op_constant(ir, LLVMAnd, build_op_constant(ir, LLVMUDiv, head, store->size), lanes - 1);
  LLVMValueRef is_long = build_compare(ir, LLVMIntSGE, build_op(ir, LLVMSub, end, first),
                                       build_word(ir, (has_single_ends       ? 3
                                                       : uses_masks(builder) ? 2
                                                                             : 1) *
                                                          FEWEST_ALIGNED * lanes));
  LLVMValueRef start =
      LLVMBuildNSWAdd(ir, first, LLVMBuildSelect(ir, is_long, head, build_word(ir, 0), ""), "");
  LLVMValueRef middle = build_op_constant(ir, LLVMAnd, build_op(ir, LLVMSub, end, start),
                                          -lanes * middle_vectors(builder));
  return (struct row){first, start, LLVMBuildNSWAdd(ir, start, middle, ""), end};
}

// Moves the builder's counters to a row of the block that starts at `top`.
static void enter_row(struct cpu_builder *builder, LLVMValueRef top, int row, LLVMValueRef column) {
  *counter_of(builder, 0) = column;
  if (top)
    *counter_of(builder, 1) =
        row ? LLVMBuildNSWAdd(builder->ir, top, build_word(builder->ir, row), "") : top;
}

// A row takes what it can from the shuffles of the row below, which then takes it back as a twin.
static void lend_upwards(struct widener *upper, const struct widener *lower) {
  EACH (load, upper->nest->accesses) {
    LLVMValueRef vector = map_get(&lower->shuffled, load);
    const struct access *twin = vector ? blocks_find_twin(upper->nest, load) : NULL;
    if (twin && !map_get(&upper->shuffled, twin))
      map_put(upper->nest->arena, &upper->shuffled, twin, vector);
  }
}

// One vector in each row. Unless `end` is null, the points from there on are masked.
static void build_column(struct widener *rows, int count, LLVMValueRef top, LLVMValueRef column,
                         LLVMValueRef end) {
  for (int i = 0; i < count; i++) {
    enter_row(rows->builder, top, i, column);
    if (i)
      rows[i].above = rows[i - 1].vectors;
    rows[i].errors = rows->errors;
    wide_build_vector(&rows[i], column, end);
  }
  enter_row(rows->builder, top, 0, column);
}

static void build_middle(struct cpu_builder *builder, struct row row, int count) {
  LLVMBuilderRef ir = builder->ir;
  LLVMBasicBlockRef done =
      build_if(ir, build_compare(ir, LLVMIntSLT, row.start, row.stop), "middle");
  LLVMValueRef top = count > 1 ? *counter_of(builder, 1) : NULL;
  struct widener rows[BLOCK_ROWS];
  for (int i = 0; i < count; i++) {
    rows[i] = start(builder, middle_vectors(builder));
    enter_row(builder, top, i, row.start);
    wide_start_neighbours(&rows[i]);
  }
  wide_open_errors(rows);
  LLVMValueRef width = build_word(ir, rows->width);
  struct built_loop loop =
      build_loop(ir, build_word(ir, 0),
                 build_op(ir, LLVMUDiv, build_op(ir, LLVMSub, row.stop, row.start), width), 1);
  LLVMValueRef points = LLVMBuildNSWMul(ir, loop.counter, width, "");
  for (int i = 0; i < count; i++) {
    wide_shuffle_neighbours(&rows[i], points);
    if (i)
      lend_upwards(&rows[i - 1], &rows[i]);
  }
  build_column(rows, count, top, LLVMBuildNSWAdd(ir, row.start, points, ""), NULL);
  mark_repeats(build_loop_end(ir, loop), USUAL_ITERATIONS);
  wide_close_errors(rows);
  build_fall_into(ir, done);
}

// Most of these distances are the same in all rows, and so leave the loop.
static LLVMValueRef build_may_redo(struct cpu_builder *builder, struct row row) {
  struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  if (!plan_of(builder)->may_redo)
    return build_truth(ir, false);
  *counter_of(builder, 0) = row.first;
  LLVMValueRef may = build_compare(ir, LLVMIntSGE, build_op(ir, LLVMSub, row.end, row.first),
                                   build_word(ir, cpu_block_lanes(builder)));
  EACH (store, nest->accesses)
    EACH (load, nest->accesses) {
      if (!store->is_write || load->is_write || plan_for(nest, load)->frozen)
        continue;
      const struct form *form = form_add(&nest->forms, load->address, -1, store->address);
      LLVMValueRef distance = build_op_constant(
          ir, LLVMAdd, interior_form(&builder->point, builder->counters, form), store->size - 1);
      may = build_op(ir, LLVMAnd, may,
                     build_compare(ir, LLVMIntUGE, distance, build_word(ir, 2 * store->size - 1)));
    }
  return may;
}

// Takes some of the points from `at` up to `limit`, without masks. Returns the next.
static LLVMValueRef build_piece(struct cpu_builder *builder, struct row row, LLVMValueRef may_redo,
                                LLVMValueRef at, LLVMValueRef limit) {
  LLVMBuilderRef ir = builder->ir;
  struct widener widener = start(builder, 1);
  LLVMValueRef whole = build_op_constant(ir, LLVMAdd, at, widener.width);
  LLVMValueRef is_wide =
      build_op(ir, LLVMOr, may_redo, build_compare(ir, LLVMIntSLE, whole, limit));
  LLVMValueRef next = LLVMBuildSelect(ir, is_wide, build_min(ir, whole, limit),
                                      build_op_constant(ir, LLVMAdd, at, 1), "");
  LLVMBasicBlockRef single = build_if(ir, is_wide, "vector"), done = build_block(ir, "piece_done");
  wide_open_errors(&widener);
  wide_build_vector(
      &widener, build_min(ir, at, build_op_constant(ir, LLVMSub, row.end, widener.width)), NULL);
  wide_close_errors(&widener);
  LLVMBuildBr(ir, done);
  LLVMPositionBuilderAtEnd(ir, single);
  cpu_build_point(builder, at);
  build_fall_into(ir, done);
  return next;
}

// Likewise with masks, in each of `count` rows.
static LLVMValueRef build_masked_piece(struct cpu_builder *builder, int count, LLVMValueRef at,
                                       LLVMValueRef limit) {
  struct widener rows[BLOCK_ROWS];
  for (int i = 0; i < count; i++)
    rows[i] = start(builder, 1);
  wide_open_errors(rows);
  build_column(rows, count, count > 1 ? *counter_of(builder, 1) : NULL, at, limit);
  wide_close_errors(rows);
  return build_min(builder->ir, build_op_constant(builder->ir, LLVMAdd, at, rows->width), limit);
}

static void build_ends(struct cpu_builder *builder, struct row row, int count) {
  LLVMBuilderRef ir = builder->ir;
  LLVMValueRef first = LLVMBuildSelect(ir, build_compare(ir, LLVMIntSLT, row.first, row.start),
                                       row.first, row.stop, "");
  LLVMBasicBlockRef done = build_if(ir, build_compare(ir, LLVMIntSLT, first, row.end), "ends");
  LLVMValueRef may_redo = uses_masks(builder) ? NULL : build_may_redo(builder, row);
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir);
  build_fall_into(ir, build_block(ir, "piece"));
  LLVMValueRef at = LLVMBuildPhi(ir, build_word_type(ir), "at");
  LLVMValueRef limit =
      LLVMBuildSelect(ir, build_compare(ir, LLVMIntSLT, at, row.start), row.start, row.end, "");
  LLVMValueRef next = may_redo ? build_piece(builder, row, may_redo, at, limit)
                               : build_masked_piece(builder, count, at, limit);
  next = LLVMBuildSelect(ir, build_compare(ir, LLVMIntEQ, next, row.start), row.stop, next, "");
  ir_add_incoming(at, first, before);
  ir_add_incoming(at, next, LLVMGetInsertBlock(ir));
  mark_repeats(
      LLVMBuildCondBr(ir, build_compare(ir, LLVMIntSLT, next, row.end), block_of(at), done), 1);
  LLVMPositionBuilderAtEnd(ir, done);
}

void cpu_build_aligned_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  struct row row = measure_row(builder, first, end);
  build_middle(builder, row, 1);
  build_ends(builder, row, 1);
}

// The second row of a block is aligned only if the distance between the two allows.
void cpu_build_blocks(struct cpu_builder *builder) {
  LLVMBuilderRef ir = builder->ir;
  const int *order = builder->nest->plan->order + builder->nest->band - 2;
  LLVMValueRef end = builder->end[order[0]];
  struct built_loop blocks = build_loop(ir, builder->first[order[0]], end, BLOCK_ROWS);
  *counter_of(builder, 1) = blocks.counter;
  struct row row = measure_row(builder, builder->first[order[1]], builder->end[order[1]]);
  LLVMValueRef after = build_op_constant(ir, LLVMAdd, blocks.counter, BLOCK_ROWS);
  LLVMBasicBlockRef alone = build_if(ir, build_compare(ir, LLVMIntSLE, after, end), "block");
  LLVMBasicBlockRef ends = build_block(ir, "block_ends");
  build_middle(builder, row, BLOCK_ROWS);
  LLVMBasicBlockRef done = build_block(ir, "block_done");
  if (uses_masks(builder))
    build_ends(builder, row, BLOCK_ROWS);
  LLVMBuildBr(ir, uses_masks(builder) ? done : ends);
  LLVMPositionBuilderAtEnd(ir, alone);
  build_middle(builder, row, 1);
  build_fall_into(ir, ends);
  struct built_loop rows = build_loop(ir, blocks.counter, build_min(ir, after, end), 1);
  *counter_of(builder, 1) = rows.counter;
  build_ends(builder, row, 1);
  mark_repeats(build_loop_end(ir, rows), 1);
  build_fall_into(ir, done);
  build_loop_end(ir, blocks);
}
