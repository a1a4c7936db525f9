// A site may be reached millions of times with too little work. Then the tests around it, and the
// calls that they guard, cost as much as its loop. So the body of the loop or the function that
// holds it gets a twin, which runs while nothing is pending. The twin has only the site's test of
// its work. Before anything that might leave something pending, it goes on in the first body.
#include "passes/host/tiny.h"

#include "passes/host/effects.h"
#include "passes/host/host.h"
#include "passes/host/host_parts.h"
#include "passes/host/sync_calls.h"
#include "passes/support/bridge.h"
#include "passes/support/flow.h"
#include "passes/support/twins.h"

enum { LONGEST_TWIN = 1000 }; // in instructions; a longer body hides the tests

typedef LIST(struct twin_block) twin_list;

struct finder {
  struct arena *arena;
  struct effects effects;
  struct flow *flow;
  struct map stops;  // the blocks that no twin has
  struct map louder; // the loops that have one of those on a twin's way
};

// What a twin takes to be zero.
static bool loads_setting(LLVMValueRef value) {
  if (opcode_of(value) != LLVMLoad)
    return false;
  LLVMValueRef address = ir_address(value);
  const char *name =
      ir_name(ir_calls(address, "llvm.threadlocal.address") ? operand(address, 0) : address);
  return !strcmp(name, STENCIL_PREFIX "pending") || !strcmp(name, STENCIL_PREFIX "may_disable");
}

// Whether a twin could go this way.
static bool is_open(LLVMValueRef branch, unsigned side) {
  LLVMValueRef test =
      opcode_of(branch) == LLVMBr && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
  return side || !test || opcode_of(test) != LLVMICmp || LLVMGetICmpPredicate(test) != LLVMIntNE ||
         !loads_setting(operand(test, 0));
}

// A twin goes no further than to a block like this.
static bool is_stop(struct effects *effects, LLVMBasicBlockRef block) {
  EACH_INSTRUCTION (instruction, block) {
    bool is_call = opcode_of(instruction) == LLVMCall || opcode_of(instruction) == LLVMInvoke ||
                   opcode_of(instruction) == LLVMCallBr;
    if (LLVMIsAAllocaInst(instruction) || LLVMIsALandingPadInst(instruction) ||
        (is_call && effects_summary(effects, instruction).loud))
      return true;
  }
  return false;
}

static bool launches(LLVMBasicBlockRef block) {
  EACH_INSTRUCTION (instruction, block)
    if (ir_calls(instruction, STENCIL_PREFIX "launch"))
      return true;
  return false;
}

static void find_stops(struct finder *finder) {
  block_list blocks = {0};
  struct map seen = {0};
  PUSH(finder->arena, blocks, flow_block(finder->flow, 0));
  EACH (block, blocks) {
    if (is_stop(&finder->effects, block)) {
      map_put(finder->arena, &finder->stops, block, block);
      for (struct flow_loop *loop = flow_loop_of(finder->flow, block); loop;
           loop = flow_parent(loop))
        map_put(finder->arena, &finder->louder, loop, loop);
    }
    LLVMValueRef branch = terminator_of(block);
    for (unsigned side = 0; side < LLVMGetNumSuccessors(branch); side++) {
      LLVMBasicBlockRef next = LLVMGetSuccessor(branch, side);
      if (is_open(branch, side) && !map_get(&seen, next)) {
        map_put(finder->arena, &seen, next, next);
        PUSH(finder->arena, blocks, next);
      }
    }
  }
}

// The blocks of the twin that starts here; none if it would meet no site. A loop within it is
// either whole or left out, so that each loop keeps its single entry.
static twin_list find_twin(struct finder *finder, LLVMBasicBlockRef first) {
  struct flow_loop *scope = flow_loop_of(finder->flow, first);
  twin_list twin = {0};
  struct map seen = {0};
  int size = 0;
  bool has_site = false;
  if (!map_get(&finder->stops, first))
    PUSH(finder->arena, twin, {.original = first});
  EACH (block, twin) {
    EACH_INSTRUCTION (instruction, block.original)
      if (++size > LONGEST_TWIN)
        return (twin_list){0};
    LLVMValueRef branch = terminator_of(block.original);
    for (unsigned side = 0; side < LLVMGetNumSuccessors(branch); side++) {
      LLVMBasicBlockRef next = LLVMGetSuccessor(branch, side);
      struct flow_loop *loop = flow_loop_of(finder->flow, next);
      if (!is_open(branch, side) || next == first || map_get(&seen, next) ||
          (scope && !flow_contains(scope, next)) ||
          (loop != scope && map_get(&finder->louder, loop)))
        continue;
      map_put(finder->arena, &seen, next, next);
      has_site |= launches(next);
      if (!map_get(&finder->stops, next))
        PUSH(finder->arena, twin, {.original = next});
    }
  }
  return has_site ? twin : (twin_list){0};
}

static bool only_reads(LLVMBasicBlockRef block) {
  EACH_INSTRUCTION (instruction, block)
    if (opcode_of(instruction) == LLVMLoad
            ? LLVMGetVolatile(instruction)
            : bridge_touches_memory(instruction) && !ir_calls(instruction, "llvm.lifetime.start"))
      return false;
  return true;
}

