// A variable's *web* is the phis and selects that pass it on. A member is *stale* if it holds what
// a loop's header had. Each use gets a twin of the web, in which every header has the value from
// before the nest. That is right if the member is not stale, or if nothing is ever assigned. The
// web itself stays, for what is left in the variable after the nest.
#include "passes/normalise/temporaries.h"

#include "passes/normalise/joins.h"
#include "passes/normalise/traps.h"
#include "passes/support/bridge.h"

enum { LARGEST_WEB = 100, MOST_USES = 100, LONGEST_ARM = 16 };

struct use {
  LLVMValueRef user, stale;
  int index;
};

struct untier {
  struct joiner joiner; // first, for its callbacks
  struct flow_loop *root;
  LLVMValueRef initial;
  value_list members;
  struct map web, twins;
  LIST(struct use) uses;

  // Of the question at hand: is a member sure to be stale, or may it be, for this user?
  LLVMValueRef user; // null for the first question
  struct map answers;
};

static bool find_web(struct untier *untier, LLVMValueRef phi) {
  struct arena *arena = untier->joiner.nest->arena;
  PUSH(arena, untier->members, phi);
  map_put(arena, &untier->web, phi, phi);
  EACH (member, untier->members)
    EACH_USER (user, member)
      for (int i = 0; flow_contains(untier->root, block_of(user)) && i < LLVMGetNumOperands(user);
           i++) {
        if (operand(user, i) != member)
          continue;
        if (!LLVMIsAPHINode(user) && !(i && joins_is_join(untier->joiner.flow, user))) {
          PUSH(arena, untier->uses, {.user = user, .index = i});
        } else if (!map_get(&untier->web, user)) {
          PUSH(arena, untier->members, user);
          map_put(arena, &untier->web, user, user);
        }
        if (untier->members.count > LARGEST_WEB || untier->uses.count > MOST_USES)
          return false;
      }
  return untier->uses.count;
}

// Whether what an instruction does matters only if a test has this outcome.
static bool is_under(const struct flow *flow, LLVMValueRef instruction, LLVMValueRef test,
                     bool holds) {
  for (LLVMBasicBlockRef at = block_of(instruction); (at = flow_dominator(flow, at));)
    if (is_conditional_branch(terminator_of(at)) && LLVMGetCondition(terminator_of(at)) == test &&
        flow_edge_dominates(flow, at, LLVMGetSuccessor(terminator_of(at), !holds),
                            block_of(instruction)))
      return true;
  for (int step = 0; step < LONGEST_ARM && bridge_is_speculatable(instruction); step++) {
    LLVMValueRef next = ir_only_user(instruction);
    if (!next || block_of(next) != block_of(instruction))
      break;
    if (opcode_of(next) == LLVMSelect && operand(next, 0) == test && test != instruction)
      return operand(next, holds ? 2 : 1) != instruction;
    instruction = next;
  }
  return false;
}

static bool is_truth(LLVMValueRef value, bool truth) {
  return is_small_constant(value) && (constant_of(value) != 0) == truth;
}

// `a || b` if `either`, and else `a && b`.
static LLVMValueRef combine(LLVMBuilderRef ir, bool either, LLVMValueRef a, LLVMValueRef b) {
  return is_truth(a, either) || is_truth(b, !either) ? a
         : is_truth(b, either) || is_truth(a, !either)
             ? b
             : build_op(ir, either ? LLVMOr : LLVMAnd, a, b);
}

// The answers are invariant, and the builder stands in the entry block.
static const void *choose(struct joiner *joiner, LLVMValueRef test, const void *yes,
                          const void *no) {
  const struct untier *untier = (struct untier *)joiner;
  LLVMBuilderRef ir = joiner->nest->builder;
  for (int holds = 0; untier->user && holds < 2; holds++)
    if (is_under(joiner->flow, untier->user, test, holds))
      return holds ? yes : no;
  if (LLVMIsAInstruction(test) && flow_contains(untier->root, block_of(test)))
    return combine(ir, untier->user != NULL, (LLVMValueRef)yes, (LLVMValueRef)no);
  return LLVMBuildSelect(ir, LLVMBuildFreeze(ir, test, ""), (LLVMValueRef)yes, (LLVMValueRef)no,
                         "");
}

