// A group marches along the outermost axis. In each turn it loads a plane of each field, runs every
// stage on one plane, and stores the last version of each field. Groups overlap by the halo.
#include "passes/kernel/gpu/sequence.h"

#include "passes/kernel/gpu/duties.h"
#include "passes/kernel/gpu/stages.h"

// Variables of a field: the offset of the thread's first row in this turn's plane, and what each
// row has loaded for the next turn.
struct cursor {
  LLVMValueRef offset, *next;
};

static LLVMValueRef build_way(struct marcher *marcher, int field, int axis, LLVMValueRef count) {
  LLVMBuilderRef ir = marcher->group.ir;
  return build_op(ir, LLVMMul, LLVMBuildSExt(ir, count, build_word_type(ir), ""),
                  marcher_field_argument(marcher, STENCIL_FIELD_STRIDE, field, axis));
}

static LLVMValueRef build_pointer(struct marcher *marcher, const struct cursor *cursor, int field,
                                  bool stores, int row, int lag) {
  const struct group *group = &marcher->group;
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef way =
      marcher_field_argument(marcher, stores ? STENCIL_TO_ORIGIN : STENCIL_FROM_ORIGIN, field, 0);
  way = build_op(ir, LLVMSub, way,
                 build_way(marcher, field, marcher->schedule->march, build_int(ir, lag)));
  LLVMValueRef buffer =
      marcher_field_argument(marcher, stores ? STENCIL_TO_BUFFER : STENCIL_FROM_BUFFER, field, 0);
  LLVMValueRef offset = build_op(ir, LLVMAdd, build_load_variable(ir, cursor->offset),
                                 build_way(marcher, field, 1, build_int(ir, row)));
  return group_pointer_at(group, group_pointer_at(group, buffer, way), offset);
}

// Takes what the last turn has loaded, and starts the load for the next.
static void load(struct marcher *marcher, const struct cursor *cursor, int field, int row,
                 LLVMValueRef wanted) {
  LLVMBuilderRef ir = marcher->group.ir;
  int lag = marcher->schedule->versions.items[field].lag - 1;
  columns_push(&marcher->columns, field, row, build_load_variable(ir, cursor->next[row]));
  LLVMValueRef pointer = build_pointer(marcher, cursor, field, false, row, lag);
  LLVMBuildStore(
      ir, group_load_if(&marcher->group, marcher_field(marcher, field)->type, pointer, wanted),
      cursor->next[row]);
}

static void store(struct marcher *marcher, const struct cursor *cursor, int field, int row,
                  LLVMValueRef wanted) {
  const struct version *last = versions_last(marcher->schedule, field);
  int version = (int)(last - marcher->schedule->versions.items);
  LLVMBasicBlockRef after = build_if(marcher->group.ir, wanted, "store");
  group_access_at(&marcher->group, build_pointer(marcher, cursor, field, true, row, last->lag),
                  (unsigned)marcher_field(marcher, field)->size, NULL,
                  columns_own(&marcher->columns, version, row, 0));
  build_fall_into(marcher->group.ir, after);
}

// Fields with the same strides share an offset.
static int first_alike(const struct marcher *marcher, int field) {
  int alike = 0;
  while (memcmp(marcher_field(marcher, alike)->strides, marcher_field(marcher, field)->strides,
                sizeof(int64_t[3])) != 0 ||
         marcher_field(marcher, alike)->size != marcher_field(marcher, field)->size)
    alike++;
  return alike;
}

// The mask keeps the optimiser from giving each address an induction variable of its own.
static void advance(struct marcher *marcher, const struct cursor *cursor, int field) {
  LLVMBuilderRef ir = marcher->group.ir;
  LLVMValueRef offset =
      build_op(ir, LLVMAdd, build_load_variable(ir, cursor->offset),
               build_way(marcher, field, marcher->schedule->march, build_int(ir, 1)));
  LLVMBuildStore(ir, build_op_constant(ir, LLVMAnd, offset, -marcher_field(marcher, field)->size),
                 cursor->offset);
}

