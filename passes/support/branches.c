#include "passes/support/branches.h"

#include "passes/support/bridge.h"

enum { MAX_ARM = 8, MAX_NESTING = 32, MAX_PATHS = 4096 };

value_list branches_into(struct arena *arena, LLVMBasicBlockRef block) {
  value_list branches = {0};
  EACH_USER (user, LLVMBasicBlockAsValue(block)) {
    bool known = !LLVMIsATerminatorInst(user);
    EACH (branch, branches)
      known |= branch == user;
    if (!known)
      PUSH(arena, branches, user);
  }
  return branches;
}

LLVMValueRef branches_build_taken(LLVMBuilderRef builder, LLVMValueRef branch,
                                  LLVMBasicBlockRef target,
                                  LLVMValueRef (*build)(void *context, LLVMValueRef value),
                                  void *context) {
  bool by_default = LLVMGetSuccessor(branch, 0) == target;
  if (opcode_of(branch) == LLVMSwitch) {
    LLVMValueRef value = build(context, operand(branch, 0)), differs = build_truth(builder, false);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(branch); i++)
      if ((LLVMGetSuccessor(branch, i) == target) != by_default)
        differs =
            build_op(builder, LLVMOr, differs,
                     build_compare(builder, LLVMIntEQ, value, LLVMGetSwitchCaseValue(branch, i)));
    return by_default ? LLVMBuildNot(builder, differs, "") : differs;
  }
  if (!is_conditional_branch(branch) || LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1))
    return build_truth(builder, true);
  LLVMValueRef condition = build(context, LLVMGetCondition(branch));
  return by_default ? condition : LLVMBuildNot(builder, condition, "");
}

void branches_thread_cleanups(LLVMValueRef function) {
  bool found = false;
  EACH_BLOCK (block, function)
    found |= opcode_of(terminator_of(block)) == LLVMSwitch &&
             LLVMIsAPHINode(operand(terminator_of(block), 0));
  if (found)
    bridge_run_passes(function, "jump-threading");
}

// Where a cheap and harmless arm leads, or null if the block is no such arm.
static LLVMBasicBlockRef after_arm(LLVMBasicBlockRef arm, bool counts_choices) {
  int size = 0;
  LLVMValueRef end = terminator_of(arm);
  EACH_INSTRUCTION (instruction, arm) {
    size += counts_choices || !(LLVMIsACmpInst(instruction) || LLVMIsASelectInst(instruction) ||
                                LLVMIsACastInst(instruction));
    if (instruction != end && (size > MAX_ARM || !bridge_is_speculatable(instruction) ||
                               opcode_of(instruction) == LLVMFDiv))
      return NULL;
  }
  bool is_arm = ir_only_user(LLVMBasicBlockAsValue(arm)) && opcode_of(end) == LLVMBr &&
                !LLVMIsConditional(end);
  return is_arm ? LLVMGetSuccessor(end, 0) : NULL;
}

static bool flatten(LLVMBuilderRef builder, LLVMValueRef branch, bool counts_choices) {
  LLVMBasicBlockRef arms[2], ends[2];
  for (int i = 0; i < 2; i++)
    ends[i] = after_arm(arms[i] = LLVMGetSuccessor(branch, i), counts_choices);
  for (int i = 0; i < 2; i++)
    if (arms[i] == ends[!i]) { // an `if` without `else`
      ends[i] = arms[i];
      arms[i] = block_of(branch);
    }
  if (!ends[0] || ends[0] != ends[1] || !LLVMIsAPHINode(LLVMGetFirstInstruction(ends[0])))
    return false;
  build_before(builder, branch);
  LLVMSetCurrentDebugLocation2(builder, NULL);
  for (int i = 0; i < 2; i++)
    EACH_INSTRUCTION (instruction, arms[i])
      if (arms[i] != block_of(branch) && !LLVMIsATerminatorInst(instruction)) {
        LLVMInstructionRemoveFromParent(instruction);
        LLVMInsertIntoBuilder(builder, instruction);
      }
  build_before(builder, branch);
  EACH_PHI (phi, ends[0]) {
    LLVMValueRef yes = ir_incoming(phi, arms[0]), no = ir_incoming(phi, arms[1]);
    LLVMValueRef chosen =
        yes == no ? yes : LLVMBuildSelect(builder, LLVMGetCondition(branch), yes, no, "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
      if (LLVMGetIncomingBlock(phi, i) == arms[0] || LLVMGetIncomingBlock(phi, i) == arms[1])
        LLVMSetOperand(phi, i, chosen);
  }
  return true;
}

void branches_flatten(LLVMBuilderRef builder, LLVMValueRef function) {
  EACH_BLOCK (block, function)
    if (is_conditional_branch(terminator_of(block)))
      flatten(builder, terminator_of(block), true);
}

void branches_flatten_choices(LLVMBuilderRef builder, LLVMValueRef function) {
  for (int round = 0, changed = 1; changed && round < MAX_NESTING; round++) {
    changed = false;
    EACH_BLOCK (block, function)
      if (is_conditional_branch(terminator_of(block)))
        changed |= flatten(builder, terminator_of(block), false);
    bridge_run_passes(function, "instsimplify,simplifycfg");
  }
}

// The second part of a conjunction, or of a disjunction if `any`; null for any other value.
static LLVMValueRef second_test(LLVMValueRef value, bool any) {
  if (!is_integer(value) || bits_of(value) != 1)
    return NULL;
  if (opcode_of(value) == (any ? LLVMOr : LLVMAnd))
    return operand(value, 1);
  bool joins = opcode_of(value) == LLVMSelect &&
               operand(value, any ? 1 : 2) == LLVMConstInt(LLVMTypeOf(value), any, false);
  return joins ? operand(value, any ? 2 : 1) : NULL;
}

// Returns what is left of `budget` after a visit along every path.
static int follow_paths(LLVMValueRef value, bool any, int budget) {
  LLVMValueRef second = budget > 0 ? second_test(value, any) : NULL;
  return second ? follow_paths(second, any, follow_paths(operand(value, 0), any, budget - 1))
                : budget;
}

// The tests keep their order, so that one which guards another against poison still does.
static LLVMValueRef build_chain(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef whole,
                                bool any) {
  struct map seen = {0};
  value_list waiting = {0};
  LLVMValueRef chain = NULL, decided = build_truth(builder, any);
  PUSH(arena, waiting, whole);
  while (waiting.count) {
    LLVMValueRef test = waiting.items[--waiting.count], second = second_test(test, any);
    if (map_get(&seen, test))
      continue;
    map_put(arena, &seen, test, test);
    if (second) {
      PUSH(arena, waiting, second);
      PUSH(arena, waiting, operand(test, 0));
    } else if (chain) {
      chain = LLVMBuildSelect(builder, chain, any ? decided : test, any ? test : decided, "");
    } else {
      chain = test;
    }
  }
  return chain;
}

static bool is_whole_test(LLVMValueRef value, bool any) {
  if (second_test(value, any))
    EACH_USER (user, value)
      if (!second_test(user, any))
        return true;
  return false;
}

void branches_chain_shared_tests(struct arena *arena, LLVMBuilderRef builder,
                                 LLVMValueRef function) {
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (test, block) {
      bool any = is_whole_test(test, true);
      if ((any || is_whole_test(test, false)) && follow_paths(test, any, MAX_PATHS) == 0) {
        build_before(builder, test);
        ir_replace(test, build_chain(arena, builder, test, any));
      }
    }
}
