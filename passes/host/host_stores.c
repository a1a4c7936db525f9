#include "passes/host/host_stores.h"

#include "passes/host/deliveries.h"
#include "passes/host/sync_calls.h"
#include "passes/normalise/errors.h"
#include "passes/support/bridge.h"
#include "passes/support/copier.h"

#include <stddef.h>

enum { FARTHEST = 200 };

static bool is_number(LLVMValueRef value) {
  LLVMTypeKind kind = kind_of(value);
  return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || kind == LLVMHalfTypeKind ||
         (kind == LLVMIntegerTypeKind && bits_of(value) <= 64);
}

// Under -frounding-math, metadata follows them.
static int count_inputs(LLVMValueRef instruction) {
  int count = opcode_of(instruction) == LLVMCall ? (int)LLVMGetNumArgOperands(instruction)
                                                 : LLVMGetNumOperands(instruction);
  while (count && kind_of(operand(instruction, count - 1)) == LLVMMetadataTypeKind)
    count--;
  return count;
}

static bool can_wait(struct effects *effects, LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  if (!is_number(instruction) || opcode == LLVMPHI)
    return false;
  if (opcode == LLVMLoad)
    return effect_of(effects, instruction) == EFFECT_ACCESS;
  for (int i = 0; i < count_inputs(instruction); i++)
    if (!is_number(operand(instruction, i)))
      return false;
  enum effect effect = effect_of(effects, instruction);
  return effect == EFFECT_NONE || effect == EFFECT_LIBRARY;
}

static bool is_used_only_by(LLVMValueRef value, const struct map *set) {
  EACH_USER (user, value)
    if (!map_get(set, user))
      return false;
  return LLVMGetFirstUse(value);
}

value_list host_stores_find(struct effects *effects, LLVMValueRef store) {
  struct arena *arena = effects->arena;
  value_list candidates = {0}, statement = {0};
  if (!is_number(operand(store, 0)))
    return statement;
  struct map feeding = {0}, waiting = {0};
  map_put(arena, &feeding, store, store);
  int distance = 0;
  // A call of math.h may turn out to be of the program's own function, so it passes no access.
  bool has_passed_access = false;
  for (LLVMValueRef at = store; (at = LLVMGetPreviousInstruction(at)) && distance++ < FARTHEST;) {
    struct summary summary = effects_summary(effects, at);
    bool feeds = can_wait(effects, at) && is_used_only_by(at, &feeding);
    if (summary.writes || (summary.calls_library && (has_passed_access || !feeds)) ||
        ir_calls(at, "llvm.lifetime.end") || ir_calls(at, "llvm.stackrestore"))
      break;
    has_passed_access |= summary.touches && !feeds;
    if (feeds) {
      map_put(arena, &feeding, at, at);
      PUSH(arena, candidates, at);
    }
  }

  // What depends on no load, and is no call after one, is computed at once.
  int loads = 0, words = 2;
  for (int i = candidates.count - 1; i >= 0; i--) {
    LLVMValueRef candidate = candidates.items[i];
    int captured = 0;
    for (int k = 0; k < count_inputs(candidate); k++)
      captured += !map_get(&waiting, operand(candidate, k));
    if (opcode_of(candidate) != LLVMLoad && captured == count_inputs(candidate) &&
        !(loads && effect_of(effects, candidate) == EFFECT_LIBRARY))
      continue;
    loads += opcode_of(candidate) == LLVMLoad;
    words += captured;
    map_put(arena, &waiting, candidate, candidate);
    PUSH(arena, statement, candidate);
  }
  if (loads > STENCIL_MAX_LOADS || words > STENCIL_MAX_STORE_WORDS)
    statement.count = 0;
  PUSH(arena, statement, store);
  return statement;
}

struct outliner {
  struct copier copier; // first, for its callback
  LLVMValueRef function;
  value_list words; // the host's values
};

static LLVMValueRef load_word(const struct outliner *outliner, LLVMValueRef value, int index) {
  return build_load_value(outliner->copier.builder, LLVMTypeOf(value),
                          LLVMGetParam(outliner->function, 0), index);
}

