// The rows that passes/plan/blocks.h has planned. The *middle* of a row is whole iterations, with
// aligned stores. The points at its two *ends* are taken by masks. Without those, they are two more
// iterations, which overlap the middle: they load before it and store after it, so each point sees
// what it would have. Where that cannot be either, they are taken singly.
#include "passes/plan/blocks.h"
#include "passes/kernel/cpu/interior.h"
#include "passes/kernel/cpu/widener.h"

enum { FEWEST_ALIGNED = 12 }; // vectors of a row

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

static int middle_vectors(const struct cpu_builder *builder) {
  const struct blocks *plan = plan_of(builder);
  return plan->widening->bytes > plan->store->size ? 1 : (int)cpu_choose_vectors(builder);
}

// A masked store of half a line is slow on some processors.
static bool uses_masks(const struct cpu_builder *builder) {
  return builder->vector_bytes == LINE_BYTES &&
         plan_of(builder)->widening->narrowest >= cpu_narrowest_masked(builder);
}

static LLVMValueRef *counter_at(struct cpu_builder *builder, int place) {
  return &builder->counters[builder->nest->plan->order[place]];
}

static LLVMValueRef *column_of(struct cpu_builder *builder) {
  return counter_at(builder, builder->nest->band - 1);
}

static int middle_width(const struct cpu_builder *builder) {
  return middle_vectors(builder) * cpu_block_lanes(builder);
}

// How many points from `column` on come before an aligned store, if the row is long enough to care.
static LLVMValueRef build_head(struct cpu_builder *builder, LLVMValueRef column,
                               LLVMValueRef length, int fewest_vectors, bool is_back) {
  LLVMBuilderRef ir = builder->ir;
  const struct access *store = plan_of(builder)->store;
  int64_t lanes = cpu_block_lanes(builder);
  *column_of(builder) = column;
  LLVMValueRef address = interior_form(&builder->point, builder->counters, store->address);
  LLVMValueRef points = build_op_constant(
      ir, LLVMUDiv, is_back ? address : LLVMBuildNeg(ir, address, ""), store->size);
  LLVMValueRef is_long =
      build_compare(ir, LLVMIntSGE, length, build_word(ir, fewest_vectors * lanes));
  return build_op(ir, LLVMAnd, points,
                  LLVMBuildSelect(ir, is_long, build_word(ir, lanes - 1), build_word(ir, 0), ""));
}

static void build_middle(struct cpu_builder *builder, struct row row, int count) {
  LLVMBuilderRef ir = builder->ir;
  LLVMBasicBlockRef done =
      build_if(ir, build_compare(ir, LLVMIntSLT, row.start, row.stop), "middle");
  struct block block = cpu_start_block(builder, count, middle_vectors(builder), row.start);
  cpu_start_neighbours(&block);
  wide_open_errors(block.rows);
  struct built_loop loop = cpu_open_middle(&block, row.stop);
  cpu_build_middle(&block, loop);
  cpu_close_middle(&block, loop);
  wide_close_errors(block.rows);
  build_fall_into(ir, done);
}

// Most of these distances are the same in all rows, and so leave the loop.
static LLVMValueRef build_may_overlap(struct cpu_builder *builder, struct row row, int count) {
  struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  struct block block = cpu_start_block(builder, count, 1, row.first);
  LLVMValueRef may = build_compare(ir, LLVMIntSGE, build_op(ir, LLVMSub, row.end, row.first),
                                   build_word(ir, middle_width(builder)));
  for (int i = count - 1; i >= 0; i--) {
    cpu_enter_row(&block, i, row.first);
    EACH (store, nest->accesses)
      EACH (load, nest->accesses) {
        if (!blocks_may_follow(nest, store, load))
          continue;
        const struct form *form = form_add(&nest->forms, load->address, -1, store->address);
        LLVMValueRef distance = build_op_constant(
            ir, LLVMAdd, interior_form(&builder->point, builder->counters, form), store->size - 1);
        may =
            build_op(ir, LLVMAnd, may,
                     build_compare(ir, LLVMIntUGE, distance, build_word(ir, 2 * store->size - 1)));
      }
  }
  return may;
}

static void build_once(struct block *block, LLVMValueRef end) {
  wide_open_errors(block->rows);
  cpu_build_column(block, block->start, end);
  wide_close_errors(block->rows);
}

static void build_overlapping(struct cpu_builder *builder, struct row row, int count) {
  LLVMBuilderRef ir = builder->ir;
  int64_t width = middle_width(builder);
  LLVMValueRef columns[] = {row.first, LLVMBuildNSWSub(ir, row.end, build_word(ir, width), "")};
  struct block ends[2];
  for (int side = 0; side < 2; side++) {
    ends[side] = cpu_start_block(builder, count, middle_vectors(builder), columns[side]);
    for (int i = 0; i < count; i++)
      wide_hold_stores(&ends[side].rows[i], 0);
    build_once(&ends[side], NULL);
  }
  LLVMValueRef back = build_head(builder, row.first, build_op(ir, LLVMSub, row.end, row.first),
                                 FEWEST_ALIGNED, true);
  row.start =
      LLVMBuildNSWAdd(ir, row.first, LLVMBuildNSWSub(ir, build_word(ir, width), back, ""), "");
  LLVMValueRef rest = LLVMBuildNSWSub(ir, row.end, row.start, "");
  row.stop = LLVMBuildNSWAdd(
      ir, row.start,
      build_op_constant(ir, LLVMAnd, build_op_constant(ir, LLVMAdd, rest, -1), -width), "");
  build_middle(builder, row, count);
  for (int side = 0; side < 2; side++)
    for (int i = 0; i < count; i++)
      wide_release_stores(&ends[side].rows[i]);
}

