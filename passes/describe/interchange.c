// Both loops count from zero to an invariant, so they need only trade their counters and counts.
#include "passes/describe/interchange.h"

#include "passes/describe/accesses.h"
#include "passes/support/bridge.h"

static LLVMValueRef counter_of(struct flow_loop *loop) {
  return LLVMGetFirstInstruction(flow_header(loop));
}

static LLVMValueRef test_of(struct flow_loop *loop) {
  return LLVMGetCondition(terminator_of(flow_header(loop)));
}

static bool only_counts(const struct loop *loop) {
  return loop->rectangular && !loop->breaks && counter_of(loop->flow) == loop->counter &&
         LLVMGetNextInstruction(loop->counter) == test_of(loop->flow) &&
         LLVMGetNextInstruction(test_of(loop->flow)) == terminator_of(loop->header) &&
         ir_only_user(test_of(loop->flow));
}

// Before the inner loop there may be straight code that could as well be in it, and after it none.
static bool is_perfect(const struct nest *nest, const struct loop *rows,
                       const struct loop *columns) {
  for (int i = 0; i < flow_block_count(nest->flow); i++) {
    LLVMBasicBlockRef block = flow_block(nest->flow, i);
    if (nest_loop_of(nest, block) != rows || block == rows->header)
      continue;
    bool is_before = flow_dominates(nest->flow, block, columns->header);
    EACH_INSTRUCTION (at, block) {
      const struct access *access = nest_access(nest, at);
      bool can = LLVMIsATerminatorInst(at) ? LLVMGetNumSuccessors(at) == 1
                 : !is_before              ? at == ir_incoming(rows->counter, rows->latch)
                 : access                  ? !access->array->is_written
                                           : bridge_is_speculatable(at);
      if (!can)
        return false;
    }
  }
  return true;
}

bool interchange_may_help(struct nest *nest) {
  if (nest->loops.count != 2 || nest->wavefront || nest->private_count || nest->orders_errors ||
      nest->private_pointers.count)
    return false;
  const struct loop *rows = nest_root(nest), *columns = nest->loops.items[1];
  if (!rows->write || rows->scatters || !columns->parallel || !only_counts(rows) ||
      !only_counts(columns) || !is_perfect(nest, rows, columns))
    return false;
  // Steps in time over one line are left to the tiles.
  bool has_grid = false;
  EACH (access, nest->accesses)
    has_grid |= accesses_mask(nest, access) == 3 &&
                (!is_zero(access->split.strides[0]) || !accesses_is_computed(access));
  return has_grid;
}

static void count_afresh(LLVMBuilderRef ir, struct flow_loop *loop) {
  LLVMValueRef counter = counter_of(loop), old = ir_incoming(counter, flow_latch(loop));
  build_before(ir, terminator_of(flow_latch(loop)));
  LLVMValueRef next = LLVMBuildNSWAdd(ir, counter, build_word(ir, 1), "");
  LLVMSetNUW(next, true);
  LLVMSetOperand(counter, operand(counter, 1) == old, next);
  if (!LLVMGetFirstUse(old))
    LLVMInstructionEraseFromParent(old);
}

static value_list users_in_body(struct nest *nest, struct flow_loop *loop) {
  value_list users = {0};
  EACH_USER (user, counter_of(loop))
    if (user != test_of(loop) && user != ir_incoming(counter_of(loop), flow_latch(loop)))
      PUSH(nest->arena, users, user);
  return users;
}

void interchange_loops(struct nest *nest) {
  struct flow *flow = flow_analyse(nest->body);
  struct flow_loop *loops[2] = {flow_root(flow)};
  for (int i = 0; i < flow_block_count(flow); i++)
    if (flow_loop_of(flow, flow_block(flow, i)) &&
        flow_loop_of(flow, flow_block(flow, i)) != *loops)
      loops[1] = flow_loop_of(flow, flow_block(flow, i));
  LLVMValueRef place = ir_after_phis(
      LLVMGetFirstInstruction(LLVMGetSuccessor(terminator_of(flow_header(loops[1])), 0)));
  for (LLVMBasicBlockRef block = LLVMGetSuccessor(terminator_of(flow_header(*loops)), 0);
       block != flow_header(loops[1]); block = LLVMGetSuccessor(terminator_of(block), 0))
    while (LLVMGetFirstInstruction(block) != terminator_of(block))
      bridge_move_before(LLVMGetFirstInstruction(block), place);

  struct map traded = {0};
  for (int i = 0; i < 2; i++)
    count_afresh(nest->builder, loops[i]);
  value_list users[] = {users_in_body(nest, loops[0]), users_in_body(nest, loops[1])};
  for (int i = 0; i < 2; i++)
    EACH (user, users[i]) {
      for (int k = 0; !map_get(&traded, user) && k < LLVMGetNumOperands(user); k++)
        if (operand(user, k) == counter_of(loops[0]) || operand(user, k) == counter_of(loops[1]))
          LLVMSetOperand(user, k, counter_of(loops[operand(user, k) == counter_of(loops[0])]));
      map_put(nest->arena, &traded, user, user);
    }
  LLVMValueRef rows = operand(test_of(loops[0]), 1);
  LLVMSetOperand(test_of(loops[0]), 1, operand(test_of(loops[1]), 1));
  LLVMSetOperand(test_of(loops[1]), 1, rows);

  // What was sure to be read in any row now needs a column too.
  EACH_INSTRUCTION (cell, LLVMGetEntryBasicBlock(nest->body))
    if (ir_calls(cell, CELL_MARKER) && ir_tag(cell, SURE_TAG) == 1)
      ir_set_tag(cell, SURE_TAG, 2);
  flow_free(flow);
  nest->is_interchanged = true;
}
