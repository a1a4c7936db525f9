// Meanwhile each is a load from a global of its own, which goes if nothing needs it.
#include "passes/kernel/gpu/arguments.h"

#include "passes/support/bridge.h"

enum { GRID_WORD = -1 };

static bool is_buffer(int kind) {
  return kind != GRID_WORD && kind <= STENCIL_TO_BUFFER;
}

static LLVMTypeRef type_of(LLVMBuilderRef ir, bool is_buffer) {
  return is_buffer ? LLVMPointerTypeInContext(build_context(ir), NEUTRAL_GLOBAL_SPACE)
                   : build_word_type(ir);
}

static int find_slot(struct arguments *arguments, struct slot wanted) {
  LLVMBuilderRef ir = arguments->ir;
  EACH (slot, arguments->slots)
    if (slot.kind == wanted.kind && slot.index == wanted.index && slot.guess == wanted.guess)
      return slot_at;
  LLVMBasicBlockRef here = LLVMGetInsertBlock(ir);
  LLVMValueRef next = bridge_insertion_point(ir);
  LLVMTypeRef type = type_of(ir, is_buffer(wanted.kind));
  wanted.global = LLVMAddGlobal(build_module(ir), type, "argument");
  LLVMPositionBuilderBefore(ir,
                            LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(build_function(ir))));
  wanted.value = LLVMBuildLoad2(ir, type, wanted.global, "");
  LLVMPositionBuilder(ir, here, next);
  PUSH(arguments->arena, arguments->slots, wanted);
  return arguments->slots.count - 1;
}

LLVMValueRef arguments_get(struct arguments *arguments, enum stencil_argument_kind kind, int owner,
                           int index, uint64_t guess) {
  int slot = find_slot(arguments, (struct slot){(int)kind, index, .guess = guess});
  struct stencil_argument use = {slot, kind, owner, index};
  bool is_new = true;
  EACH (old, arguments->uses)
    is_new &= memcmp(&old, &use, sizeof use) != 0;
  if (is_new)
    PUSH(arguments->arena, arguments->uses, use);
  return arguments->slots.items[slot].value;
}

LLVMValueRef arguments_grid_word(struct arguments *arguments, int index) {
  int slot = find_slot(arguments, (struct slot){GRID_WORD, .index = index});
  return arguments->slots.items[slot].value;
}

// Gives each slot that is used its place among the parameters.
static int *number_slots(const struct arguments *arguments, struct argument_table *table) {
  int *places = NEW_ARRAY(arguments->arena, int, arguments->slots.count), count = 0;
  for (int takes_words = 0; takes_words < 2; takes_words++) {
    table->buffers = count;
    EACH (slot, arguments->slots)
      if (slot.kind != GRID_WORD && is_buffer(slot.kind) != takes_words)
        places[slot_at] = LLVMGetFirstUse(slot.global) ? count++ : STENCIL_NONE;
  }
  table->words = count - table->buffers;
  EACH (slot, arguments->slots)
    if (slot.kind == GRID_WORD)
      places[slot_at] = count + slot.index;
  EACH (use, arguments->uses)
    if (places[use.slot] != STENCIL_NONE)
      PUSH(arguments->arena, table->uses, {places[use.slot], use.kind, use.owner, use.index});
  return places;
}

static LLVMValueRef move_to_new_function(LLVMValueRef old, int count, LLVMTypeRef *types,
                                         const char *name) {
  LLVMSetValueName2(old, "", 0);
  LLVMValueRef function = LLVMAddFunction(
      LLVMGetGlobalParent(old), name,
      LLVMFunctionType(LLVMVoidTypeInContext(context_of(old)), types, count, false));
  for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(old));) {
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(function, block);
  }
  LLVMDeleteFunction(old);
  return function;
}

LLVMValueRef arguments_finish(struct arguments *arguments, struct argument_table *table) {
  LLVMBuilderRef ir = arguments->ir;
  LLVMValueRef old = build_function(ir);
  bridge_run_passes(old, "sroa,adce");
  const int *places = number_slots(arguments, table);
  int count = table->buffers + table->words + arguments->grid_words;
  if (count > STENCIL_MAX_ARGUMENTS)
    return NULL;
  LLVMTypeRef types[STENCIL_MAX_ARGUMENTS];
  for (int i = 0; i < count; i++)
    types[i] = type_of(ir, i < table->buffers);
  LLVMValueRef function =
      move_to_new_function(old, count, types, arena_print(arguments->arena, "%s", ir_name(old)));
  EACH (slot, arguments->slots) {
    if (LLVMGetFirstUse(slot.global))
      ir_replace(slot.value, LLVMGetParam(function, (unsigned)places[slot_at]));
    LLVMDeleteGlobal(slot.global);
  }
  LLVMClearInsertionPosition(ir);
  return function;
}
