// Host code is what a region runs outside its nests, with the functions of this file that it calls.
// These are copied, so that their other callers see no change. In it:
//
//   a load           first synchronises its own bytes
//   a store, a copy  goes to the runtime, which may queue it
//   a variable's end synchronises the variable
//   anything opaque  first releases, as does the end of the outermost region
//
// The tests would slow a loop down and keep it from vectorising. So one that launches nothing gets
// a plain twin, which it continues in as soon as nothing is pending.
#include "passes/host.h"

#include "passes/bridge.h"
#include "passes/calls.h"
#include "passes/effects.h"
#include "passes/host_stores.h"
#include "passes/marker.h"
#include "passes/pending.h"
#include "passes/region.h"

// Beyond this many copied instructions, a callee counts as opaque.
enum { MAX_COPIED = 100000 };

struct host {
  LLVMValueRef function;
  bool whole;          // or only its regions
  value_list code;     // as it was before any change
  value_list exits;    // the end markers of its outermost regions
  value_list escapees; // calls in original loops that may themselves launch
  struct map is_code;
};

struct instrumenter {
  struct arena *arena;
  LLVMBuilderRef ir;
  struct effects effects;
  LIST(struct host *) hosts;
  struct map copies; // by the user's function
  int copied;
};

static LLVMValueRef copy_of(struct instrumenter *instrumenter, LLVMValueRef function);

// A function that only reads and computes, in a few instructions without a branch.
static bool is_accessor(struct instrumenter *instrumenter, LLVMValueRef call) {
  enum { MOST_INSTRUCTIONS = 60 };
  struct summary summary = effects_summary(&instrumenter->effects, call);
  if (opcode_of(call) != LLVMCall || effect_of(&instrumenter->effects, call) != EFFECT_CALL ||
      !summary.touches || summary.writes || LLVMCountBasicBlocks(ir_callee(call)) != 1 ||
      ir_instructions(instrumenter->arena, ir_callee(call)).count > MOST_INSTRUCTIONS)
    return false;
  return calls_can_inline(instrumenter->arena, call, LLVMGetBasicBlockParent(block_of(call)));
}

// So that `trace[t] = get(u, i, j)` can be queued as one store.
static void inline_accessors(struct instrumenter *instrumenter, LLVMValueRef function) {
  struct flow *flow = flow_analyse(function);
  struct region_map regions = region_find_all(instrumenter->arena, flow);
  flow_free(flow);
  value_list instructions = ir_instructions(instrumenter->arena, function);
  EACH (call, instructions) {
    if (!ir_callee(call) || ir_tag(call, ORIGINAL_TAG) >= 0 ||
        !(ir_has_mark(function, HOST_MARK) || map_get(&regions.innermost, call)) ||
        !is_accessor(instrumenter, call))
      continue;
    LLVMValueRef copy = copy_of(instrumenter, ir_callee(call));
    if (copy) { // which has its variables in registers
      bridge_redirect_call(call, copy);
      bridge_inline(call);
    }
  }
}

static void add_host(struct instrumenter *instrumenter, LLVMValueRef function) {
  struct arena *arena = instrumenter->arena;
  struct host *host = NEW(arena, struct host);
  *host = (struct host){.function = function, .whole = ir_has_mark(function, HOST_MARK)};
  inline_accessors(instrumenter, function);
  bridge_run_passes(function, "loop-simplify,lcssa");
  struct flow *flow = flow_analyse(function);
  struct region_map regions = region_find_all(arena, flow);
  for (int i = 0; i < flow_block_count(flow); i++)
    EACH_INSTRUCTION (instruction, flow_block(flow, i)) {
      bool inside = host->whole || map_get(&regions.innermost, instruction);
      if (ir_tag(instruction, ORIGINAL_TAG) >= 0) {
        if (opcode_of(instruction) == LLVMCall &&
            effect_of(&instrumenter->effects, instruction) == EFFECT_CALL &&
            effects_summary(&instrumenter->effects, instruction).loud)
          PUSH(arena, host->escapees, instruction);
      } else if (inside) {
        PUSH(arena, host->code, instruction);
        map_put(arena, &host->is_code, instruction, instruction);
      } else if (ir_calls(instruction, MARKER_END)) {
        PUSH(arena, host->exits, instruction);
      }
    }
  flow_free(flow);
  PUSH(arena, instrumenter->hosts, host);
}

