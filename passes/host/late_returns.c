#include "passes/host/late_returns.h"

#include "passes/host/host.h"
#include "passes/host/late_values.h"
#include "passes/support/bridge.h"

// Shows in a copy what each value of the site has become.
#define ANCHOR_TAG "stencil.anchor"
enum anchor { OUTCOME, SLOTS, IS_LATE, FIRST_OUTPUT };
enum { MOST_CALLS = 2, LONGEST = 3000 };

static bool has_same_attribute(LLVMValueRef a, LLVMValueRef b, const char *name) {
  return !strcmp(ir_string_attribute(a, name), ir_string_attribute(b, name));
}

static bool is_in_time_loop(struct arena *arena, LLVMValueRef call) {
  LLVMValueRef caller = LLVMGetBasicBlockParent(block_of(call));
  struct flow *flow = flow_analyse(caller);
  struct region_map regions = region_find_all(arena, flow);
  bool found = flow_loop_of(flow, block_of(call)) && ir_tag(call, ORIGINAL_TAG) < 0 &&
               (ir_has_mark(caller, HOST_MARK) || map_get(&regions.innermost, call));
  flow_free(flow);
  return found;
}

// Both must compile their arithmetic alike.
static bool may_inline(const struct nest *nest, LLVMValueRef call) {
  if (ir_callee(call) != nest->host || !block_of(call))
    return false;
  LLVMValueRef callee = nest->host, caller = LLVMGetBasicBlockParent(block_of(call));
  return caller != callee && bridge_can_copy_callee(call) && !bridge_calls_setjmp(caller) &&
         !ir_has_attribute(callee, "strictfp") && !ir_has_attribute(caller, "strictfp") &&
         has_same_attribute(callee, caller, "target-features") &&
         has_same_attribute(callee, caller, "target-cpu") && is_in_time_loop(nest->arena, call);
}

// Inlining may fold a phi away, but not this.
static LLVMValueRef anchor_phi(LLVMBuilderRef ir, LLVMValueRef phi, int number) {
  build_before(ir, ir_after_phis(phi));
  LLVMValueRef anchor = LLVMBuildFreeze(ir, LLVMGetPoison(LLVMTypeOf(phi)), "");
  LLVMReplaceAllUsesWith(phi, anchor);
  LLVMSetOperand(anchor, 0, phi);
  ir_set_tag(anchor, ANCHOR_TAG, number);
  return anchor;
}

static void add_anchors(struct nest *nest) {
  EACH_USER (test, nest->call)
    if (opcode_of(test) == LLVMICmp && block_of(test) == block_of(nest->call))
      ir_set_tag(test, ANCHOR_TAG, OUTCOME);
  ir_set_tag(nest->slots, ANCHOR_TAG, SLOTS);
  EACH (delivery, nest->deliveries)
    if (delivery.output != STENCIL_NONE)
      nest->outputs.items[delivery.output] = anchor_phi(
          nest->builder, nest->outputs.items[delivery.output], FIRST_OUTPUT + delivery.output);
  nest->is_late = anchor_phi(nest->builder, nest->is_late, IS_LATE);
}

// Also removes the tags. What is not found is null.
static LLVMValueRef *take_anchors(const struct nest *nest, LLVMValueRef function) {
  LLVMValueRef *anchors = NEW_ARRAY(nest->arena, LLVMValueRef, FIRST_OUTPUT + nest->outputs.count);
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (instruction, block)
      if (ir_tag(instruction, ANCHOR_TAG) >= 0) {
        anchors[ir_tag(instruction, ANCHOR_TAG)] = instruction;
        ir_set_tag(instruction, ANCHOR_TAG, -1);
      }
  return anchors;
}

static void inline_and_fetch(const struct nest *nest, LLVMValueRef call) {
  struct nest copy = *nest;
  copy.host = LLVMGetBasicBlockParent(block_of(call));
  if (!bridge_inline(call, NULL, NULL))
    return;
  LLVMValueRef *anchors = take_anchors(nest, copy.host);
  if (!anchors[OUTCOME]) // the arguments keep it from the site
    return;
  copy.call = operand(anchors[OUTCOME], 0);
  copy.slots = anchors[SLOTS];
  copy.is_late = anchors[IS_LATE];
  copy.outputs.items = anchors + FIRST_OUTPUT;
  value_list markers = {0}; // the slots now outlive the call
  EACH_USER (user, copy.slots)
    if (ir_calls(user, "llvm.lifetime"))
      PUSH(nest->arena, markers, user);
  EACH (marker, markers)
    LLVMInstructionEraseFromParent(marker);
  late_values_fetch(&copy);
}

void late_returns_inline(struct nest *nest) {
  value_list calls = {0};
  if (ir_count_instructions(nest->host) <= LONGEST)
    EACH_USER (call, nest->host)
      if (calls.count < MOST_CALLS && may_inline(nest, call))
        PUSH(nest->arena, calls, call);
  if (!calls.count)
    return;
  add_anchors(nest);
  EACH (call, calls)
    inline_and_fetch(nest, call);
  take_anchors(nest, nest->host);
}
