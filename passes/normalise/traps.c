#include "passes/normalise/traps.h"

#include "passes/normalise/cold_paths.h"
#include "passes/support/branches.h"
#include "passes/support/bridge.h"

bool traps_is_report(LLVMBasicBlockRef block) {
  static const char *const reports[] = {"__ubsan_handle_", "llvm.ubsantrap",
                                        "_ZSt21__glibcxx_assert_fail"};
  EACH_INSTRUCTION (call, block)
    for (size_t i = 0; i < sizeof reports / sizeof *reports; i++)
      if (strncmp(ir_callee_name(call), reports[i], strlen(reports[i])) == 0)
        return true;
  return false;
}

LLVMValueRef traps_build_marker(LLVMBuilderRef builder, LLVMValueRef holds, int index) {
  LLVMValueRef marker =
      build_call(builder, ASSERT_MARKER, NULL, VALUES(holds, build_int(builder, index)));
  bridge_set_marker(ir_callee(marker));
  return marker;
}

void traps_build(struct nest *nest, LLVMValueRef holds) {
  nest->has_traps = true;
  if (!nest->ignores_traps)
    traps_build_marker(nest->builder, holds, TRAP_INDEX);
}

// A counter or a subscript is recognised only in plain arithmetic. It wraps, as the intrinsic does.
static void separate_result(struct nest *nest, LLVMValueRef part) {
  if (opcode_of(part) != LLVMExtractValue || LLVMGetIndices(part)[0] != 0)
    return;
  LLVMValueRef call = operand(part, 0);
  const char *name = ir_callee_name(call);
  if (!LLVMIsAIntrinsicInst(call) || !strstr(name, ".with.overflow."))
    return;
  build_before(nest->builder, part);
  ir_replace(part, build_op(nest->builder,
                            strstr(name, "add.")   ? LLVMAdd
                            : strstr(name, "sub.") ? LLVMSub
                                                   : LLVMMul,
                            operand(call, 0), operand(call, 1)));
}

void traps_mark(struct nest *nest) {
  LLVMBuilderRef builder = nest->builder;
  EACH_BLOCK (block, nest->body) {
    if (!traps_is_report(block))
      continue;
    value_list branches = branches_into(nest->arena, block);
    EACH (branch, branches) {
      build_before(builder, branch);
      LLVMValueRef taken = branches_build_taken(builder, branch, block, ir_same_value, NULL);
      traps_build(nest, LLVMBuildNot(builder, taken, ""));
      bridge_remove_edges(branch, block);
    }
  }
  value_list instructions = ir_instructions(nest->arena, nest->body);
  EACH (instruction, instructions)
    if (nest->has_traps)
      separate_result(nest, instruction);
}

static bool is_marker(LLVMValueRef call) {
  return ir_calls(call, ASSERT_MARKER) && constant_of(operand(call, 1)) == TRAP_INDEX;
}

// Where the markers of a block belong. A loop is counted only if its test has no effects.
static LLVMBasicBlockRef place_for(const struct flow *flow, LLVMBasicBlockRef block) {
  struct flow_loop *loop = flow_loop_of(flow, block);
  LLVMValueRef branch = terminator_of(block);
  if (!loop || block != flow_header(loop) || block == flow_latch(loop) ||
      !is_conditional_branch(branch))
    return block;
  for (unsigned side = 0; side < 2; side++)
    if (!flow_contains(loop, LLVMGetSuccessor(branch, side)))
      return LLVMGetSuccessor(branch, !side);
  return block;
}

struct known {
  struct arena *arena;
  struct flow *flow;
  struct map blocks; // of the latest marker that tests a condition
};

// Returns whether it was not known in this block before.
static bool learn(struct known *known, LLVMValueRef holds, LLVMBasicBlockRef block) {
  LLVMBasicBlockRef earlier = map_get(&known->blocks, holds);
  if ((is_small_constant(holds) && constant_of(holds)) ||
      (earlier && flow_dominates(known->flow, earlier, block)))
    return false;
  map_put(known->arena, &known->blocks, holds, block);
  if (opcode_of(holds) != LLVMAnd)
    return true;
  bool is_new = learn(known, operand(holds, 0), block);
  return learn(known, operand(holds, 1), block) || is_new;
}

void traps_tidy(struct nest *nest) {
  if (!nest->has_traps && !cold_paths_are_in(nest))
    return;
  nest->has_traps = false;
  struct flow *flow = flow_analyse(nest->body);
  struct known known = {.arena = nest->arena, .flow = flow};
  for (int i = 0; i < flow_block_count(flow); i++) {
    LLVMBasicBlockRef block = flow_block(flow, i), place = place_for(flow, block);
    LLVMValueRef first = LLVMGetFirstInstruction(place);
    while (LLVMIsAPHINode(first))
      first = LLVMGetNextInstruction(first);
    EACH_INSTRUCTION (marker, block) {
      bool is_trap = is_marker(marker);
      if (!is_trap && !cold_paths_is_marker(marker))
        continue;
      if (is_trap && place != block)
        bridge_move_before(marker, first);
      else if (!learn(&known, operand(marker, 0), block))
        LLVMInstructionEraseFromParent(marker);
      else
        nest->has_traps |= is_trap;
    }
  }
  flow_free(flow);
}