// Null if there can be none.
static LLVMValueRef copy_of(struct instrumenter *instrumenter, LLVMValueRef function) {
  if (ir_has_mark(function, HOST_MARK))
    return function;
  LLVMValueRef copy = map_get(&instrumenter->copies, function);
  if (copy || instrumenter->copied > MAX_COPIED ||
      !(copy = host_copy(instrumenter->arena, function)))
    return copy;
  map_put(instrumenter->arena, &instrumenter->copies, function, copy);
  if (!bridge_calls_setjmp(copy))
    bridge_run_passes(copy, "sroa<modify-cfg>");
  add_host(instrumenter, copy);
  instrumenter->copied += instrumenter->hosts.items[instrumenter->hosts.count - 1]->code.count;
  return copy;
}

// The blocks of a loop that touches memory and launches nothing, or none.
static block_list quiet_blocks(struct instrumenter *instrumenter, const struct host *host,
                               const struct flow *flow, struct flow_loop *loop) {
  block_list blocks = {0};
  bool touches = false;
  for (int i = 0; flow_preheader(loop) && i < flow_block_count(flow); i++) {
    LLVMBasicBlockRef block = flow_block(flow, i);
    if (!flow_contains(loop, block))
      continue;
    PUSH(instrumenter->arena, blocks, block);
    EACH_INSTRUCTION (instruction, block) {
      struct summary summary = effects_summary(&instrumenter->effects, instruction);
      if (summary.loud || !map_get(&host->is_code, instruction))
        return (block_list){0};
      touches |= summary.touches;
    }
  }
  return touches ? blocks : (block_list){0};
}

static void add_twins(struct instrumenter *instrumenter, const struct host *host) {
  struct flow *flow = flow_analyse(host->function);
  LIST(block_list) loops = {0};
  struct map taken = {0};
  for (int i = 0; i < flow_block_count(flow); i++) {
    LLVMBasicBlockRef header = flow_block(flow, i);
    struct flow_loop *loop = flow_loop_of(flow, header);
    if (!loop || flow_header(loop) != header || map_get(&taken, header))
      continue;
    block_list blocks = quiet_blocks(instrumenter, host, flow, loop);
    EACH (block, blocks)
      map_put(instrumenter->arena, &taken, block, block);
    if (blocks.count)
      PUSH(instrumenter->arena, loops, blocks);
  }
  flow_free(flow);
  EACH (blocks, loops) {
    LLVMValueRef branch = bridge_add_twin_loop(blocks.items, (unsigned)blocks.count);
    if (branch) {
      build_before(instrumenter->ir, branch);
      LLVMSetCondition(branch, pending_test(instrumenter->ir));
    }
  }
}

static void instrument_copy(struct instrumenter *instrumenter, LLVMValueRef call) {
  LLVMBuilderRef ir = instrumenter->ir;
  LLVMValueRef to = operand(call, 0), from = operand(call, 1), size = operand(call, 2);
  bool fills = !is_pointer(from), reads = !fills && effects_is_shared(&instrumenter->effects, from);
  bool writes = effects_is_shared(&instrumenter->effects, to);
  if (!writes || (!fills && !reads)) {
    if (reads || writes)
      pending_touch(ir, writes ? to : from, size, writes);
    return;
  }
  if (!LLVMIsAMemIntrinsic(call))
    LLVMReplaceAllUsesWith(call, to);
  LLVMBasicBlockRef after = pending_open_instead(ir, call, call);
  size = LLVMBuildZExtOrBitCast(ir, size, build_word_type(ir), "");
  if (strstr(ir_callee_name(call), "_chk")) { // the library reports an overflow
    LLVMBasicBlockRef fits = build_block(ir, "fits");
    LLVMValueRef room = LLVMBuildZExtOrBitCast(ir, operand(call, 3), build_word_type(ir), "");
    LLVMBuildCondBr(ir, build_compare(ir, LLVMIntULE, size, room), fits, block_of(call));
    LLVMPositionBuilderAtEnd(ir, fits);
  }
  build_call(ir, fills ? STENCIL_PREFIX "fill" : STENCIL_PREFIX "move", NULL,
             VALUES(to, fills ? build_to_word(ir, from) : from, size));
  pending_close(ir, after);
}

