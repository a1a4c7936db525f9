// The first point of a stretch is evaluated as the source has it. The rest follows from the slopes.
#include "passes/kernel/cpu/interior.h"

#include "passes/kernel/evaluator.h"
#include "passes/plan/borders.h"
#include "passes/plan/lanes.h"

#define FARTHEST ((int64_t)1 << 61)

enum { LONGEST_WINDOW = 1 << 14 };

struct measurer {
  struct evaluator evaluator; // first, for its callback
  struct point_builder *point;
  const LLVMValueRef *counters;
};

// The inner loops of one depth are gone through together, and a shorter one waits at its end.
static LLVMValueRef counter_of(struct measurer *measurer, const struct loop *loop) {
  struct nest *nest = measurer->evaluator.nest;
  LLVMBuilderRef ir = nest->builder;
  LLVMValueRef counter = measurer->counters[loop->depth];
  if (nest->loops.items[nest->loops.count - 1]->depth == nest->loops.count - 1 ||
      loop->depth < nest->band)
    return counter;
  LLVMValueRef count =
      LLVMBuildFreeze(ir, copier_value(&measurer->evaluator.copier, loop->count), "");
  LLVMValueRef last = build_intrinsic(ir, "llvm.usub.sat", VALUES(count, build_word(ir, 1)));
  return build_intrinsic(ir, "llvm.umin", VALUES(counter, last));
}

static LLVMValueRef give(struct evaluator *evaluator, LLVMValueRef value) {
  struct measurer *measurer = (struct measurer *)evaluator;
  if (form_is_counter(value))
    return counter_of(measurer, nest_loop_of(evaluator->nest, block_of(value)));
  return nest_is_invariant(evaluator->nest, value) ? copier_value(&measurer->point->copier, value)
                                                   : NULL;
}

// The point may never compute it, and then it may be poison.
static LLVMValueRef value_of(struct measurer *measurer, LLVMValueRef value) {
  struct copier *copier = &measurer->evaluator.copier;
  return LLVMBuildFreeze(copier->builder, copier_value(copier, value), "");
}

static LLVMValueRef widen(struct measurer *measurer, LLVMValueRef value, LLVMTypeRef type,
                          bool is_signed) {
  return value ? LLVMBuildIntCast2(measurer->evaluator.copier.builder, value_of(measurer, value),
                                   type, is_signed, "")
               : LLVMConstNull(type);
}

// How many points come before the stop; as an unsigned number, and very many once it is passed.
static LLVMValueRef build_distance(struct measurer *measurer, const struct stop *stop) {
  LLVMBuilderRef ir = measurer->evaluator.copier.builder;
  LLVMTypeRef type =
      LLVMIntTypeInContext(build_context(ir), bits_of(stop->a ? stop->a : stop->b) > 60 ? 128 : 64);
  LLVMValueRef a = widen(measurer, stop->a, type, stop->is_signed),
               b = widen(measurer, stop->b, type, stop->is_signed);
  if (stop->wraps) {
    LLVMValueRef dividend = value_of(measurer, stop->a),
                 one = LLVMConstInt(LLVMTypeOf(dividend), 1, false);
    LLVMValueRef period =
        build_intrinsic(ir, "llvm.umax", VALUES(value_of(measurer, stop->b), one));
    a = LLVMBuildZExt(ir, build_op(ir, LLVMURem, dividend, period), type, "");
  }
  LLVMValueRef room = build_op(ir, LLVMSub, b, a);
  room = build_op(ir, LLVMAdd, room, LLVMConstInt(type, (uint64_t)(stop->threshold - 1), true));
  room = build_intrinsic(ir, "llvm.umin", VALUES(room, LLVMConstInt(type, FARTHEST, false)));
  room = LLVMBuildTruncOrBitCast(ir, room, build_word_type(ir), "");
  return build_op_constant(ir, LLVMAdd, build_op_constant(ir, LLVMUDiv, room, stop->slope), 1);
}

