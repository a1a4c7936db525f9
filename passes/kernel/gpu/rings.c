#include "passes/kernel/gpu/rings.h"

LLVMValueRef *ring_start(const struct group *group, int slots, int64_t slot_bytes) {
  LLVMValueRef *starts = NEW_ARRAY(group->nest->arena, LLVMValueRef, slots + 1);
  for (int slot = 0; slot < slots; slot++) {
    starts[slot] = build_variable(group->ir, build_int_type(group->ir), "slot");
    LLVMBuildStore(group->ir, build_int(group->ir, slot * slot_bytes), starts[slot]);
  }
  return starts;
}

void ring_turn(const struct group *group, const LLVMValueRef *starts, int slots) {
  LLVMValueRef start = slots ? build_load_variable(group->ir, starts[slots - 1]) : NULL;
  for (int slot = 0; slot < slots; slot++) {
    LLVMValueRef older = build_load_variable(group->ir, starts[slot]);
    LLVMBuildStore(group->ir, start, starts[slot]);
    start = older;
  }
}

// From what never changes to the constant, so that a turn adds once for each of the first.
LLVMValueRef ring_element(const struct group *group, LLVMValueRef ring, LLVMValueRef start,
                          LLVMValueRef number, int64_t constant) {
  LLVMBuilderRef ir = group->ir;
  LLVMTypeRef type = LLVMGetElementType(LLVMGlobalGetValueType(ring));
  number = group_peel_constant(number, 1, &constant);
  start = build_load_variable(ir, start);
  LLVMValueRef pointer =
      group_pointer_at(group, LLVMBuildGEP2(ir, type, ring, &number, 1, ""), start);
  return LLVMBuildGEP2(ir, type, pointer, (LLVMValueRef[]){build_int(ir, constant)}, 1, "");
}
