// Host code is what a region runs outside its nests, with the functions of this file that it calls.
// These are copied, so that their other callers see no change. In it:
//
//   a load           first synchronises its own bytes
//   a store, a copy  goes to the runtime, which may queue it
//   a library call   first has the runtime see whether the function is the program's own
//   a known call     first synchronises what its arguments name, and then asks the runtime
//   a foreign call   goes through the callee's door, or else counts as opaque
//   a loop           calls the runtime in each iteration, so that signals need not wait for its end
//   a variable's end synchronises the variable
//   anything opaque  first releases, as does the end of the outermost region
#include "passes/host/host.h"

#include "passes/host/host_parts.h"
#include "passes/host/host_stores.h"
#include "passes/host/other_files.h"
#include "passes/host/sync_calls.h"
#include "passes/nest/region.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/inline.h"
#include "passes/normalise/maths.h"
#include "passes/normalise/trust.h"
#include "passes/support/bridge.h"
#include "passes/support/library.h"
#include "passes/support/marker.h"
#include "passes/support/names.h"

// In instructions. These keep the time that LLVM takes within bounds, at the price of releasing.
enum {
  MAX_COPIED = 100000, // beyond which a callee counts as opaque
  MOST_TESTS = 2000    // a function that needs more has none, and releases after each launch
};

static LLVMValueRef copy_of(struct instrumenter *instrumenter, LLVMValueRef function);

// A function that only reads and computes, in a few instructions without a branch.
static bool is_accessor(struct instrumenter *instrumenter, LLVMValueRef call) {
  enum { MOST_INSTRUCTIONS = 60 };
  struct summary summary = effects_summary(&instrumenter->effects, call);
  if (opcode_of(call) != LLVMCall || effect_of(&instrumenter->effects, call) != EFFECT_CALL ||
      !summary.touches || summary.writes || LLVMCountBasicBlocks(ir_callee(call)) != 1 ||
      ir_count_instructions(ir_callee(call)) > MOST_INSTRUCTIONS)
    return false;
  return inline_is_possible(call, LLVMGetBasicBlockParent(block_of(call)));
}

// So that `trace[t] = get(u, i, j)` can be queued as one store. Returns whether there were any.
// An accessor's copy has its own accessors inlined, which the limits keep from going on for ever.
static bool inline_accessors(struct instrumenter *instrumenter, const struct host *host,
                             const struct region_map *regions) {
  enum { DEEPEST = 16, LONGEST_COPY = 400 };
  if (instrumenter->depth == DEEPEST)
    return false;
  bool any = false;
  value_list instructions = ir_instructions(instrumenter->arena, host->function);
  EACH (call, instructions) {
    if (!ir_callee(call) || ir_tag(call, ORIGINAL_TAG) >= 0 ||
        !(host->whole || map_get(&regions->innermost, call)) || !is_accessor(instrumenter, call))
      continue;
    instrumenter->depth++;
    LLVMValueRef copy = copy_of(instrumenter, ir_callee(call)); // has its variables in registers
    instrumenter->depth--;
    if (copy && ir_count_instructions(copy) <= LONGEST_COPY) {
      bridge_redirect_call(call, copy);
      any |= bridge_inline(call, NULL, NULL);
    }
  }
  return any;
}

// A call in an original loop, as on a cold path, may launch and leave something pending.
static void add_escapee(struct instrumenter *instrumenter, struct host *host, LLVMValueRef call) {
  LLVMOpcode opcode = opcode_of(call);
  if ((opcode != LLVMCall && opcode != LLVMInvoke) || maths_only_computes(call) ||
      effect_of(&instrumenter->effects, call) == EFFECT_RUNTIME ||
      !effects_summary(&instrumenter->effects, call).loud)
    return;
  if (opcode == LLVMCall && opcode_of(LLVMGetNextInstruction(call)) != LLVMUnreachable)
    PUSH(instrumenter->arena, host->escapees, LLVMGetNextInstruction(call));
  for (unsigned i = 0; opcode == LLVMInvoke && i < 2; i++)
    PUSH(instrumenter->arena, host->escapees, LLVMGetFirstInstruction(LLVMGetSuccessor(call, i)));
}