static LLVMValueRef capture(struct copier *copier, LLVMValueRef value) {
  struct outliner *outliner = (struct outliner *)copier;
  PUSH(copier->arena, outliner->words, value);
  return load_word(outliner, value, outliner->words.count - 1);
}

static void build_function_of(struct outliner *outliner, value_list statement,
                              struct stencil_store *table) {
  struct copier *copier = &outliner->copier;
  LLVMBuilderRef ir = copier->builder;
  LLVMValueRef store = statement.items[statement.count - 1];
  LLVMValueRef host = LLVMGetBasicBlockParent(block_of(store));
  LLVMModuleRef module = LLVMGetGlobalParent(host);
  LLVMTypeRef pointer = build_pointer_type(ir);
  outliner->function = build_helper(
      ir, module, arena_print(copier->arena, "%s.store", ir_name(host)), NULL, 1, &pointer);
  bridge_copy_target(outliner->function, host);
  if (ir_has_attribute(host, "strictfp"))
    ir_add_attribute(outliner->function, "strictfp", 0);

  PUSH(copier->arena, outliner->words, ir_address(store));
  EACH (load, statement)
    if (opcode_of(load) == LLVMLoad)
      PUSH(copier->arena, outliner->words, ir_address(load));
  EACH (instruction, statement) {
    if (!is_access(instruction)) {
      copier_copy(copier, instruction);
      continue;
    }
    int index = instruction == store ? 0 : (int)++table->load_count;
    table->sizes[index] = (uint8_t)ir_size_of(module, ir_accessed_type(instruction));
    // Two accesses to one address each have a word, since the runtime may redirect a load.
    copier_set(copier, ir_address(instruction),
               load_word(outliner, ir_address(instruction), index));
    copier_copy(copier, instruction);
  }
  LLVMBuildRetVoid(ir);
  table->word_count = outliner->words.count;
}

static bool only_scales(struct arena *arena, value_list statement) {
  LLVMValueRef value = statement.items[0], store = statement.items[statement.count - 1];
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(block_of(store)));
  bool scales = opcode_of(value) == LLVMLoad && is_real(value);
  for (int i = 1; scales && i < statement.count - 1; value = statement.items[i++])
    scales = deliveries_scaled_operand(statement.items[i], value) != STENCIL_NONE &&
             ir_only_user(value) == statement.items[i] && is_real(statement.items[i]);
  struct nest file = {.arena = arena, .module = module};
  return scales && operand(store, 0) == value && !errors_or_flags_are_read(&file) &&
         (statement.count == 2 || !errors_file_reads_errno(&file));
}

static LLVMValueRef emit_table(LLVMValueRef function, const struct stencil_store *table) {
  enum { START = offsetof(struct stencil_store, load_count) };
  LLVMValueRef parts[] = {function,
                          LLVMConstStringInContext2(context_of(function), (char *)table + START,
                                                    sizeof *table - START, true)};
  return ir_add_table(LLVMGetGlobalParent(function),
                      LLVMConstStructInContext(context_of(function), parts, 2, false));
}

void host_stores_defer(struct arena *arena, LLVMBuilderRef ir, value_list statement) {
  struct outliner outliner = {.copier = {.arena = arena, .builder = ir, .find = capture}};
  struct stencil_store table;
  memset(&table, 0, sizeof table);
  build_function_of(&outliner, statement, &table);
  table.scales = only_scales(arena, statement);

  LLVMValueRef store = statement.items[statement.count - 1];
  EACH (instruction, statement)
    if (instruction != store)
      bridge_move_before(instruction, store);
  LLVMBasicBlockRef after = sync_open_instead(ir, statement.items[0], store);
  sync_give_cause(ir, "a store cannot wait");
  value_list arguments = {0};
  PUSH(arena, arguments, emit_table(outliner.function, &table));
  EACH (value, outliner.words)
    PUSH(arena, arguments, build_to_word(ir, LLVMBuildFreeze(ir, value, "")));
  build_variadic_call(ir, STENCIL_PREFIX "store", 1, arguments.count, arguments.items);
  sync_close(ir, after);
}
