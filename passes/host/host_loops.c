// The tests of host code would slow a loop down and keep it from vectorising. So one that launches
// nothing gets a plain twin, which it continues in as soon as nothing is pending.
#include "passes/host/host_parts.h"
#include "passes/host/other_files.h"
#include "passes/host/sync_calls.h"
#include "passes/support/flow.h"
#include "passes/support/twins.h"

// In instructions. A longer loop has no tests, and releases before it starts.
enum { LONGEST_TWIN = 1500 };

// The blocks of a loop that launches nothing, or none.
static block_list quiet_blocks(struct instrumenter *instrumenter, const struct host *host,
                               const struct flow *flow, struct flow_loop *loop) {
  block_list blocks = {0};
  for (int i = 0; flow_preheader(loop) && i < flow_block_count(flow); i++) {
    LLVMBasicBlockRef block = flow_block(flow, i);
    if (!flow_contains(loop, block))
      continue;
    PUSH(instrumenter->arena, blocks, block);
    EACH_INSTRUCTION (instruction, block) {
      if (effects_summary(&instrumenter->effects, instruction).loud ||
          !map_get(&host->is_code, instruction))
        return (block_list){0};
    }
  }
  return blocks;
}

static bool always_calls_runtime(struct instrumenter *instrumenter, const struct flow *flow,
                                 struct flow_loop *loop) {
  for (LLVMBasicBlockRef block = flow_latch(loop); block && flow_contains(loop, block);
       block = flow_dominator(flow, block))
    EACH_INSTRUCTION (instruction, block) {
      enum effect effect = effect_of(&instrumenter->effects, instruction);
      if (effect == EFFECT_ACCESS || effect == EFFECT_LIBRARY || effect == EFFECT_KNOWN ||
          (effect == EFFECT_OPAQUE && !other_files_is_call(instruction)) ||
          (ir_callee(instruction) && ir_has_mark(ir_callee(instruction), OWN_MARK)))
        return true;
    }
  return false;
}

// Returns whether the loop is too long for a twin; then it is no longer host code.
static bool drop_if_long(struct arena *arena, struct host *host, block_list blocks) {
  value_list instructions = {0};
  EACH (block, blocks)
    EACH_INSTRUCTION (instruction, block)
      PUSH(arena, instructions, instruction);
  if (instructions.count <= LONGEST_TWIN)
    return false;
  EACH (instruction, instructions)
    map_put(arena, &host->is_code, instruction, NULL);
  return true;
}

static void add_twin(struct instrumenter *instrumenter, block_list blocks) {
  struct twin_block *twin = NEW_ARRAY(instrumenter->arena, struct twin_block, blocks.count);
  EACH (block, blocks)
    twin[block_at].original = block;
  LLVMValueRef branch = twins_add(twin, blocks.count);
  if (!branch)
    return;
  build_before(instrumenter->ir, branch);
  LLVMSetCondition(branch, sync_is_pending(instrumenter->ir));
  unsigned hints = LLVMGetMDKindIDInContext(context_of(branch), "llvm.loop", strlen("llvm.loop"));
  for (int i = 0; i < blocks.count; i++) // only the twin could follow them
    LLVMSetMetadata(terminator_of(twin[i].original), hints, NULL);
}

void host_loops_add_twins(struct instrumenter *instrumenter, struct host *host) {
  struct flow *flow = flow_analyse(host->function);
  LIST(block_list) loops = {0};
  struct map taken = {0};
  value_list entries = {0};
  for (int i = 0; i < flow_block_count(flow); i++) {
    LLVMBasicBlockRef header = flow_block(flow, i);
    struct flow_loop *loop = flow_loop_of(flow, header);
    if (!loop || flow_header(loop) != header)
      continue;
    if (flow_latch(loop) && map_get(&host->is_code, terminator_of(header)) &&
        !always_calls_runtime(instrumenter, flow, loop))
      PUSH(instrumenter->arena, host->polls, terminator_of(flow_latch(loop)));
    if (map_get(&taken, header))
      continue;
    block_list blocks = quiet_blocks(instrumenter, host, flow, loop);
    EACH (block, blocks)
      map_put(instrumenter->arena, &taken, block, block);
    if (drop_if_long(instrumenter->arena, host, blocks))
      PUSH(instrumenter->arena, entries, terminator_of(flow_preheader(loop)));
    else if (blocks.count)
      PUSH(instrumenter->arena, loops, blocks);
  }
  flow_free(flow);
  EACH (blocks, loops)
    add_twin(instrumenter, blocks);
  EACH (branch, entries)
    sync_release_before(instrumenter->ir, branch);
  int count = 0;
  EACH (instruction, host->code)
    if (map_get(&host->is_code, instruction))
      host->code.items[count++] = instruction;
  host->code.count = count;
}