static void add_host(struct instrumenter *instrumenter, LLVMValueRef function) {
  struct arena *arena = instrumenter->arena;
  struct host *host = NEW(arena, struct host);
  *host = (struct host){.function = function, .whole = ir_has_mark(function, HOST_MARK)};
  bridge_run_passes(function, "loop-simplify,lcssa");
  struct flow *flow = flow_analyse(function);
  struct region_map regions = region_find_all(arena, flow);
  if (inline_accessors(instrumenter, host, &regions)) {
    flow_free(flow);
    bridge_run_passes(function, "loop-simplify,lcssa");
    flow = flow_analyse(function);
    regions = region_find_all(arena, flow);
  }
  for (int i = 0; i < flow_block_count(flow); i++)
    EACH_INSTRUCTION (instruction, flow_block(flow, i)) {
      bool inside = host->whole || map_get(&regions.innermost, instruction);
      if (ir_tag(instruction, ORIGINAL_TAG) >= 0) {
        add_escapee(instrumenter, host, instruction);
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

static const char *name_call(struct instrumenter *instrumenter, LLVMValueRef call,
                             const char *why) {
  return arena_print(instrumenter->arena, "the call of '%s' %s",
                     names_demangle(instrumenter->arena, ir_callee_name(call)), why);
}

static void announce_call(struct instrumenter *instrumenter, LLVMValueRef call) {
  LLVMBuilderRef ir = instrumenter->ir;
  const char *name = trust_name(instrumenter->arena, call);
  if (!name)
    return;
  LLVMBasicBlockRef after = sync_open(ir);
  sync_give_cause(ir, name_call(instrumenter, call, "is of the program's own function"));
  build_call(ir, STENCIL_PREFIX "call", NULL,
             VALUES(trust_record(instrumenter->arena, build_module(ir), name)));
  sync_close(ir, after);
}

static void announce_known_call(struct instrumenter *instrumenter, LLVMValueRef call) {
  LLVMBuilderRef ir = instrumenter->ir;
  struct library_call known;
  library_describe(instrumenter->arena, call, &known);
  LLVMBasicBlockRef after = sync_open(ir);
  EACH (range, known.ranges) {
    if (!effects_is_shared(&instrumenter->effects, range.pointer))
      continue;
    sync_give_cause(ir, name_call(instrumenter, call, "touches what a launch uses"));
    if (!range.size) {
      build_call(ir, STENCIL_PREFIX "string", NULL, VALUES(range.pointer));
      continue;
    }
    LLVMValueRef size = build_to_word(ir, range.size);
    if (range.count)
      size = build_op(ir, LLVMMul, size, build_to_word(ir, range.count));
    // As in snprintf(text, SIZE_MAX, ...).
    size = build_intrinsic(ir, "llvm.umin", VALUES(size, build_word(ir, INT64_MAX / 2)));
    build_call(ir, STENCIL_PREFIX "touch", NULL,
               VALUES(range.pointer, size, build_word(ir, range.writes)));
  }
  LLVMValueRef none = LLVMConstNull(build_pointer_type(ir));
  LLVMValueRef record =
      known.is_reserved ? none
                        : trust_record(instrumenter->arena, build_module(ir), ir_callee_name(call));
  sync_give_cause(ir, name_call(instrumenter, call, "cannot be made while launches wait"));
  build_call(ir, STENCIL_PREFIX "library", NULL,
             VALUES(record, build_word(ir, known.use), known.stream ? known.stream : none));
  sync_close(ir, after);
}

static void instrument_copy(struct instrumenter *instrumenter, LLVMValueRef call) {
  LLVMBuilderRef ir = instrumenter->ir;
  LLVMValueRef to = operand(call, 0), from = operand(call, 1), size = operand(call, 2);
  bool fills = !is_pointer(from), reads = !fills && effects_is_shared(&instrumenter->effects, from);
  bool writes = effects_is_shared(&instrumenter->effects, to);
  announce_call(instrumenter, call);
  if (!writes || (!fills && !reads)) {
    if (reads || writes)
      sync_touch(ir, writes ? to : from, size, writes);
    return;
  }
  if (!LLVMIsAMemIntrinsic(call))
    LLVMReplaceAllUsesWith(call, to);
  LLVMBasicBlockRef after = sync_open_instead(ir, call, call);
  size = LLVMBuildZExtOrBitCast(ir, size, build_word_type(ir), "");
  if (strstr(ir_callee_name(call), "_chk")) { // the library reports an overflow
    LLVMBasicBlockRef fits = build_block(ir, "fits");
    LLVMValueRef room = LLVMBuildZExtOrBitCast(ir, operand(call, 3), build_word_type(ir), "");
    LLVMBuildCondBr(ir, build_compare(ir, LLVMIntULE, size, room), fits, block_of(call));
    LLVMPositionBuilderAtEnd(ir, fits);
  }
  sync_give_cause(ir, "a copy cannot wait");
  build_call(ir, fills ? STENCIL_PREFIX "fill" : STENCIL_PREFIX "move", NULL,
             VALUES(to, fills ? build_to_word(ir, from) : from, size));
  sync_close(ir, after);
}

static void touch_copied_arguments(LLVMBuilderRef ir, LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (ir_copied_type(call, i))
      sync_touch_value(ir, operand(call, (int)i), ir_copied_type(call, i), STENCIL_READS);
}

static void instrument_foreign_call(struct instrumenter *instrumenter, LLVMValueRef call) {
  touch_copied_arguments(instrumenter->ir, call);
  other_files_redirect(
      instrumenter->arena, instrumenter->ir, call,
      name_call(instrumenter, call, "may touch anything, as it leads to no region"));
}

static void instrument_call(struct instrumenter *instrumenter, LLVMValueRef call) {
  touch_copied_arguments(instrumenter->ir, call);
  if (effect_of(&instrumenter->effects, call) != EFFECT_CALL ||
      !effects_summary(&instrumenter->effects, call).touches)
    return;
  LLVMValueRef callee = ir_callee(call);
  LLVMValueRef copy =
      ir_has_mark(callee, HOST_MARK) ? callee : map_get(&instrumenter->copies, callee);
  if (copy)
    bridge_redirect_call(call, copy);
  else
    sync_release(instrumenter->ir, STENCIL_UNPROMISED,
                 name_call(instrumenter, call, "is too long to follow"));
}

// An OpenMP team is not this thread, so no `data` section covers what it does. Nor does one cover
// the flags.
static enum stencil_release release_before(LLVMValueRef instruction) {
  return strncmp(ir_callee_name(instruction), "__kmpc_", strlen("__kmpc_")) == 0 ||
                 errors_is_inquiry(instruction)
             ? STENCIL_EVERYTHING
             : STENCIL_UNPROMISED;
}

static const char *name_opaque(struct instrumenter *instrumenter, LLVMValueRef instruction) {
  if (ir_callee(instruction))
    return name_call(instrumenter, instruction, "may touch anything");
  return LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction)
             ? "a call through a pointer, or assembly, may touch anything"
             : "a volatile or atomic access must see all before it";
}

static void instrument(struct instrumenter *instrumenter, const struct host *host,
                       LLVMValueRef instruction, LLVMValueRef stack_on_entry) {
  LLVMBuilderRef ir = instrumenter->ir;
  build_before(ir, instruction);
  enum effect effect = effect_of(&instrumenter->effects, instruction);
  if (effect == EFFECT_ACCESS)
    sync_touch_value(ir, ir_address(instruction), ir_accessed_type(instruction),
                     opcode_of(instruction) == LLVMStore);
  else if (effect == EFFECT_COPY)
    instrument_copy(instrumenter, instruction);
  else if (effect == EFFECT_LIBRARY)
    announce_call(instrumenter, instruction);
  else if (effect == EFFECT_KNOWN)
    announce_known_call(instrumenter, instruction);
  else if (effect == EFFECT_OPAQUE && other_files_is_call(instruction))
    instrument_foreign_call(instrumenter, instruction);
  else if (effect == EFFECT_OPAQUE)
    sync_release(ir, release_before(instruction), name_opaque(instrumenter, instruction));
  else if (ir_calls(instruction, "llvm.lifetime.end"))
    host_frames_end_variable(instrumenter, lifetime_variable(instruction));
  else if (ir_calls(instruction, "llvm.stackrestore"))
    host_frames_end_stack(ir, operand(instruction, 0));
  else if ((opcode_of(instruction) == LLVMRet || opcode_of(instruction) == LLVMResume) &&
           host->whole)
    host_frames_end(instrumenter, host, stack_on_entry);
  else if (effect != EFFECT_RUNTIME && ir_callee(instruction))
    instrument_call(instrumenter, instruction);
}

static void test_each_access(struct instrumenter *instrumenter, const struct host *host) {
  struct arena *arena = instrumenter->arena;
  LLVMValueRef stack_on_entry = host_frames_prepare(instrumenter, host);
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
  EACH (statement, statements) {
    EACH (call, statement)
      if (effect_of(&instrumenter->effects, call) == EFFECT_LIBRARY) {
        build_before(instrumenter->ir, statement.items[statement.count - 1]);
        announce_call(instrumenter, call);
      }
    host_stores_defer(arena, instrumenter->ir, statement);
  }
  EACH (instruction, host->code)
    if (!map_get(&deferred, instruction))
      instrument(instrumenter, host, instruction, stack_on_entry);
}

// So that nothing is ever pending while the function's own code runs.
static void release_throughout(struct instrumenter *instrumenter, const struct host *host) {
  value_list places = {0};
  if (host->whole)
    PUSH(instrumenter->arena, places, host_frames_gather(host->function));
  EACH (instruction, host->code) {
    LLVMValueRef before = LLVMGetPreviousInstruction(instruction);
    if (LLVMIsALandingPadInst(instruction) ||
        (before && opcode_of(before) == LLVMCall &&
         effects_summary(&instrumenter->effects, before).loud))
      PUSH(instrumenter->arena, places, instruction);
    if (opcode_of(instruction) == LLVMInvoke)
      PUSH(instrumenter->arena, places, LLVMGetFirstInstruction(LLVMGetNormalDest(instruction)));
  }
  EACH (place, places)
    sync_release_before(instrumenter->ir, place);
}

static void instrument_host(struct instrumenter *instrumenter, struct host *host) {
  host_frames_gather(host->function);
  host_loops_add_twins(instrumenter, host);
  EACH (place, host->escapees)
    sync_release_before(instrumenter->ir, place);
  int tests = 0;
  EACH (instruction, host->code)
    tests += effect_of(&instrumenter->effects, instruction) == EFFECT_ACCESS ||
             effect_of(&instrumenter->effects, instruction) == EFFECT_LIBRARY;
  (tests > MOST_TESTS ? release_throughout : test_each_access)(instrumenter, host);
  for (int i = 0; tests <= MOST_TESTS && i < host->polls.count; i++) {
    build_before(instrumenter->ir, host->polls.items[i]);
    sync_touch(instrumenter->ir, LLVMConstNull(build_pointer_type(instrumenter->ir)),
               build_word(instrumenter->ir, 1), false);
  }

  EACH (end, host->exits) {
    build_before(instrumenter->ir, end);
    sync_release(instrumenter->ir, STENCIL_UNPROMISED, "the region ends");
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
  other_files_add_doors(arena, module);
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