static LLVMValueRef build_presumption(struct measurer *measurer, const struct presumption *item) {
  LLVMBuilderRef ir = measurer->evaluator.copier.builder;
  if (item->kind == PRESUME_EDGE)
    return LLVMBuildFreeze(
        ir, evaluator_takes_edge(&measurer->evaluator, item->a, (unsigned)item->detail), "");
  LLVMValueRef a = value_of(measurer, item->a);
  switch (item->kind) {
  case PRESUME_TRUTH:
    return item->detail ? a : LLVMBuildNot(ir, a, "");
  case PRESUME_ORDER:
    return build_compare(ir, (LLVMIntPredicate)item->detail, a,
                         widen(measurer, item->b, LLVMTypeOf(a), true));
  case PRESUME_MODERATE:
    return build_compare(ir, LLVMIntULT,
                         build_op_constant(ir, LLVMAdd, a, item->detail ? FARTHEST : 0),
                         LLVMConstInt(LLVMTypeOf(a), 2 * FARTHEST, false));
  default:
    return LLVMBuildIsNull(ir, build_op(ir, LLVMAnd, a, build_op_constant(ir, LLVMAdd, a, 1)), "");
  }
}

static LLVMValueRef build_form(struct measurer *measurer, const struct form *form) {
  LLVMBuilderRef ir = measurer->evaluator.copier.builder;
  return LLVMBuildFreeze(ir, form_build(ir, form, copier_callback, &measurer->evaluator.copier),
                         "");
}

static void require_equal(LLVMBuilderRef ir, struct stretch *stretch, LLVMValueRef word,
                          int64_t value) {
  stretch->is_interior = build_op(ir, LLVMAnd, stretch->is_interior,
                                  build_compare(ir, LLVMIntEQ, word, build_word(ir, value)));
}

// What a line is tied to, or else its own start.
static LLVMValueRef build_anchor(LLVMBuilderRef ir, const struct stretch *stretch,
                                 const struct line *line, int index) {
  return line->tie == LINE_BY_COUNTER ? build_op_constant(ir, LLVMMul, stretch->first, line->slope)
                                      : stretch->starts[line->tie ? line->leader : index];
}

static struct stretch measure(struct point_builder *point, const LLVMValueRef *counters,
                              LLVMValueRef most) {
  struct nest *nest = point->nest;
  LLVMBuilderRef ir = nest->builder;
  struct measurer measurer = {.evaluator = {.given = give}, .point = point, .counters = counters};
  evaluator_start(&measurer.evaluator, nest);
  struct stretch stretch = {counters[nest->plan->order[nest->band - 1]], build_truth(ir, true),
                            most,
                            NEW_ARRAY(nest->arena, LLVMValueRef, nest->plan->borders->lines.count)};
  EACH (presumption, nest->plan->borders->presumptions)
    stretch.is_interior =
        build_op(ir, LLVMAnd, stretch.is_interior, build_presumption(&measurer, &presumption));
  EACH (stop, nest->plan->borders->stops)
    stretch.length =
        build_intrinsic(ir, "llvm.umin", VALUES(stretch.length, build_distance(&measurer, &stop)));
  EACH (line, nest->plan->borders->lines) {
    LLVMValueRef start = stretch.starts[line_at] = widen(
        &measurer, line.value, line.slope ? build_word_type(ir) : LLVMTypeOf(line.value), true);
    if (line.tie)
      require_equal(ir, &stretch,
                    build_op(ir, LLVMSub, start, build_anchor(ir, &stretch, &line, line_at)),
                    line.offset);
  }
  EACH (gap, nest->plan->borders->gaps)
    require_equal(ir, &stretch, build_form(&measurer, gap.distance), gap.bytes);
  EACH (gap, nest->plan->borders->clearances)
    stretch.is_interior =
        build_op(ir, LLVMAnd, stretch.is_interior,
                 build_compare(
                     ir, LLVMIntUGE,
                     build_op_constant(ir, LLVMAdd, build_form(&measurer, gap.distance), gap.bytes),
                     build_word(ir, 2 * gap.bytes)));
  return stretch;
}

