// The innermost loop of a CPU kernel, in each of its forms.
#include "passes/kernel/cpu/builder.h"
#include "passes/kernel/cpu/interior.h"
#include "passes/plan/borders.h"
#include "passes/plan/lanes.h"

void cpu_accumulate(const struct cpu_builder *builder, const struct partial *later) {
  if (builder->drops)
    return;
  const struct partial *earlier = result_state_load(builder->nest, builder->state, 0);
  result_state_store(builder->nest, result_state_combine(builder->nest, earlier, later),
                     builder->state, 0);
}

static LLVMValueRef *innermost_counter(struct cpu_builder *builder) {
  return &builder->counters[builder->nest->plan->order[builder->nest->band - 1]];
}

// A short body takes a whole cache line an iteration, and so needs half as many prefetches.
unsigned cpu_choose_vectors(const struct cpu_builder *builder) {
  enum { FEW_ACCESSES = 10, UNROLLED = 4 };
  const struct nest *nest = builder->nest;
  bool is_short = nest->accesses.count <= FEW_ACCESSES && nest->loops.count == nest->band;
  if (is_short && nest->plan->lanes->stays_scalar)
    return UNROLLED;
  EACH (access, nest->accesses)
    is_short &= access->size >= (int)sizeof(float);
  return is_short && 2 * builder->vector_bytes == LINE_BYTES ? 2 : 1;
}

struct partial *cpu_build_point(struct cpu_builder *builder, LLVMValueRef counter) {
  *innermost_counter(builder) = counter;
  if (builder->stretch)
    interior_enter(&builder->point, builder->stretch, counter);
  return point_build(&builder->point, builder->counters);
}

// Of an interior stretch.
static int fewest_points(const struct cpu_builder *builder) {
  if (cpu_widens(builder))
    return cpu_fewest_widened(builder, &(bool){0});
  return builder->nest->plan->lanes->channels > 1 ? FEWEST_FLAT : 1;
}

// Where the interior does not start, ever more points are taken as they are, so that a row without
// any costs little more than it would.
static void build_stretches(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end,
                            row_builder *interior, row_builder *border) {
  LLVMBuilderRef ir = builder->ir;
  const struct borders *borders = builder->nest->plan->borders;
  if (!borders) {
    interior(builder, first, end);
    return;
  }
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir), header = build_block(ir, "stretch");
  LLVMBasicBlockRef sides[] = {build_block(ir, "interior"), build_block(ir, "border")};
  LLVMBasicBlockRef done = build_block(ir, "row_done");
  build_fall_into(ir, header);
  LLVMValueRef start = LLVMBuildPhi(ir, build_word_type(ir), "start");
  LLVMValueRef taken = LLVMBuildPhi(ir, build_word_type(ir), "taken");
  ir_add_incoming(start, first, before);
  ir_add_incoming(taken, build_word(ir, 0), before);
  *innermost_counter(builder) = start;
  LLVMValueRef left = LLVMBuildNSWSub(ir, end, start, "");
  struct stretch stretch = interior_measure(&builder->point, builder->counters, left);
  LLVMValueRef as_border = build_min(ir, left, build_op_constant(ir, LLVMAdd, taken, 1));
  if (cpu_widens(builder)) // an interior that is too short for the lanes need not be measured again
    as_border = LLVMBuildSelect(ir, stretch.is_interior, stretch.length, as_border, "");
  stretch.is_interior = build_op(
      ir, LLVMAnd, stretch.is_interior,
      build_compare(ir, LLVMIntSGE, stretch.length, build_word(ir, fewest_points(builder))));
  if (cpu_widens(builder))
    stretch.is_interior =
        build_op(ir, LLVMAnd, stretch.is_interior, cpu_build_widening_pays(builder));
  bool has_tail = true;
  int multiple = cpu_widens(builder) ? cpu_fewest_widened(builder, &has_tail) : 1;
  if (!has_tail)
    stretch.length = build_op_constant(ir, LLVMAnd, stretch.length, -multiple);
  LLVMBuildCondBr(ir, stretch.is_interior, sides[0], sides[1]);

  for (int side = 0; side < 2; side++) {
    LLVMPositionBuilderAtEnd(ir, sides[side]);
    LLVMValueRef length = side ? as_border : stretch.length;
    LLVMValueRef stop = LLVMBuildNSWAdd(ir, start, length, "");
    builder->stretch = side ? NULL : &stretch;
    builder->is_border = side && (borders->bends_address || borders->clearances.count ||
                                  builder->bypasses || fewest_points(builder) > 1);
    (side ? border : interior)(builder, start, stop);
    ir_add_incoming(start, stop, LLVMGetInsertBlock(ir));
    ir_add_incoming(taken, side ? build_op(ir, LLVMAdd, taken, length) : build_word(ir, 0),
                    LLVMGetInsertBlock(ir));
    cpu_mark_loop(LLVMBuildCondBr(ir, build_compare(ir, LLVMIntSLT, stop, end), header, done), NULL,
                  SCALAR, 1);
  }
  builder->is_border = false;
  LLVMPositionBuilderAtEnd(ir, done);
}

static unsigned choose_width(const struct cpu_builder *builder) {
  int bytes = builder->nest->plan->lanes->bytes;
  if (builder->is_border || builder->nest->plan->lanes->stays_scalar)
    return SCALAR;
  if (builder->nest->is_huge)
    return SCALAR;
  return bytes && (builder->stretch || !builder->nest->plan->borders)
             ? (unsigned)(builder->vector_bytes / bytes)
             : ANY_WIDTH;
}

