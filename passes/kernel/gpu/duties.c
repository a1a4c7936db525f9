// A duty holds within some boxes, and outside a hole. To test those would cost more than the points
// do. So a row has a word with a bit for each duty, which is worked out anew only in the turns in
// which a plane enters or leaves a box.
#include "passes/kernel/gpu/duties.h"

struct box {
  enum stencil_argument_kind kind;
  int owner; // none if there is no such box
};

struct rule {
  enum duty duty;
  int owner, lag;
  const struct stencil_halo *halo; // around what the group stores, or null
  struct box box, hole;
};

// A bit for each rule.
struct verdicts {
  LLVMValueRef within, in_hole;
};

struct duties {
  struct marcher *marcher;
  LIST(struct rule) rules;
  LLVMTypeRef type;
  struct verdicts *across;   // by row: along all axes but the march
  LLVMValueRef *words, wait; // variables: by row; and for how many more turns those hold
};

// Lowers `wait`, unless that is null, to the turns until the answer changes.
static LLVMValueRef holds(LLVMBuilderRef ir, LLVMValueRef at, LLVMValueRef length,
                          LLVMValueRef *wait) {
  LLVMValueRef inside = build_compare(ir, LLVMIntULT, at, length);
  if (wait) {
    LLVMValueRef next = LLVMBuildSelect(ir, inside, length, build_int(ir, 0), "");
    *wait = build_intrinsic(ir, "llvm.umin", VALUES(*wait, build_op(ir, LLVMSub, next, at)));
  }
  return inside;
}

static LLVMValueRef is_in_halo(const struct marcher *marcher, const struct stencil_halo *halo,
                               int axis, LLVMValueRef distance, LLVMValueRef *wait) {
  const struct group *group = &marcher->group;
  if (!halo)
    return build_truth(group->ir, true);
  return holds(group->ir, group_shift(group, distance, halo->below[axis]),
               group_shift(group, marcher->reach[axis], halo->below[axis] + halo->above[axis]),
               wait);
}

static LLVMValueRef is_in_box(struct marcher *marcher, struct box box, int axis,
                              LLVMValueRef distance, LLVMValueRef *wait) {
  LLVMBuilderRef ir = marcher->group.ir;
  if (box.owner == STENCIL_NONE)
    return build_truth(ir, false);
  const struct nest *nest =
      box.kind == STENCIL_STAGE_SPAN ? marcher_stage(marcher, box.owner)->nest : NULL;
  LLVMValueRef span = nest ? marcher_stage_argument(marcher, box.kind, box.owner, axis,
                                                    nest->loops.items[plan_axis(nest, axis)]->count)
                           : marcher_field_argument(marcher, box.kind, box.owner, axis);
  LLVMValueRef first = build_from_word(ir, span, build_int_type(ir));
  LLVMValueRef length =
      build_from_word(ir, build_op_constant(ir, LLVMLShr, span, 32), build_int_type(ir));
  return holds(ir,
               build_op(ir, LLVMAdd, build_op(ir, LLVMSub, marcher->corner[axis], first), distance),
               length, wait);
}

static LLVMValueRef add_bit(const struct duties *duties, LLVMValueRef word, LLVMValueRef truth,
                            int bit) {
  LLVMBuilderRef ir = duties->marcher->group.ir;
  return build_op(ir, LLVMOr, word,
                  LLVMBuildSelect(ir, truth, LLVMConstInt(duties->type, 1ull << bit, false),
                                  LLVMConstNull(duties->type), ""));
}

// Along the axes from `first` up to `end`.
static struct verdicts judge(const struct duties *duties, int first, int end, int row,
                             LLVMValueRef *wait) {
  struct marcher *marcher = duties->marcher;
  LLVMBuilderRef ir = marcher->group.ir;
  struct verdicts all = {LLVMConstNull(duties->type), LLVMConstNull(duties->type)};
  EACH (rule, duties->rules) {
    LLVMValueRef within = build_truth(ir, true), in_hole = within;
    for (int axis = first; axis < end; axis++) {
      LLVMValueRef distance = marcher_distance(marcher, axis, row, rule.lag);
      within = build_op(ir, LLVMAnd, within, is_in_halo(marcher, rule.halo, axis, distance, wait));
      within = build_op(ir, LLVMAnd, within, is_in_box(marcher, rule.box, axis, distance, wait));
      in_hole = build_op(ir, LLVMAnd, in_hole, is_in_box(marcher, rule.hole, axis, distance, wait));
    }
    all.within = add_bit(duties, all.within, within, rule_at);
    all.in_hole = add_bit(duties, all.in_hole, in_hole, rule_at);
  }
  return all;
}

