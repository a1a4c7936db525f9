#include "passes/host/other_files.h"

#include "passes/host/effects.h"
#include "passes/host/host.h"
#include "passes/host/sync_calls.h"
#include "passes/nest/region.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/maths.h"
#include "passes/support/bridge.h"
#include "passes/support/callees.h"
#include "passes/support/library.h"

#include <ctype.h>

// In instructions. A helper is a function without a region, such as a source term or a probe.
enum { LONGEST_COPY = 10000, LONGEST_HELPER = 200, ALL_HELPERS = 2000 };

static bool has_own_name(LLVMValueRef function) {
  static const char *const reserved[] = {"__", "_ZSt", "_ZNSt", "_ZNKSt", "_ZNSo", "_Zn", "_Zd"};
  const char *name = ir_name(function);
  for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++)
    if (!strncmp(name, reserved[i], strlen(reserved[i])))
      return false;
  for (const char *at = name; *at; at++)
    if (!isalnum((unsigned char)*at) && *at != '_')
      return false;
  return *name && LLVMGetLinkage(function) == LLVMExternalLinkage && strcmp(name, "main") != 0;
}

bool other_files_is_call(LLVMValueRef instruction) {
  LLVMValueRef callee = ir_callee(instruction);
  return callee && LLVMIsDeclaration(callee) && has_own_name(callee) &&
         !ir_has_attribute(callee, "noreturn") && !ir_has_attribute(callee, "returns_twice") &&
         !library_has(ir_name(callee)) && !maths_is_known(instruction) &&
         !callees_is_library_copy(instruction) && !errors_is_inquiry(instruction) &&
         bridge_touches_memory(instruction) && !bridge_is_library_function(callee);
}

static bool is_bumped(struct flow_loop *loop, LLVMValueRef load) {
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(block_of(load)));
  int64_t offset, other;
  LLVMValueRef base = bridge_strip_offsets(ir_address(load), module, &offset);
  EACH_BLOCK (block, LLVMGetBasicBlockParent(block_of(load)))
    if (flow_contains(loop, block))
      EACH_INSTRUCTION (store, block)
        if (opcode_of(store) == LLVMStore && opcode_of(operand(store, 0)) == LLVMAdd &&
            bridge_strip_offsets(ir_address(store), module, &other) == base && other == offset)
          return true;
  return false;
}

// As a pointer that an inner loop steps, and that goes on from there.
static bool ends_inner_walk(struct flow_loop *loop, LLVMValueRef value, int depth) {
  LLVMOpcode opcode = opcode_of(value);
  if (!depth || !opcode || !flow_contains(loop, block_of(value)) ||
      block_of(value) == flow_header(loop))
    return false;
  for (int i = 0; opcode == LLVMPHI && i < LLVMGetNumOperands(value); i++)
    if (ends_inner_walk(loop, operand(value, i), depth - 1))
      return true;
  return opcode == LLVMGetElementPtr || opcode == LLVMAdd;
}

// A remainder, as in u[t % 2], stays among a few values.
static bool advances_by(struct flow_loop *loop, LLVMValueRef value, int depth, bool looks_closely) {
  LLVMOpcode opcode = opcode_of(value);
  if (!depth || !opcode || !flow_contains(loop, block_of(value)) || opcode == LLVMSRem ||
      opcode == LLVMURem || opcode == LLVMAnd)
    return false;
  if (opcode == LLVMPHI && block_of(value) == flow_header(loop)) {
    LLVMValueRef next = flow_latch(loop) ? ir_incoming(value, flow_latch(loop)) : value;
    return opcode_of(next) == LLVMAdd || opcode_of(next) == LLVMGetElementPtr ||
           (opcode_of(next) == LLVMSub && operand(next, 0) == value) ||
           (looks_closely && ends_inner_walk(loop, next, 3));
  }
  if (looks_closely && opcode == LLVMLoad && is_integer(value))
    return is_bumped(loop, value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (advances_by(loop, operand(value, i), depth - 1, looks_closely))
      return true;
  return false;
}

enum { DEEPEST = 7 };

static bool advances(struct flow_loop *loop, LLVMValueRef value) {
  return advances_by(loop, value, DEEPEST, false);
}

static bool walks_an_array(const struct flow *flow, struct flow_loop *loop) {
  for (int i = 0; i < flow_block_count(flow); i++)
    if (flow_loop_of(flow, flow_block(flow, i)) == loop)
      EACH_INSTRUCTION (access, flow_block(flow, i))
        if (is_access(access) && advances(loop, ir_address(access)))
          return true;
  return false;
}

static bool is_constant_data(LLVMValueRef value) {
  return LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value);
}

static bool has_companion(LLVMValueRef call) {
  EACH_INSTRUCTION (other, block_of(call))
    if (other != call && other_files_is_call(other))
      return true;
  return opcode_of(call) == LLVMInvoke && ir_callee(terminator_of(LLVMGetNormalDest(call)));
}

bool other_files_advances(struct flow_loop *loop, LLVMValueRef value) {
  return advances_by(loop, value, DEEPEST, true);
}

bool other_files_passes_part(struct flow_loop *loop, LLVMValueRef call) {
  for (int i = 0; loop && i < (int)LLVMGetNumArgOperands(call); i++)
    if (is_pointer(operand(call, i)) && other_files_advances(loop, operand(call, i)))
      return true;
  return false;
}