// Of points; or of the elements from the point `flat` on, if that is not null.
static void build_run(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end,
                      LLVMValueRef flat) {
  struct built_loop loop = build_loop(builder->ir, first, end, 1);
  builder->element = flat ? loop.counter : NULL;
  cpu_accumulate(builder, cpu_build_point(builder, flat ? flat : loop.counter));
  builder->element = NULL;
  cpu_mark_loop(build_loop_end(builder->ir, loop), band_group(builder), choose_width(builder),
                builder->is_border ? 1 : cpu_choose_vectors(builder));
}

static void build_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  build_run(builder, first, end, NULL);
}

// Narrow lanes leave a long remainder. If points may be redone, the loop runs a second time
// instead, for one vector that ends where the row does.
static void build_whole_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  LLVMBuilderRef ir = builder->ir;
  const struct lanes *lanes = builder->nest->plan->lanes;
  LLVMValueRef points = LLVMBuildNSWSub(ir, end, first, ""),
               flat = lanes->channels > 1 ? first : NULL;
  *innermost_counter(builder) = first;
  if (flat) {
    first = build_word(ir, 0);
    end = LLVMBuildNSWMul(ir, points, build_word(ir, lanes->channels), "");
  }
  if (!lanes->may_redo) {
    build_run(builder, first, end, flat);
    return;
  }
  int width = (int)choose_width(builder), redone = (width + lanes->channels - 1) / lanes->channels;
  LLVMValueRef skipped = build_op_constant(ir, LLVMSub, points, redone);
  LLVMValueRef overlaps =
      build_op(ir, LLVMAnd, build_compare(ir, LLVMIntSGE, skipped, build_word(ir, 0)),
               interior_is_apart(&builder->point, builder->counters, skipped, redone));
  LLVMValueRef rest = build_op_constant(ir, LLVMAnd, build_op(ir, LLVMSub, end, first), width - 1);
  LLVMValueRef whole = LLVMBuildSelect(ir, overlaps, build_op(ir, LLVMSub, end, rest), end, "");
  LLVMValueRef last = build_op_constant(ir, LLVMSub, end, width);

  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir), header = build_block(ir, "run");
  build_fall_into(ir, header);
  LLVMValueRef start = LLVMBuildPhi(ir, build_word_type(ir), "start");
  LLVMValueRef stop = LLVMBuildPhi(ir, build_word_type(ir), "stop");
  ir_add_incoming(start, first, before);
  ir_add_incoming(stop, whole, before);
  build_run(builder, start, stop, flat);
  ir_add_incoming(start, last, LLVMGetInsertBlock(ir));
  ir_add_incoming(stop, end, LLVMGetInsertBlock(ir));
  LLVMBasicBlockRef done = build_block(ir, "runs_done");
  cpu_mark_loop(LLVMBuildCondBr(ir, build_compare(ir, LLVMIntSLT, stop, end), header, done), NULL,
                SCALAR, 1);
  LLVMPositionBuilderAtEnd(ir, done);
}

// Only the aligned part of a bypassing kernel may have its stores marked as parallel.
static void build_unmarked_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  LLVMMetadataRef group = band_group(builder);
  builder->groups[builder->nest->band - 1] = NULL;
  build_row(builder, first, end);
  builder->groups[builder->nest->band - 1] = group;
}

// Single points until the next store starts a cache line, and from there whole vectors.
static void build_bypassing_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  LLVMBuilderRef ir = builder->ir;
  LLVMMetadataRef group = band_group(builder);
  LLVMValueRef pointer = NULL;
  builder->groups[builder->nest->band - 1] = NULL;
  builder->bypass_address = &pointer;
  struct built_loop loop = build_loop(ir, first, end, 1);
  cpu_build_point(builder, loop.counter);
  builder->groups[builder->nest->band - 1] = group;
  builder->bypass_address = NULL;

  LLVMValueRef after = build_op_constant(ir, LLVMAdd, build_to_word(ir, pointer),
                                         builder->nest->plan->bypassing->size);
  LLVMValueRef aligned = build_compare(
      ir, LLVMIntEQ, build_op_constant(ir, LLVMAnd, after, LINE_BYTES - 1), build_word(ir, 0));
  loop.end = LLVMBuildSelect(ir, aligned, loop.counter, end, "");
  cpu_mark_loop(build_loop_end(ir, loop), NULL, SCALAR, 1);

  LLVMValueRef next = build_op_constant(ir, LLVMAdd, loop.counter, 1);
  LLVMBasicBlockRef done = build_if(ir, build_compare(ir, LLVMIntSLT, next, end), "aligned");
  build_row(builder, next, end);
  build_fall_into(ir, done);
}

void cpu_build_stretches(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end,
                         row_builder *interior, row_builder *border) {
  if (cpu_widens(builder))
    build_stretches(builder, first, end, cpu_build_widened_row, border);
  else if (builder->nest->plan->lanes->widening)
    border(builder, first, end);
  else
    build_stretches(builder, first, end, interior, border);
}

void cpu_build_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  if (builder->bypasses)
    cpu_build_stretches(builder, first, end, build_bypassing_row, build_unmarked_row);
  else
    cpu_build_stretches(builder, first, end,
                        cpu_block_lanes(builder) ? cpu_build_aligned_row : build_whole_row,
                        build_row);
}