static void instrument_call(struct instrumenter *instrumenter, LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (ir_copied_type(call, i))
      pending_touch_value(instrumenter->ir, operand(call, (int)i), ir_copied_type(call, i), false);
  if (effect_of(&instrumenter->effects, call) != EFFECT_CALL ||
      !effects_summary(&instrumenter->effects, call).touches)
    return;
  LLVMValueRef callee = ir_callee(call);
  LLVMValueRef copy =
      ir_has_mark(callee, HOST_MARK) ? callee : map_get(&instrumenter->copies, callee);
  if (copy)
    bridge_redirect_call(call, copy);
  else
    pending_release(instrumenter->ir, STENCIL_UNPROMISED);
}

// Before the stack shrinks to `top`.
static void end_stack(LLVMBuilderRef ir, LLVMValueRef top) {
  LLVMValueRef now = build_stack_pointer(ir);
  pending_touch(ir, now, build_op(ir, LLVMSub, build_to_word(ir, top), build_to_word(ir, now)),
                true);
}

static void end_variable(struct instrumenter *instrumenter, LLVMValueRef variable) {
  LLVMBuilderRef ir = instrumenter->ir;
  if (LLVMIsAAllocaInst(variable) && is_small_constant(operand(variable, 0)) &&
      effects_is_shared(&instrumenter->effects, variable))
    pending_touch(ir, variable,
                  build_word(ir, constant_of(operand(variable, 0)) *
                                     ir_size_of(build_module(ir), LLVMGetAllocatedType(variable))),
                  true);
}

static bool has_lifetime_markers(LLVMValueRef variable) {
  EACH_USER (user, variable)
    if (ir_calls(user, "llvm.lifetime.end"))
      return true;
  return false;
}

static void end_frame(struct instrumenter *instrumenter, const struct host *host,
                      LLVMValueRef stack_on_entry) {
  EACH (variable, host->code)
    if (LLVMIsAAllocaInst(variable) && bridge_is_static_variable(variable) &&
        !has_lifetime_markers(variable))
      end_variable(instrumenter, variable);
  for (unsigned i = 0; i < LLVMCountParams(host->function); i++)
    if (ir_copied_type(host->function, i))
      pending_touch_value(instrumenter->ir, LLVMGetParam(host->function, i),
                          ir_copied_type(host->function, i), true);
  if (stack_on_entry)
    end_stack(instrumenter->ir, stack_on_entry);
}

// If LLVM learnt the size of a VLA, it would move that into the fixed frame.
static void hide_size(LLVMBuilderRef ir, LLVMValueRef variable) {
  build_before(ir, variable);
  LLVMTypeRef word = build_word_type(ir), type = LLVMFunctionType(word, &word, 1, false);
  LLVMValueRef size = LLVMBuildZExtOrBitCast(ir, operand(variable, 0), word, "");
  LLVMValueRef nothing = LLVMGetInlineAsm(type, "", 0, "=r,0", strlen("=r,0"), false, false,
                                          LLVMInlineAsmDialectATT, false);
  LLVMSetOperand(variable, 0, LLVMBuildCall2(ir, type, nothing, &size, 1, ""));
}

// Returns the stack pointer on entry if the function moves it. A test in the entry block splits
// that, so its variables must come first.
static LLVMValueRef prepare_frame(struct instrumenter *instrumenter, const struct host *host) {
  LLVMValueRef start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(host->function));
  while (LLVMIsAAllocaInst(start) && bridge_is_static_variable(start))
    start = LLVMGetNextInstruction(start);
  for (LLVMValueRef at = start, next; at; at = next) {
    next = LLVMGetNextInstruction(at);
    if (LLVMIsAAllocaInst(at) && bridge_is_static_variable(at))
      bridge_move_before(at, start);
  }
  bool moves = false;
  EACH (variable, host->code)
    if (LLVMIsAAllocaInst(variable) && !bridge_is_static_variable(variable)) {
      hide_size(instrumenter->ir, variable);
      moves = true;
    }
  while (LLVMGetPreviousInstruction(start) && !LLVMIsAAllocaInst(LLVMGetPreviousInstruction(start)))
    start = LLVMGetPreviousInstruction(start);
  build_before(instrumenter->ir, start);
  return moves && host->whole ? build_stack_pointer(instrumenter->ir) : NULL;
}

