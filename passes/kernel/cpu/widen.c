// A row whose points run side by side, as widening.h has planned: in passes with ever fewer lanes,
// of which the last has a mask for the end of the row, if the processor has masks.
#include "passes/kernel/cpu/interior.h"
#include "passes/kernel/cpu/widener.h"
#include "passes/plan/lanes.h"

enum {
  REGISTERS_OF_SUMS = 4,  // so that one addition need not wait for the last
  MOST_SINGLE_LANES = 16, // more only make the code longer
  FEWEST_IN_TAIL = 3
};

static const struct widening *plan_of(const struct cpu_builder *builder) {
  return builder->nest->plan->lanes->widening;
}

static bool has_loops(const struct cpu_builder *builder) {
  return builder->nest->loops.count > builder->nest->band;
}

// A level without masks is seldom used, so it is spared the time to compile all but the simplest.
bool cpu_widens(const struct cpu_builder *builder) {
  const struct widening *plan = plan_of(builder);
  return plan && (cpu_narrowest_masked(builder) <= (int)sizeof(float) ||
                  (has_loops(builder) && !plan->has_masks && !plan->has_single_lanes));
}

static int register_lanes(const struct cpu_builder *builder) {
  const struct widening *plan = plan_of(builder);
  if (plan->has_strides && (has_loops(builder) || !plan->may_be_dense))
    return STRIDED_LANES;
  int lanes = builder->vector_bytes / plan->bytes;
  return plan->has_single_lanes && lanes > MOST_SINGLE_LANES ? MOST_SINGLE_LANES : lanes;
}

static bool has_sums(const struct cpu_builder *builder) {
  return has_loops(builder) && !plan_of(builder)->has_scattered;
}

int cpu_widened_lanes(const struct cpu_builder *builder) {
  return has_sums(builder) ? builder->vector_bytes / plan_of(builder)->bytes
                           : register_lanes(builder);
}

int cpu_fewest_widened(const struct cpu_builder *builder, bool *has_tail) {
  *has_tail = plan_of(builder)->narrowest >= cpu_narrowest_masked(builder);
  if (!*has_tail)
    return register_lanes(builder);
  // An idle lane costs as much as any other if it has an access of its own.
  return plan_of(builder)->has_scattered && register_lanes(builder) / 2 > FEWEST_IN_TAIL
             ? register_lanes(builder) / 2
             : FEWEST_IN_TAIL;
}

struct widener wide_start(struct cpu_builder *builder, const struct widening *plan, int width) {
  return (struct widener){.builder = builder,
                          .nest = builder->nest,
                          .plan = plan,
                          .ir = builder->ir,
                          .copier = &builder->point.copier,
                          .width = (unsigned)width};
}

static struct widener start(struct cpu_builder *builder, int width) {
  return wide_start(builder, plan_of(builder), width);
}

void wide_open_errors(struct widener *widener) {
  if (!widener->nest->errors.count)
    return;
  LLVMTypeRef type = wide_type(widener, build_int_type(widener->ir));
  widener->errors = build_variable(widener->ir, type, "codes");
  LLVMBuildStore(widener->ir, LLVMConstNull(type), widener->errors);
}

void wide_close_errors(const struct widener *widener) {
  if (widener->errors && !widener->nest->orders_errors)
    wide_flush_errors(widener);
}

void wide_build_vector(struct widener *widener, LLVMValueRef counter, LLVMValueRef end) {
  struct cpu_builder *builder = widener->builder;
  struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  builder->counters[nest->plan->order[nest->band - 1]] = counter;
  if (end) {
    LLVMValueRef left =
        build_min(ir, build_op(ir, LLVMSub, end, counter), build_word(ir, widener->width));
    widener->tail =
        build_compare(ir, LLVMIntSLT, wide_ramp(widener, build_int_type(ir), 1),
                      wide_splat(widener, LLVMBuildTrunc(ir, left, build_int_type(ir), "")));
  }
  if (builder->stretch && !has_loops(builder))
    interior_enter(&builder->point, builder->stretch, counter);
  wide_build_points(widener);
  if (nest->orders_errors)
    wide_flush_errors(widener);
}

static void build_pass(struct widener widener, LLVMValueRef first, LLVMValueRef end, bool is_tail) {
  LLVMBuilderRef ir = widener.ir;
  LLVMBasicBlockRef done = build_if(ir, build_compare(ir, LLVMIntSLT, first, end), "widened");
  wide_open_errors(&widener);
  struct built_loop loop = build_loop(ir, first, end, widener.width);
  wide_build_vector(&widener, loop.counter, is_tail ? end : NULL);
  cpu_mark_loop(build_loop_end(ir, loop), NULL, SCALAR, 1);
  wide_close_errors(&widener);
  build_fall_into(ir, done);
}

// Takes as many whole vectors as there are, if `condition` holds. Returns where it ends.
static LLVMValueRef build_whole_pass(struct widener widener, LLVMValueRef first, LLVMValueRef end,
                                     LLVMValueRef condition) {
  LLVMBuilderRef ir = widener.ir;
  LLVMValueRef points =
      build_op_constant(ir, LLVMAnd, build_op(ir, LLVMSub, end, first), -(int64_t)widener.width);
  end =
      LLVMBuildNSWAdd(ir, first, LLVMBuildSelect(ir, condition, points, build_word(ir, 0), ""), "");
  build_pass(widener, first, end, false);
  return end;
}

// Whether each step that is known only at run time is one element; or else any that is guessed.
static LLVMValueRef build_is_dense(const struct widener *widener, bool is_one) {
  LLVMBuilderRef ir = widener->ir;
  LLVMValueRef is_dense = build_truth(ir, true);
  EACH (access, widener->nest->accesses) {
    if (!widener->plan->accesses[access_at].may_be_dense)
      continue;
    int64_t more = is_one ? 0 : wide_most_guessed(widener, access) - 1;
    LLVMValueRef extra = build_op_constant(ir, LLVMSub, wide_step(widener, access), access->size);
    is_dense = build_op(ir, LLVMAnd, is_dense,
                        build_compare(ir, LLVMIntULE, extra, build_word(ir, more * access->size)));
  }
  return is_dense;
}

LLVMValueRef cpu_build_widening_pays(struct cpu_builder *builder) {
  struct widener widener = start(builder, register_lanes(builder));
  return builder->nest->plan->lanes->needs_short_steps ? build_is_dense(&widener, false)
                                                       : build_truth(builder->ir, true);
}

void cpu_build_widened_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  const struct widening *plan = plan_of(builder);
  bool has_tail;
  cpu_fewest_widened(builder, &has_tail);
  if (has_sums(builder)) {
    // Masks take registers too, and the more lanes there are, the longer each waits for the others.
    int registers = plan->has_masks || (plan->has_single_lanes && !plan->may_be_dense)
                        ? REGISTERS_OF_SUMS / 2
                        : REGISTERS_OF_SUMS;
    struct widener widener = start(builder, registers * builder->vector_bytes / plan->bytes);
    widener.is_dense = true;
    first = build_whole_pass(widener, first, end, build_is_dense(&widener, true));
  }
  struct widener widener = start(builder, register_lanes(builder));
  if (!has_tail || !has_sums(builder) || plan->has_single_lanes)
    first = build_whole_pass(widener, first, end, build_truth(builder->ir, true));
  if (has_tail)
    build_pass(widener, first, end, true);
}