static const void *is_stale(struct joiner *joiner, LLVMValueRef value) {
  struct untier *untier = (struct untier *)joiner;
  LLVMBuilderRef ir = joiner->nest->builder;
  if (!map_get(&untier->web, value) || !joins_is_join(joiner->flow, value))
    return build_truth(ir, map_get(&untier->web, value) != NULL);
  const void *answer = map_get(&untier->answers, value);
  if (!answer && !(answer = joins_summarise(joiner, value)))
    answer = build_truth(ir, untier->user != NULL);
  map_put(joiner->nest->arena, &untier->answers, value, (void *)answer);
  return answer;
}

static LLVMValueRef ask(struct untier *untier, LLVMValueRef member, LLVMValueRef user) {
  untier->user = user;
  untier->answers = (struct map){0};
  return (LLVMValueRef)is_stale(&untier->joiner, member);
}

static LLVMValueRef build_never_assigned(struct untier *untier) {
  LLVMBuilderRef ir = untier->joiner.nest->builder;
  LLVMValueRef never = build_truth(ir, true);
  EACH (phi, untier->members)
    for (unsigned i = 0; !joins_is_join(untier->joiner.flow, phi) && i < LLVMCountIncoming(phi);
         i++)
      if (phi_at || flow_contains(untier->root, LLVMGetIncomingBlock(phi, i)))
        never = combine(ir, false, never, ask(untier, operand(phi, (int)i), NULL));
  return never;
}

static LLVMValueRef twin_of(struct untier *untier, LLVMValueRef value) {
  struct nest *nest = untier->joiner.nest;
  if (!map_get(&untier->web, value))
    return value;
  if (!joins_is_join(untier->joiner.flow, value))
    return untier->initial;
  LLVMValueRef twin = map_get(&untier->twins, value);
  if (twin)
    return twin;
  build_before(nest->builder, value);
  LLVMInsertIntoBuilder(nest->builder, twin = bridge_clone(value));
  map_put(nest->arena, &untier->twins, value, twin);
  for (int i = 0; i < LLVMGetNumOperands(twin); i++)
    LLVMSetOperand(twin, i, twin_of(untier, operand(value, i)));
  return twin;
}

static bool untie(struct untier *untier, LLVMValueRef phi) {
  struct nest *nest = untier->joiner.nest;
  LLVMBuilderRef ir = nest->builder;
  if (!find_web(untier, phi))
    return false;
  build_before(ir, terminator_of(flow_preheader(untier->root)));
  EACH (use, untier->uses) {
    untier->uses.items[use_at].stale = ask(untier, operand(use.user, use.index), use.user);
    if (is_truth(untier->uses.items[use_at].stale, true))
      return false;
  }
  LLVMValueRef never = build_never_assigned(untier);
  EACH (use, untier->uses) {
    LLVMSetOperand(use.user, use.index, twin_of(untier, operand(use.user, use.index)));
    if (is_truth(use.stale, false))
      continue;
    build_before(ir, use.user);
    traps_build_marker(ir, combine(ir, true, never, LLVMBuildNot(ir, use.stale, "")), FRESH_INDEX);
  }
  return true;
}

bool temporaries_untie(struct nest *nest) {
  struct flow *flow = flow_analyse(nest->body);
  struct flow_loop *root = flow_is_irreducible(flow) ? NULL : flow_root(flow);
  bool changed = false;
  if (root)
    EACH_PHI (phi, flow_header(root)) {
      struct untier untier = {.joiner = {nest, flow, is_stale, choose},
                              .root = root,
                              .initial = ir_incoming(phi, flow_preheader(root))};
      changed |= untie(&untier, phi);
    }
  flow_free(flow);
  return changed;
}