bool other_files_may_sweep(const struct flow *flow, struct flow_loop *loop, bool is_outermost,
                           LLVMValueRef call) {
  bool has_data = false, counts = false, is_void = kind_of(call) == LLVMVoidTypeKind;
  for (int i = 0; i < (int)LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = operand(call, i);
    counts |= loop && advances(loop, argument);
    has_data |= is_pointer(argument) && !is_constant_data(argument);
  }
  if ((!is_void && !has_data) || other_files_passes_part(loop, call))
    return false;
  if (!loop)
    return has_companion(call);
  if (!flow_latch(loop) || !flow_dominates(flow, block_of(call), flow_latch(loop)))
    return false;
  if (walks_an_array(flow, loop))
    return has_data && !counts;
  return !counts || (is_outermost && has_data && is_void);
}

static const char *door_name(struct arena *arena, LLVMValueRef function) {
  return arena_print(arena, STENCIL_PREFIX "door_%s", ir_name(function));
}

// By an alias, so that it is this file's function even if the name is bound to another.
static void add_door(struct arena *arena, LLVMValueRef function, LLVMValueRef copy) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  LLVMValueRef own = LLVMAddAlias2(module, LLVMGlobalGetValueType(function), 0, function,
                                   arena_print(arena, "%s.own", ir_name(function)));
  LLVMSetLinkage(own, LLVMPrivateLinkage);
  LLVMValueRef record = LLVMConstStructInContext(
      context_of(function), (LLVMValueRef[]){own, copy ? copy : own}, 2, false);
  LLVMValueRef door = LLVMAddGlobal(module, LLVMTypeOf(record), door_name(arena, function));
  LLVMSetInitializer(door, record);
  LLVMSetGlobalConstant(door, true);
  LLVMSetLinkage(door, LLVMWeakAnyLinkage);
  LLVMSetVisibility(door, LLVMHiddenVisibility);
}

// The functions that have a region, or call one that does.
static struct map find_launching(struct arena *arena, LLVMModuleRef module) {
  struct map found = {0};
  value_list functions = {0};
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    if (region_is_in(at))
      PUSH(arena, functions, at);
  EACH (function, functions) {
    if (map_get(&found, function))
      continue;
    map_put(arena, &found, function, function);
    EACH_USER (call, function)
      if (ir_callee(call) == function && block_of(call))
        PUSH(arena, functions, LLVMGetBasicBlockParent(block_of(call)));
  }
  return found;
}

static struct summary summarise(struct effects *effects, LLVMValueRef function) {
  struct summary sum = {.touches = LLVMCountBasicBlocks(function) > 1};
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (instruction, block) {
      struct summary part = effects_summary(effects, instruction);
      sum.touches |= part.touches;
      sum.loud |= part.loud && effect_of(effects, instruction) == EFFECT_OPAQUE;
    }
  return sum;
}

void other_files_add_doors(struct arena *arena, LLVMModuleRef module) {
  struct map launching = find_launching(arena, module);
  struct effects effects = {.arena = arena};
  value_list functions = {0};
  bool has_work = false;
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at)) {
    has_work |= ir_has_mark(at, LAUNCHER_MARK) || ir_has_mark(at, SWEEPS_MARK);
    if (!LLVMIsDeclaration(at) && has_own_name(at) && !bridge_calls_setjmp(at) &&
        !ir_has_attribute(at, "naked") && !ir_has_mark(at, NO_DOOR_MARK))
      PUSH(arena, functions, at);
  }
  int helpers = 0;
  EACH (function, functions) {
    int length = ir_count_instructions(function);
    bool launches = map_get(&launching, function);
    if (!has_work || length > (launches ? LONGEST_COPY : LONGEST_HELPER))
      continue;
    struct summary summary =
        launches ? (struct summary){.touches = true} : summarise(&effects, function);
    if (!summary.touches) {
      add_door(arena, function, NULL);
      continue;
    }
    if (!launches && (summary.loud || (helpers += length) > ALL_HELPERS))
      continue;
    LLVMValueRef copy = host_copy(arena, function);
    if (copy) {
      bridge_run_passes(copy, "sroa<modify-cfg>");
      add_door(arena, function, copy);
    }
  }
}

void other_files_redirect(struct arena *arena, LLVMBuilderRef ir, LLVMValueRef call,
                          const char *cause) {
  LLVMModuleRef module = build_module(ir);
  LLVMValueRef callee = ir_callee(call);
  LLVMTypeRef pointer = build_pointer_type(ir), record = LLVMArrayType2(pointer, 2);
  const char *name = door_name(arena, callee);
  LLVMValueRef door = LLVMGetNamedGlobal(module, name);
  if (!door) {
    door = LLVMAddGlobal(module, record, name);
    LLVMSetLinkage(door, LLVMExternalWeakLinkage);
    LLVMSetVisibility(door, LLVMHiddenVisibility);
  }
  LLVMValueRef shut = LLVMGetNamedGlobal(module, "stencil.no_door");
  if (!shut) {
    shut = ir_add_table(module, LLVMConstNull(record));
    LLVMSetValueName2(shut, "stencil.no_door", strlen("stencil.no_door"));
  }
  door = LLVMBuildSelect(ir, LLVMBuildIsNull(ir, door, ""), shut, door, "door");
  LLVMValueRef is_open =
      build_compare(ir, LLVMIntEQ, LLVMBuildLoad2(ir, pointer, door, ""), callee);
  LLVMValueRef copy = LLVMBuildLoad2(ir, pointer, build_word_address(ir, door, 1), "");
  bridge_redirect_call(call, LLVMBuildSelect(ir, is_open, copy, callee, ""));
  sync_release_unless(ir, is_open, cause);
}
