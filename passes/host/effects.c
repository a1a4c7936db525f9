#include "passes/host/effects.h"

#include "passes/normalise/maths.h"
#include "passes/support/bridge.h"
#include "passes/support/callees.h"
#include "passes/support/flow.h"
#include "passes/support/library.h"
#include "passes/support/marker.h"
#include "rt/abi/nest.h"

static bool escapes(struct arena *arena, LLVMValueRef variable) {
  value_list pointers = {0};
  PUSH(arena, pointers, variable);
  EACH (pointer, pointers)
    EACH_USER (user, pointer) {
      if (opcode_of(user) == LLVMLoad || LLVMIsAMemIntrinsic(user) ||
          ir_calls(user, "llvm.lifetime") || ir_calls(user, MARKER_END))
        continue;
      if (opcode_of(user) == LLVMGetElementPtr)
        PUSH(arena, pointers, user);
      else if (opcode_of(user) != LLVMStore || operand(user, 0) == pointer)
        return true;
    }
  return false;
}

static bool is_loaded(LLVMValueRef value, int depth) {
  if (opcode_of(value) == LLVMLoad)
    return !LLVMIsAAllocaInst(ir_address(value));
  for (int i = 0; depth && LLVMIsAInstruction(value) && i < LLVMGetNumOperands(value); i++)
    if (!LLVMIsAPHINode(value) && is_loaded(operand(value, i), depth - 1))
      return true;
  return false;
}

// Whether an element gets a value from memory, as a recording does; that store may be queued.
static bool has_recordings(struct arena *arena, LLVMValueRef variable) {
  enum { DEPTH = 5 };
  LIST(struct {
    LLVMValueRef pointer;
    bool is_element;
  }) parts = {0};
  PUSH(arena, parts, {variable, false});
  EACH (part, parts)
    EACH_USER (user, part.pointer) {
      if (opcode_of(user) == LLVMGetElementPtr) {
        bool varies = !LLVMIsAConstant(operand(user, LLVMGetNumOperands(user) - 1));
        PUSH(arena, parts, {user, part.is_element || varies});
      } else if (part.is_element && opcode_of(user) == LLVMStore &&
                 is_loaded(operand(user, 0), DEPTH)) {
        return true;
      }
    }
  return false;
}

bool effects_is_shared(struct effects *effects, LLVMValueRef pointer) {
  static bool answers[] = {false, true};
  LLVMValueRef object = bridge_underlying_object(pointer);
  if (!LLVMIsAAllocaInst(object))
    return !LLVMIsAGlobalVariable(object) || !LLVMIsGlobalConstant(object);
  if (!map_get(&effects->variables, object))
    map_put(effects->arena, &effects->variables, object,
            &answers[ir_tag(object, OWN_MARK) < 0 &&
                     (escapes(effects->arena, object) || has_recordings(effects->arena, object))]);
  return *(bool *)map_get(&effects->variables, object);
}

static bool is_ordinary(LLVMValueRef pointer) {
  return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == 0;
}

static bool has_pointer_argument(LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (is_pointer(operand(call, (int)i)))
      return true;
  return false;
}

static enum effect effect_of_call(LLVMValueRef call) {
  LLVMValueRef callee = ir_callee(call);
  if (!callee)
    return EFFECT_OPAQUE;
  if (ir_calls(call, MARKER_BEGIN) || ir_calls(call, MARKER_END) || ir_has_mark(callee, OWN_MARK) ||
      strncmp(ir_name(callee), STENCIL_PREFIX, strlen(STENCIL_PREFIX)) == 0)
    return EFFECT_RUNTIME;
  if (!LLVMIsDeclaration(callee))
    return bridge_can_copy_callee(call) ? EFFECT_CALL : EFFECT_OPAQUE;
  if (LLVMIsAMemIntrinsic(call))
    return LLVMIsNull(operand(call, 3)) && is_ordinary(operand(call, 0)) &&
                   (LLVMIsAMemSetInst(call) || is_ordinary(operand(call, 1)))
               ? EFFECT_COPY
               : EFFECT_OPAQUE;
  if (callees_is_library_copy(call))
    return EFFECT_COPY;
  if (bridge_touches_memory(call) && maths_only_computes(call) && !has_pointer_argument(call))
    return EFFECT_LIBRARY;
  return !bridge_touches_memory(call) || callees_is_hint(call) || ir_calls(call, "llvm.lifetime") ||
                 ir_calls(call, "llvm.stacksave") || ir_calls(call, "llvm.stackrestore") ||
                 bridge_only_rounds(call)
             ? EFFECT_NONE
             : EFFECT_OPAQUE;
}

