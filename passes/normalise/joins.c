// A phi is a tree of choices: those of the branches between its dominator and itself.
#include "passes/normalise/joins.h"

enum { LONGEST_WAY = 200 };

// The summary of a way that does not lead to the phi.
static const char any;

struct walk {
  struct joiner *joiner;
  LLVMValueRef phi;
  struct map known; // by block
};

bool joins_is_join(const struct flow *flow, LLVMValueRef value) {
  if (opcode_of(value) != LLVMPHI)
    return opcode_of(value) == LLVMSelect && is_integer(operand(value, 0));
  struct flow_loop *loop = flow_loop_of(flow, block_of(value));
  return !loop || flow_header(loop) != block_of(value);
}

static const void *choose(struct joiner *joiner, LLVMValueRef test, const void *yes,
                          const void *no) {
  return !yes || !no               ? NULL
         : yes == no || no == &any ? yes
         : yes == &any             ? no
                                   : joiner->choose(joiner, test, yes, no);
}

static const void *walk_from(struct walk *walk, LLVMBasicBlockRef block, int length);

// Whatever goes round a loop comes out of it by a way that does not.
static const void *walk_edge(struct walk *walk, LLVMValueRef branch, unsigned side, int length) {
  const struct flow *flow = walk->joiner->flow;
  LLVMBasicBlockRef next = LLVMGetSuccessor(branch, side), join = block_of(walk->phi);
  if (next == join)
    return walk->joiner->summarise(walk->joiner, ir_incoming(walk->phi, block_of(branch)));
  if (flow_dominates(flow, next, block_of(branch)) ||
      !flow_dominates(flow, flow_dominator(flow, join), next))
    return &any;
  return walk_from(walk, next, length + 1);
}

static const void *walk_from(struct walk *walk, LLVMBasicBlockRef block, int length) {
  const void *summary = map_get(&walk->known, block);
  LLVMValueRef branch = terminator_of(block);
  if (summary || length == LONGEST_WAY || opcode_of(branch) == LLVMSwitch)
    return summary;
  summary = LLVMGetNumSuccessors(branch) ? walk_edge(walk, branch, 0, length) : &any;
  if (summary && is_conditional_branch(branch))
    summary =
        choose(walk->joiner, LLVMGetCondition(branch), summary, walk_edge(walk, branch, 1, length));
  map_put(walk->joiner->nest->arena, &walk->known, block, (void *)summary);
  return summary;
}

const void *joins_summarise(struct joiner *joiner, LLVMValueRef join) {
  if (opcode_of(join) == LLVMSelect) {
    const void *yes = joiner->summarise(joiner, operand(join, 1));
    return yes ? choose(joiner, operand(join, 0), yes, joiner->summarise(joiner, operand(join, 2)))
               : NULL;
  }
  struct walk walk = {.joiner = joiner, .phi = join};
  const void *summary = walk_from(&walk, flow_dominator(joiner->flow, block_of(join)), 0);
  return summary == &any ? NULL : summary;
}