// What holds in every iteration of the loops at this depth and of those inside them.
static struct stretch measure_within(struct point_builder *point, LLVMValueRef *counters,
                                     LLVMValueRef most, int depth) {
  struct nest *nest = point->nest;
  LLVMBuilderRef ir = nest->builder;
  struct measurer measurer = {.evaluator = {.given = give}, .point = point, .counters = counters};
  evaluator_start(&measurer.evaluator, nest);
  LLVMValueRef count = NULL;
  EACH (inner, nest->loops)
    if (inner->depth == depth && nest->plan->borders->stops.count) {
      LLVMValueRef own = value_of(&measurer, inner->count);
      count = count ? build_intrinsic(ir, "llvm.umax", VALUES(count, own)) : own;
    }
  if (!count)
    return measure(point, counters, most);
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir);
  struct built_loop loop = build_loop(ir, build_word(ir, 0), count, 1);
  LLVMValueRef length = LLVMBuildPhi(ir, build_word_type(ir), "length");
  counters[depth] = loop.counter;
  struct stretch stretch = measure_within(point, counters, length, depth + 1);
  ir_add_incoming(length, most, before);
  ir_add_incoming(length, stretch.length, LLVMGetInsertBlock(ir));
  // The count of a loop that a guard keeps from running may be anything.
  stretch.is_interior =
      build_op(ir, LLVMAnd, stretch.is_interior,
               build_compare(ir, LLVMIntULE, count, build_word(ir, LONGEST_WINDOW)));
  loop.end = LLVMBuildSelect(ir, stretch.is_interior, count, loop.counter, "");
  build_loop_end(ir, loop);
  return stretch;
}

struct stretch interior_measure(struct point_builder *point, const LLVMValueRef *counters,
                                LLVMValueRef most) {
  LLVMValueRef all[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    all[depth] = depth < point->nest->band ? counters[depth] : build_word(point->nest->builder, 0);
  return measure_within(point, all, most, point->nest->band);
}

static bool is_sure(struct evaluator *evaluator, LLVMValueRef load) {
  return nest_access(evaluator->nest, load);
}

LLVMValueRef interior_form(struct point_builder *point, const LLVMValueRef *counters,
                           const struct form *form) {
  struct measurer measurer = {
      .evaluator = {.given = give, .is_sure = is_sure}, .point = point, .counters = counters};
  evaluator_start(&measurer.evaluator, point->nest);
  return build_form(&measurer, form);
}

LLVMValueRef interior_is_apart(struct point_builder *point, const LLVMValueRef *counters,
                               LLVMValueRef skipped, int count) {
  struct nest *nest = point->nest;
  LLVMBuilderRef ir = nest->builder;
  struct measurer measurer = {.evaluator = {.given = give}, .point = point, .counters = counters};
  evaluator_start(&measurer.evaluator, nest);
  LIST(struct {
    LLVMValueRef address;
    int64_t bytes;
  }) spans[2] = {0};
  EACH (access, nest->accesses) {
    const struct lane_access *plan = lanes_of(nest, access);
    if (plan->is_dead || plan_for(nest, access)->frozen)
      continue;
    LLVMValueRef moved = build_op_constant(ir, LLVMMul, skipped, plan->step);
    PUSH(nest->arena, spans[access->is_write],
         {build_op(ir, LLVMAdd, build_form(&measurer, access->address), moved),
          (count - 1) * plan->step + access->size});
  }
  LLVMValueRef is_apart = build_truth(ir, true);
  EACH (load, spans[false])
    EACH (store, spans[true]) {
      LLVMValueRef lead = build_op(
          ir, LLVMSub, build_op_constant(ir, LLVMAdd, store.address, store.bytes), load.address);
      is_apart =
          build_op(ir, LLVMAnd, is_apart,
                   build_compare(ir, LLVMIntUGE, lead, build_word(ir, store.bytes + load.bytes)));
    }
  return is_apart;
}

void interior_enter(struct point_builder *point, const struct stretch *stretch,
                    LLVMValueRef counter) {
  struct nest *nest = point->nest;
  LLVMBuilderRef ir = nest->builder;
  EACH (line, nest->plan->borders->lines) {
    LLVMValueRef value = stretch->starts[line_at];
    if (line.slope) {
      LLVMValueRef moved = LLVMBuildNSWMul(ir, LLVMBuildNSWSub(ir, counter, stretch->first, ""),
                                           build_word(ir, line.slope), "");
      LLVMValueRef word = LLVMBuildNSWAdd(ir, build_anchor(ir, stretch, &line, line_at), moved, "");
      word = LLVMBuildNSWAdd(ir, word, build_word(ir, line.offset), "");
      map_put(nest->arena, &point->given_words, line.value, word);
      value = LLVMBuildTruncOrBitCast(ir, word, LLVMTypeOf(line.value), "");
      if (value != word)
        LLVMSetNSW(value, true);
    }
    map_put(nest->arena, &point->given, line.value, value);
  }
  EACH (truth, nest->plan->borders->truths)
    map_put(nest->arena, &point->given, truth.value, build_truth(ir, truth.holds));
}
