// Every stage runs at every thread, and a choice afterwards keeps the old value beyond the stage's
// box. What it computes outside its halo is never stored. So no load of a point may fault, and no
// branch may be on poison.
#include "passes/kernel/gpu/stages.h"

struct stage_builder {
  struct point_builder point; // first, for its callbacks
  struct marcher *marcher;
  int index, row;
  LLVMValueRef values[STENCIL_MAX_FIELDS]; // variables, for the fields that it stores to
};

static LLVMValueRef take_invariant(struct point_builder *point, LLVMValueRef value) {
  struct stage_builder *stage = (struct stage_builder *)point;
  struct group *group = &stage->marcher->group;
  int word = (int)(intptr_t)map_get(&point->nest->plan->kernel_words, value) - 1;
  if (word < 0 || kind_of(value) == LLVMStructTypeKind || kind_of(value) == LLVMArrayTypeKind ||
      build_words_for(group->ir, LLVMTypeOf(value)) != 1) {
    group->refusal = "it needs a value that is not one word";
    return LLVMConstNull(LLVMTypeOf(value));
  }
  return build_from_word(
      group->ir,
      marcher_stage_argument(stage->marcher, STENCIL_STAGE_WORD, stage->index, word, value),
      LLVMTypeOf(value));
}

// Of an array that is no field.
static LLVMValueRef load_directly(struct stage_builder *stage, const struct access *access,
                                  LLVMTypeRef type) {
  struct marcher *marcher = stage->marcher;
  LLVMBuilderRef ir = marcher->group.ir;
  LLVMValueRef parts[3];
  static const enum stencil_argument_kind kinds[] = {STENCIL_ARRAY_BUFFER, STENCIL_ARRAY_BASE,
                                                     STENCIL_ARRAY_SIZE};
  for (int i = 0; i < 3; i++)
    parts[i] = marcher_stage_argument(marcher, kinds[i], stage->index, access->array->index,
                                      access->array->base);
  LLVMValueRef offset = build_op(ir, LLVMSub, point_address(&stage->point, access), parts[1]);
  offset = build_op_constant(ir, LLVMAnd, LLVMBuildFreeze(ir, offset, ""), -access->size);
  return group_load_if(&marcher->group, type, group_pointer_at(&marcher->group, parts[0], offset),
                       build_compare(ir, LLVMIntULT, offset, parts[2]));
}

static LLVMValueRef build_access(struct point_builder *point, const struct access *access,
                                 LLVMTypeRef type, LLVMValueRef stored) {
  struct stage_builder *stage = (struct stage_builder *)point;
  LLVMBuilderRef ir = point->copier.builder;
  const struct field_tap *tap = fields_tap_of(marcher_stage(stage->marcher, stage->index), access);
  if (!tap)
    return load_directly(stage, access, type);
  LLVMValueRef own = stage->values[tap->field];
  if (stored)
    return LLVMBuildStore(ir, stored, own);
  return own && !tap->offsets[0] && !tap->offsets[1] && !tap->offsets[2]
             ? build_load_variable(ir, own)
             : columns_read(&stage->marcher->columns, stage->index, tap, stage->row);
}

struct stage_builder *stages_start(struct marcher *marcher, int index) {
  struct stage_builder *stage = NEW(marcher->group.nest->arena, struct stage_builder);
  *stage = (struct stage_builder){.point = {.invariant = take_invariant, .access = build_access},
                                  .marcher = marcher,
                                  .index = index};
  point_start(&stage->point, marcher_stage(marcher, index)->nest, marcher->schedule->march + 1);
  EACH (version, marcher->schedule->versions)
    if (version.stage == index)
      stage->values[version.field] =
          build_variable(marcher->group.ir, marcher_field(marcher, version.field)->type, "value");
  return stage;
}

void stages_build(struct stage_builder *stage, int row, LLVMValueRef counts) {
  struct marcher *marcher = stage->marcher;
  int index = stage->index;
  const struct schedule *schedule = marcher->schedule;
  const struct scheduled_stage *scheduled = &schedule->stages[index];
  LLVMBuilderRef ir = marcher->group.ir;
  LLVMValueRef old[STENCIL_MAX_FIELDS] = {0}, counters[STENCIL_MAX_DEPTH];
  for (int field = 0; field < schedule->field_count; field++) {
    int before = scheduled->before[field];
    if (!stage->values[field])
      continue;
    old[field] = columns_own(&marcher->columns, before, row,
                             scheduled->lag - schedule->versions.items[before].lag);
    LLVMBuildStore(ir, old[field], stage->values[field]);
  }
  for (int axis = 0; axis <= schedule->march; axis++) {
    LLVMValueRef counter =
        build_op(ir, LLVMAdd, marcher->corner[axis],
                 group_shift(&marcher->group, marcher_distance(marcher, axis, row, scheduled->lag),
                             -marcher_stage(marcher, index)->shift[axis]));
    counters[plan_axis(stage->point.nest, axis)] =
        LLVMBuildSExt(ir, counter, build_word_type(ir), "");
  }
  stage->row = row;
  point_build(&stage->point, counters);
  for (int field = 0; field < schedule->field_count; field++)
    if (old[field])
      columns_push(&marcher->columns, scheduled->after[field], row,
                   LLVMBuildSelect(ir, counts, build_load_variable(ir, stage->values[field]),
                                   old[field], ""));
}