// If a function's twin leaves before it has done anything, the first body may as well start afresh.
// Returns whether that is so at each site.
static bool allow_restarts(struct finder *finder, twin_list twin) {
  block_list late = {0};
  struct map is_late = {0}, is_twin = {0};
  EACH (block, twin) {
    map_put(finder->arena, &is_twin, block.original, block.original);
    if (!only_reads(block.original))
      PUSH(finder->arena, late, block.original);
  }
  EACH (block, late) {
    if (map_get(&is_late, block) || !map_get(&is_twin, block))
      continue;
    map_put(finder->arena, &is_late, block, block);
    for (unsigned side = 0; side < LLVMGetNumSuccessors(terminator_of(block)); side++)
      PUSH(finder->arena, late, LLVMGetSuccessor(terminator_of(block), side));
  }
  bool always = true;
  EACH (block, twin)
    twin.items[block_at].restarts = !map_get(&is_late, block.original);
  EACH (block, late)
    always &= !launches(block);
  return always;
}

// A site's threshold stays zero where every region must be announced, and on a named device.
static bool add_twin(struct arena *arena, LLVMBuilderRef ir, twin_list twin) {
  LLVMValueRef least = NULL;
  EACH (block, twin)
    EACH_INSTRUCTION (load, block.original)
      if (!least && opcode_of(load) == LLVMLoad &&
          !strncmp(ir_name(ir_address(load)), SITE_VARIABLE, strlen(SITE_VARIABLE)))
        least = load;
  LLVMValueRef branch = least ? twins_add(twin.items, twin.count) : NULL;
  if (!branch)
    return false;
  value_list settings = {0};
  EACH (block, twin)
    EACH_INSTRUCTION (instruction, block.copy)
      if (loads_setting(instruction))
        PUSH(arena, settings, instruction);
  EACH (load, settings)
    ir_replace(load, LLVMConstNull(LLVMTypeOf(load)));
  build_before(ir, branch);
  LLVMInsertIntoBuilder(ir, least = bridge_clone(least));
  LLVMSetCondition(branch,
                   build_op(ir, LLVMOr, sync_is_pending(ir), LLVMBuildIsNull(ir, least, "")));
  return true;
}

static void inline_own_calls(struct arena *arena, LLVMValueRef function) {
  for (bool any = true; any;) {
    any = false;
    value_list instructions = ir_instructions(arena, function);
    EACH (call, instructions)
      if (ir_callee(call) && ir_has_mark(ir_callee(call), OWN_MARK))
        any |= bridge_inline(call, NULL, NULL);
  }
}

// With the first body in a function of its own, the twin needs no frame, and can be inlined.
static bool may_split(LLVMValueRef function) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  return !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) &&
         !LLVMGetNamedFunction(module, "llvm.returnaddress") &&
         !LLVMGetNamedFunction(module, "llvm.frameaddress.p0");
}

static void add_twins(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef function) {
  if (ir_has_attribute(function, "optnone") || ir_has_attribute(function, "minsize") ||
      bridge_calls_setjmp(function))
    return;
  inline_own_calls(arena, function);
  bridge_run_passes(function, "sroa<preserve-cfg>");
  LLVMBasicBlockRef start = bridge_split_block(host_frames_gather(function));
  struct finder finder = {arena, {.arena = arena}, flow_analyse(function), {0}, {0}};
  find_stops(&finder);
  LIST(twin_list) twins = {0};
  PUSH(arena, twins, find_twin(&finder, start));
  bool restarts = twins.items[0].count && allow_restarts(&finder, twins.items[0]);
  for (int i = 0; i < flow_block_count(finder.flow); i++) {
    struct flow_loop *loop = flow_loop_of(finder.flow, flow_block(finder.flow, i));
    if (loop && flow_header(loop) == flow_block(finder.flow, i) && map_get(&finder.louder, loop))
      PUSH(arena, twins, find_twin(&finder, flow_header(loop)));
  }
  flow_free(finder.flow);
  int count = 0;
  EACH (twin, twins)
    count += twin.count != 0;
  LLVMValueRef rest =
      restarts && count == 1 && may_split(function) ? host_copy(arena, function) : NULL;
  EACH (twin, twins)
    if (twin.count && add_twin(arena, builder, twin) && rest)
      twins_hand_over(twin.items[0].original, rest);
  if (rest) // its test should not decide against that
    ir_add_attribute(function, "inlinehint", 0);
}

// Only a site's launcher calls `launch`.
void tiny_add_twins(struct arena *arena, LLVMModuleRef module, LLVMBuilderRef builder) {
  LLVMValueRef launch = LLVMGetNamedFunction(module, STENCIL_PREFIX "launch");
  value_list hosts = {0};
  struct map seen = {0};
  if (launch)
    EACH_USER (inner, launch)
      EACH_USER (call, LLVMGetBasicBlockParent(block_of(inner))) {
        LLVMValueRef host = LLVMGetBasicBlockParent(block_of(call));
        if (!map_get(&seen, host))
          PUSH(arena, hosts, host);
        map_put(arena, &seen, host, host);
      }
  EACH (host, hosts)
    add_twins(arena, builder, host);
}