enum effect effect_of(struct effects *effects, LLVMValueRef instruction) {
  if (ir_callee(instruction) &&
      library_describe(effects->arena, instruction, &(struct library_call){0}))
    return EFFECT_KNOWN;
  if (opcode_of(instruction) == LLVMCall || opcode_of(instruction) == LLVMInvoke)
    return effect_of_call(instruction);
  if (opcode_of(instruction) == LLVMFence && ir_tag(instruction, OWN_MARK) >= 0)
    return EFFECT_RUNTIME;
  if (!is_access(instruction))
    return bridge_touches_memory(instruction) || opcode_of(instruction) == LLVMCallBr
               ? EFFECT_OPAQUE
               : EFFECT_NONE;
  if (LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic ||
      !is_ordinary(ir_address(instruction)))
    return EFFECT_OPAQUE;
  return effects_is_shared(effects, ir_address(instruction)) ? EFFECT_ACCESS : EFFECT_NONE;
}

static bool has_summary(LLVMValueRef call) {
  return effect_of_call(call) == EFFECT_CALL;
}

// It could keep signals waiting for any time.
static bool has_loop(LLVMValueRef function) {
  if (LLVMCountBasicBlocks(function) == 1)
    return false;
  struct flow *flow = flow_analyse(function);
  bool found = false;
  for (int i = 0; i < flow_block_count(flow); i++)
    found |= flow_loop_of(flow, flow_block(flow, i)) != NULL;
  flow_free(flow);
  return found;
}

static void add_summary(struct effects *effects, LLVMValueRef function) {
  struct summary *sum = NEW(effects->arena, struct summary);
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (instruction, block) {
      struct summary part = effects_summary(effects, instruction);
      sum->touches |= part.touches;
      sum->writes |= part.writes;
      sum->calls_library |= part.calls_library;
      sum->loud |= part.loud;
    }
  sum->touches = sum->touches || has_loop(function);
  map_put(effects->arena, &effects->summaries, function, sum);
}

// Callees come first, so only a recursive call finds no summary.
static struct summary summarise_function(struct effects *effects, LLVMValueRef function) {
  effects->walk.arena = effects->arena;
  effects->walk.follows = has_summary;
  value_list unknown = call_graph_walk(&effects->walk, function);
  EACH (callee, unknown)
    add_summary(effects, callee);
  const struct summary *known = map_get(&effects->summaries, function);
  return known ? *known : (struct summary){true, true, true, true};
}

struct summary effects_summary(struct effects *effects, LLVMValueRef instruction) {
  struct summary summary = {0};
  switch (effect_of(effects, instruction)) {
  case EFFECT_NONE:
    break;
  case EFFECT_ACCESS:
    return (struct summary){.touches = true, .writes = opcode_of(instruction) == LLVMStore};
  case EFFECT_COPY:
    summary.writes = effects_is_shared(effects, operand(instruction, 0));
    summary.touches = summary.writes || (is_pointer(operand(instruction, 1)) &&
                                         effects_is_shared(effects, operand(instruction, 1)));
    break;
  case EFFECT_LIBRARY:
    return (struct summary){.touches = true, .calls_library = true};
  case EFFECT_CALL:
    summary = summarise_function(effects, ir_callee(instruction));
    break;
  case EFFECT_KNOWN:
  case EFFECT_RUNTIME:
  case EFFECT_OPAQUE:
    return (struct summary){true, true, true, true};
  }
  for (unsigned i = 0; ir_callee(instruction) && i < LLVMGetNumArgOperands(instruction); i++)
    summary.touches |= ir_copied_type(instruction, i) != NULL;
  return summary;
}