// An OpenMP team is not this thread, so no `data` section covers what it does.
static enum stencil_release release_before(LLVMValueRef instruction) {
  return strncmp(ir_callee_name(instruction), "__kmpc_", strlen("__kmpc_")) == 0
             ? STENCIL_EVERYTHING
             : STENCIL_UNPROMISED;
}

static void instrument(struct instrumenter *instrumenter, const struct host *host,
                       LLVMValueRef instruction, LLVMValueRef stack_on_entry) {
  LLVMBuilderRef ir = instrumenter->ir;
  build_before(ir, instruction);
  enum effect effect = effect_of(&instrumenter->effects, instruction);
  if (effect == EFFECT_ACCESS)
    pending_touch_value(ir, ir_address(instruction), ir_accessed_type(instruction),
                        opcode_of(instruction) == LLVMStore);
  else if (effect == EFFECT_COPY)
    instrument_copy(instrumenter, instruction);
  else if (effect == EFFECT_OPAQUE)
    pending_release(ir, release_before(instruction));
  else if (ir_calls(instruction, "llvm.lifetime.end"))
    end_variable(instrumenter, operand(instruction, 0));
  else if (ir_calls(instruction, "llvm.stackrestore"))
    end_stack(ir, operand(instruction, 0));
  else if ((opcode_of(instruction) == LLVMRet || opcode_of(instruction) == LLVMResume) &&
           host->whole)
    end_frame(instrumenter, host, stack_on_entry);
  else if (effect != EFFECT_RUNTIME && ir_callee(instruction))
    instrument_call(instrumenter, instruction);
}

static void instrument_host(struct instrumenter *instrumenter, const struct host *host) {
  struct arena *arena = instrumenter->arena;
  LLVMValueRef stack_on_entry = prepare_frame(instrumenter, host);
  add_twins(instrumenter, host);

  LIST(value_list) statements = {0};
  struct map deferred = {0};
  EACH (store, host->code) {
    if (opcode_of(store) != LLVMStore || effect_of(&instrumenter->effects, store) != EFFECT_ACCESS)
      continue;
    value_list statement = host_stores_find(&instrumenter->effects, store);
    EACH (instruction, statement)
      map_put(arena, &deferred, instruction, store);
    if (statement.count)
      PUSH(arena, statements, statement);
  }
  EACH (statement, statements)
    host_stores_defer(arena, instrumenter->ir, statement);
  EACH (instruction, host->code)
    if (!map_get(&deferred, instruction))
      instrument(instrumenter, host, instruction, stack_on_entry);

  EACH (end, host->exits) {
    build_before(instrumenter->ir, end);
    pending_release(instrumenter->ir, STENCIL_UNPROMISED);
  }
  EACH (call, host->escapees) {
    build_before(instrumenter->ir, LLVMGetNextInstruction(call));
    pending_release(instrumenter->ir, STENCIL_EVERYTHING);
  }
}

LLVMValueRef host_copy(struct arena *arena, LLVMValueRef function) {
  LLVMValueRef copy = bridge_clone_function(function);
  if (copy) {
    const char *name = arena_print(arena, "%s.stencil", ir_name(function));
    LLVMSetValueName2(copy, name, strlen(name));
    ir_set_string_attribute(copy, HOST_MARK, "");
  }
  return copy;
}

void host_instrument(struct arena *arena, LLVMModuleRef module, LLVMBuilderRef builder) {
  struct instrumenter instrumenter = {.arena = arena, .ir = builder, .effects = {.arena = arena}};
  value_list roots = {0};
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    if (ir_has_mark(function, HOST_MARK) || region_is_in(function))
      PUSH(arena, roots, function);
  EACH (function, roots)
    add_host(&instrumenter, function);
  // All copies are made, and all questions asked, before anything changes.
  EACH (host, instrumenter.hosts)
    EACH (instruction, host->code) {
      if (LLVMIsAAllocaInst(instruction))
        effects_is_shared(&instrumenter.effects, instruction);
      if (effects_summary(&instrumenter.effects, instruction).touches &&
          effect_of(&instrumenter.effects, instruction) == EFFECT_CALL)
        copy_of(&instrumenter, ir_callee(instruction));
    }
  EACH (host, instrumenter.hosts)
    instrument_host(&instrumenter, host);
}