static void build_turn(struct marcher *marcher, const struct cursor *cursors,
                       struct stage_builder *const *stages, const struct duties *duties) {
  const struct schedule *schedule = marcher->schedule;
  int run = marcher->group.shape->run;
  duties_update(duties);
  for (int field = 0; field < schedule->field_count; field++)
    for (int row = 0; row < run; row++)
      load(marcher, &cursors[field], field, row, duties_has(duties, DUTY_LOAD, field, row));
  for (int stage = 0; stage < schedule->stage_count; stage++)
    for (int row = 0; row < run; row++)
      stages_build(stages[stage], row, duties_has(duties, DUTY_STAGE, stage, row));
  for (int field = 0; field < schedule->field_count; field++)
    for (int row = 0; row < run && schedule->fields[field].is_stored; row++)
      store(marcher, &cursors[field], field, row, duties_has(duties, DUTY_STORE, field, row));
  for (int field = 0; field < schedule->field_count; field++)
    if (first_alike(marcher, field) == field)
      advance(marcher, &cursors[field], field);
  columns_turn(&marcher->columns);
}

static void start_cursor(struct marcher *marcher, struct cursor *cursors, int field) {
  struct cursor *cursor = &cursors[field];
  LLVMBuilderRef ir = marcher->group.ir;
  int run = marcher->group.shape->run;
  cursor->next = NEW_ARRAY(marcher->group.nest->arena, LLVMValueRef, run);
  for (int row = 0; row < run; row++)
    cursor->next[row] = build_variable(ir, marcher_field(marcher, field)->type, "next");
  LLVMValueRef offset = build_word(ir, 0);
  for (int axis = 0; axis <= marcher->schedule->march; axis++) {
    LLVMValueRef place = build_op(ir, LLVMAdd, marcher->corner[axis], marcher->local[axis]);
    offset = build_op(ir, LLVMAdd, offset, build_way(marcher, field, axis, place));
  }
  int alike = first_alike(marcher, field);
  cursor->offset =
      alike < field ? cursors[alike].offset : build_variable(ir, build_word_type(ir), "offset");
  LLVMBuildStore(ir, offset, cursor->offset);
}

static void build_march(struct marcher *marcher) {
  const struct schedule *schedule = marcher->schedule;
  struct group *group = &marcher->group;
  int march = schedule->march, first = 0, last_lag = INT32_MIN;
  EACH (version, schedule->versions) {
    int start = version.lag - version.halo.below[march] - 1;
    first = start < first ? start : first;
    if (schedule->fields[version.field].is_stored && version.lag > last_lag)
      last_lag = version.lag;
  }
  marcher->local[march] = build_int(group->ir, first);
  struct cursor cursors[STENCIL_MAX_FIELDS] = {0};
  struct stage_builder *stages[STENCIL_MAX_STAGES] = {0};
  for (int field = 0; field < schedule->field_count; field++)
    start_cursor(marcher, cursors, field);
  for (int stage = 0; stage < schedule->stage_count; stage++)
    stages[stage] = stages_start(marcher, stage);
  const struct duties *duties = duties_start(marcher);
  struct built_loop loop =
      build_loop(group->ir, build_int(group->ir, 0),
                 group_shift(group, marcher->reach[march], last_lag - first), 1);
  marcher->local[march] = group_shift(group, loop.counter, first);
  LLVMBasicBlockRef head = LLVMGetInsertBlock(group->ir);
  build_turn(marcher, cursors, stages, duties);
  group_freeze_branches(group, head);
  group_end_sharing(group, loop);
}

bool sequence_build(struct nest *nest, struct kernels *kernels, enum stencil_image_kind kind,
                    LLVMModuleRef module) {
  const struct gpu_shape *shape = &nest->plan->shapes[GPU_SEQUENCE][kind];
  LLVMBuilderRef ir = nest->builder;
  struct marcher marcher = {
      .group = {.nest = nest, .shape = shape, .ir = ir},
      .schedule = versions_schedule(nest->plan->sequence, shape->steps),
      .arguments = {nest->arena, ir, .grid_words = 2 * nest->grid + STENCIL_LAUNCH_WORDS}};
  struct group *group = &marcher.group;
  group->function = build_new_function(ir, module, kernels->entries[GPU_SEQUENCE], NULL, 0, NULL);
  group->thread = group_thread(group);
  marcher_place(&marcher);
  build_march(&marcher);
  LLVMBuildRetVoid(ir);
  group->function = arguments_finish(&marcher.arguments, &kernels->arguments[kind]);
  if (group->function)
    group_set_attributes(group);
  return group->function && !group->refusal;
}