static void list_rules(struct duties *duties) {
  static const struct stencil_halo none;
  const struct schedule *schedule = duties->marcher->schedule;
  struct arena *arena = schedule->sequence->arena;
  for (int field = 0; field < schedule->field_count; field++) {
    const struct version *loaded = &schedule->versions.items[field];
    struct box box = {STENCIL_FIELD_SPAN, field};
    PUSH(arena, duties->rules,
         {DUTY_LOAD, field, loaded->lag - 1, &loaded->halo, box,
          (struct box){STENCIL_STAGE_SPAN, schedule->fields[field].overwriter}});
    if (schedule->fields[field].is_stored)
      PUSH(arena, duties->rules,
           {DUTY_STORE, field, versions_last(schedule, field)->lag, &none, box,
            (struct box){STENCIL_HOLE_SPAN, field}});
  }
  for (int stage = 0; stage < schedule->stage_count; stage++)
    PUSH(arena, duties->rules,
         {DUTY_STAGE, stage, schedule->stages[stage].lag, NULL,
          (struct box){STENCIL_STAGE_SPAN, stage}, (struct box){.owner = STENCIL_NONE}});
}

struct duties *duties_start(struct marcher *marcher) {
  LLVMBuilderRef ir = marcher->group.ir;
  struct arena *arena = marcher->group.nest->arena;
  int run = marcher->group.shape->run;
  struct duties *duties = NEW(arena, struct duties);
  *duties = (struct duties){.marcher = marcher,
                            .across = NEW_ARRAY(arena, struct verdicts, run),
                            .words = NEW_ARRAY(arena, LLVMValueRef, run),
                            .wait = build_variable(ir, build_int_type(ir), "wait")};
  list_rules(duties);
  duties->type = duties->rules.count > 32 ? build_word_type(ir) : build_int_type(ir);
  for (int row = 0; row < run; row++) {
    duties->across[row] = judge(duties, 0, marcher->schedule->march, row, NULL);
    duties->words[row] = build_variable(ir, duties->type, "duties");
  }
  LLVMBuildStore(ir, build_int(ir, 0), duties->wait);
  return duties;
}

void duties_update(const struct duties *duties) {
  struct marcher *marcher = duties->marcher;
  LLVMBuilderRef ir = marcher->group.ir;
  int march = marcher->schedule->march;
  LLVMValueRef wait = build_op_constant(ir, LLVMSub, build_load_variable(ir, duties->wait), 1);
  LLVMBuildStore(ir, wait, duties->wait);
  LLVMBasicBlockRef after =
      build_if(ir, build_compare(ir, LLVMIntSLE, wait, build_int(ir, 0)), "duties");
  wait = build_int(ir, INT32_MAX);
  struct verdicts along = judge(duties, march, march + 1, 0, &wait);
  LLVMBuildStore(ir, wait, duties->wait);
  for (int row = 0; row < marcher->group.shape->run; row++) {
    struct verdicts across = duties->across[row];
    LLVMValueRef in_hole = build_op(ir, LLVMAnd, across.in_hole, along.in_hole);
    LLVMBuildStore(ir,
                   build_op(ir, LLVMAnd, build_op(ir, LLVMAnd, across.within, along.within),
                            LLVMBuildNot(ir, in_hole, "")),
                   duties->words[row]);
  }
  build_fall_into(ir, after);
}

LLVMValueRef duties_has(const struct duties *duties, enum duty duty, int owner, int row) {
  LLVMBuilderRef ir = duties->marcher->group.ir;
  int bit = 0;
  while (duties->rules.items[bit].duty != duty || duties->rules.items[bit].owner != owner)
    bit++;
  return LLVMBuildIsNotNull(ir,
                            build_op(ir, LLVMAnd, build_load_variable(ir, duties->words[row]),
                                     LLVMConstInt(duties->type, 1ull << bit, false)),
                            "");
}
