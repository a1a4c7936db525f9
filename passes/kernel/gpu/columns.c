// All rings of a size turn together, slot by slot, so that a turn needs one address for each slot.
#include "passes/kernel/gpu/columns.h"

#include "passes/kernel/gpu/rings.h"

static const struct field *field_of(const struct columns *columns, int version) {
  const struct schedule *schedule = columns->schedule;
  return &schedule->sequence->fields.items[schedule->versions.items[version].field];
}

static LLVMValueRef *column_of(const struct columns *columns, int version, int row) {
  int length = columns->schedule->versions.items[version].oldest + 1;
  return columns->variables[version] + (ptrdiff_t)row * length;
}

static LLVMTypeRef bits_type(const struct columns *columns, int size_log) {
  return LLVMIntTypeInContext(build_context(columns->group->ir), 8u << size_log);
}

void columns_allocate(struct columns *columns) {
  const struct group *group = columns->group;
  const struct schedule *schedule = columns->schedule;
  struct arena *arena = group->nest->arena;
  columns->variables = NEW_ARRAY(arena, LLVMValueRef *, schedule->versions.count);
  EACH (version, schedule->versions) {
    int count = group->shape->run * (version.oldest + 1);
    columns->variables[version_at] = NEW_ARRAY(arena, LLVMValueRef, count);
    for (int i = 0; i < count; i++)
      columns->variables[version_at][i] =
          build_variable(group->ir, field_of(columns, version_at)->type, "column");
  }
  for (int size_log = 0; size_log < 4; size_log++) {
    int64_t slot = versions_slot(schedule, size_log, columns->width, columns->plane);
    if (!slot)
      continue;
    columns->rings[size_log] =
        group_add_local(group, bits_type(columns, size_log), slot * schedule->slots,
                        arena_print(arena, "rings%d", 1 << size_log));
    columns->starts[size_log] = ring_start(group, schedule->slots, slot << size_log);
  }
}

// Of the element so far from the thread's first, in the slot that was filled so many turns ago.
static LLVMValueRef ring_at(const struct columns *columns, int version, int turns_ago,
                            int64_t distance) {
  const struct schedule *schedule = columns->schedule;
  int size_log = __builtin_ctz((unsigned)field_of(columns, version)->size);
  distance += versions_margin(schedule, columns->width) +
              schedule->versions.items[version].ring * columns->plane;
  return ring_element(columns->group, columns->rings[size_log],
                      columns->starts[size_log][turns_ago], columns->number, distance);
}

LLVMValueRef columns_own(const struct columns *columns, int version, int row, int age) {
  return build_load_variable(columns->group->ir, column_of(columns, version, row)[age]);
}

void columns_push(const struct columns *columns, int version, int row, LLVMValueRef value) {
  LLVMBuilderRef ir = columns->group->ir;
  const struct version *own = &columns->schedule->versions.items[version];
  for (int age = own->oldest; age >= 0; age--)
    LLVMBuildStore(ir, age ? columns_own(columns, version, row, age - 1) : value,
                   column_of(columns, version, row)[age]);
  if (!own->newest_side)
    return;
  int size = field_of(columns, version)->size;
  value = LLVMBuildBitCast(ir, columns_own(columns, version, row, own->newest_side - 1),
                           bits_type(columns, __builtin_ctz((unsigned)size)), "");
  group_access_at(columns->group, ring_at(columns, version, 0, row * columns->width),
                  (unsigned)size, NULL, value);
}

LLVMValueRef columns_read(const struct columns *columns, int stage, const struct field_tap *tap,
                          int row) {
  const struct schedule *schedule = columns->schedule;
  int version = schedule->stages[stage].before[tap->field];
  int age = versions_age(schedule, stage, tap), size = tap->access->size;
  row += schedule->march == 2 ? tap->offsets[1] : 0;
  if (!tap->offsets[0] && row >= 0 && row < columns->group->shape->run)
    return columns_own(columns, version, row, age);
  int turns_ago = age - schedule->versions.items[version].newest_side + 1;
  LLVMValueRef bits = group_access_at(
      columns->group, ring_at(columns, version, turns_ago, row * columns->width + tap->offsets[0]),
      (unsigned)size, bits_type(columns, __builtin_ctz((unsigned)size)), NULL);
  return LLVMBuildBitCast(columns->group->ir, bits, tap->access->type, "");
}

void columns_turn(const struct columns *columns) {
  for (int size_log = 0; size_log < 4; size_log++)
    if (columns->rings[size_log])
      ring_turn(columns->group, columns->starts[size_log], columns->schedule->slots);
  if (columns->schedule->slots)
    group_barrier(columns->group);
}