// Takes some of the points from `at` up to `limit`. Returns the next.
static LLVMValueRef build_piece(struct cpu_builder *builder, int count, LLVMValueRef at,
                                LLVMValueRef limit) {
  if (!uses_masks(builder)) {
    cpu_build_point(builder, at);
    return build_op_constant(builder->ir, LLVMAdd, at, 1);
  }
  struct block block = cpu_start_block(builder, count, 1, at);
  build_once(&block, limit);
  return build_min(builder->ir, build_op_constant(builder->ir, LLVMAdd, at, block.rows->width),
                   limit);
}

static void build_pieces(struct cpu_builder *builder, struct row row, int count) {
  LLVMBuilderRef ir = builder->ir;
  LLVMValueRef first = LLVMBuildSelect(ir, build_compare(ir, LLVMIntSLT, row.first, row.start),
                                       row.first, row.stop, "");
  LLVMBasicBlockRef done = build_if(ir, build_compare(ir, LLVMIntSLT, first, row.end), "ends");
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir);
  build_fall_into(ir, build_block(ir, "piece"));
  LLVMValueRef at = LLVMBuildPhi(ir, build_word_type(ir), "at");
  LLVMValueRef limit =
      LLVMBuildSelect(ir, build_compare(ir, LLVMIntSLT, at, row.start), row.start, row.end, "");
  LLVMValueRef next = build_piece(builder, count, at, limit);
  next = LLVMBuildSelect(ir, build_compare(ir, LLVMIntEQ, next, row.start), row.stop, next, "");
  ir_add_incoming(at, first, before);
  ir_add_incoming(at, next, LLVMGetInsertBlock(ir));
  cpu_mark_repeats(
      LLVMBuildCondBr(ir, build_compare(ir, LLVMIntSLT, next, row.end), block_of(at), done), 1);
  LLVMPositionBuilderAtEnd(ir, done);
}

static void build_without_overlap(struct cpu_builder *builder, struct row row, int count) {
  LLVMBuilderRef ir = builder->ir;
  LLVMValueRef head = build_head(builder, row.first, build_op(ir, LLVMSub, row.end, row.first),
                                 (uses_masks(builder) ? 2 : 3) * FEWEST_ALIGNED, false);
  row.start = LLVMBuildNSWAdd(ir, row.first, head, "");
  LLVMValueRef middle = build_op_constant(ir, LLVMAnd, build_op(ir, LLVMSub, row.end, row.start),
                                          -middle_width(builder));
  row.stop = LLVMBuildNSWAdd(ir, row.start, middle, "");
  build_middle(builder, row, count);
  build_pieces(builder, row, count);
}

// Goes to `done` if it can take the rows, and else on.
static void try_overlapping(struct cpu_builder *builder, struct row row, int count,
                            LLVMBasicBlockRef done) {
  LLVMBasicBlockRef other = build_if(builder->ir, build_may_overlap(builder, row, count), "rows");
  build_overlapping(builder, row, count);
  LLVMBuildBr(builder->ir, done);
  LLVMPositionBuilderAtEnd(builder->ir, other);
}

void cpu_build_aligned_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  struct row row = {.first = first, .end = end};
  LLVMBasicBlockRef done = build_block(builder->ir, "row_done");
  if (plan_of(builder)->may_overlap && !uses_masks(builder))
    try_overlapping(builder, row, 1, done);
  build_without_overlap(builder, row, 1);
  build_fall_into(builder->ir, done);
}

// The second row of a block is aligned only if the distance between the two allows.
void cpu_build_blocks(struct cpu_builder *builder) {
  LLVMBuilderRef ir = builder->ir;
  const int *order = builder->nest->plan->order;
  int joined = plan_of(builder)->joined, last = builder->nest->band - 1;
  struct built_loop loops[STENCIL_MAX_DEPTH];
  for (int place = joined; place < last; place++) {
    loops[place] = build_loop(ir, builder->first[order[place]], builder->end[order[place]],
                              place == joined ? BLOCK_ROWS : 1);
    *counter_at(builder, place) = loops[place].counter;
  }
  struct row row = {.first = builder->first[order[last]], .end = builder->end[order[last]]};
  LLVMValueRef top = loops[joined].counter, end = builder->end[order[joined]];
  LLVMValueRef after = build_op_constant(ir, LLVMAdd, top, BLOCK_ROWS);
  LLVMBasicBlockRef alone = build_if(ir, build_compare(ir, LLVMIntSLE, after, end), "block");
  LLVMBasicBlockRef done = build_block(ir, "block_done");
  if (uses_masks(builder))
    build_without_overlap(builder, row, BLOCK_ROWS);
  else
    try_overlapping(builder, row, BLOCK_ROWS, done);
  LLVMBuildBr(ir, uses_masks(builder) ? done : alone);
  LLVMPositionBuilderAtEnd(ir, alone);
  struct built_loop rows = build_loop(ir, top, build_min(ir, after, end), 1);
  *counter_at(builder, joined) = rows.counter;
  build_without_overlap(builder, row, 1);
  cpu_mark_repeats(build_loop_end(ir, rows), 1);
  build_fall_into(ir, done);
  for (int place = last - 1; place >= joined; place--)
    build_loop_end(ir, loops[place]);
}
