// While a launch waits, its output is a stand-in. So is all that is scaled from that in the same
// iteration, and each phi that passes one of those on and is dead by the next launch. Each of these
// *late* values has a flag that says so. Any other use tests the flag, and then loads the output
// from its slot, which runs the queue, and scales it again.
#include "passes/host/late_values.h"

#include "passes/host/deliveries.h"
#include "passes/host/effects.h"
#include "passes/host/host.h"
#include "passes/host/late_tests.h"
#include "passes/normalise/trust.h"
#include "passes/support/branches.h"
#include "passes/support/bridge.h"

struct late {
  LLVMValueRef value, flag;
  const struct recipe *recipe;
};

struct use {
  LLVMValueRef user, place; // the second is where to fetch
  int index;
  const struct late *late;
  bool is_test; // that a bound may decide
};

struct fetcher {
  const struct nest *nest;
  LLVMBuilderRef ir;
  int word; // of the slot
  const struct delivery *delivery;
  struct flow *flow;
  LIST(struct late *) values;
  struct map by_value;
};

static bool is_original(LLVMValueRef instruction) {
  return ir_tag(instruction, ORIGINAL_TAG) >= 0;
}

// The block at whose end a phi takes this operand, or else the user's.
static LLVMBasicBlockRef block_of_use(LLVMValueRef user, int index) {
  return LLVMIsAPHINode(user) ? LLVMGetIncomingBlock(user, (unsigned)index) : block_of(user);
}

static bool outlives_launch(const struct fetcher *fetcher, LLVMValueRef phi) {
  struct arena *arena = fetcher->nest->arena;
  block_list blocks = {0};
  struct map seen = {0};
  EACH_USER (user, phi)
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
      if (operand(user, i) == phi)
        PUSH(arena, blocks, block_of_use(user, i));
  EACH (block, blocks) {
    if (block == block_of(phi) || map_get(&seen, block))
      continue;
    map_put(arena, &seen, block, block);
    value_list branches = branches_into(arena, block);
    EACH (branch, branches) {
      if (block_of(branch) == block_of(fetcher->nest->call))
        return true;
      PUSH(arena, blocks, block_of(branch));
    }
  }
  return false;
}

static void add_late(struct fetcher *fetcher, struct late late) {
  struct late *copy = NEW(fetcher->nest->arena, struct late);
  *copy = late;
  PUSH(fetcher->nest->arena, fetcher->values, copy);
  map_put(fetcher->nest->arena, &fetcher->by_value, late.value, copy);
}

// The program's own sqrt must see neither a stand-in nor a second call.
static bool is_trusted(const struct nest *nest, LLVMValueRef instruction) {
  const char *name = trust_name(nest->arena, instruction);
  EACH (known, nest->trusted)
    name = name && strcmp(known, name) != 0 ? name : NULL;
  return !name;
}

static void add_scaled(struct fetcher *fetcher, const struct late *from, LLVMValueRef user) {
  const struct nest *nest = fetcher->nest;
  int place = deliveries_late_operand(fetcher->delivery, user, from->value);
  if (place == STENCIL_NONE || from->value != from->recipe->value || !is_trusted(nest, user) ||
      flow_loop_of(fetcher->flow, block_of(user)) !=
          flow_loop_of(fetcher->flow, block_of(nest->is_late)) ||
      flow_is_irreducible(fetcher->flow))
    return;
  struct recipe *recipe = NEW(nest->arena, struct recipe);
  *recipe = (struct recipe){.earlier = from->recipe, .value = user, .place = place};
  add_late(fetcher, (struct late){user, from->flag, recipe});
}

static void find_late_values(struct fetcher *fetcher) {
  EACH (late, fetcher->values)
    EACH_USER (user, late->value) {
      if (map_get(&fetcher->by_value, user) || is_original(user))
        continue;
      if (!LLVMIsAPHINode(user))
        add_scaled(fetcher, late, user);
      else if (!outlives_launch(fetcher, user))
        add_late(fetcher, (struct late){.value = user, .recipe = late->recipe});
    }
}

// Whether the user is itself late by this operand.
static bool passes_on(const struct fetcher *fetcher, LLVMValueRef user, int index) {
  const struct late *from = map_get(&fetcher->by_value, operand(user, index));
  const struct late *to = map_get(&fetcher->by_value, user);
  if (!from || !to)
    return false;
  return to->value == to->recipe->value ? to->recipe->earlier && to->recipe->place == index
                                        : to->recipe == from->recipe;
}

static void add_flags(const struct fetcher *fetcher) {
  LLVMBuilderRef ir = fetcher->ir;
  EACH (late, fetcher->values)
    if (!late->flag) {
      build_before(ir, late->value);
      late->flag = LLVMBuildPhi(ir, LLVMTypeOf(fetcher->nest->is_late), "is_late");
    }
  EACH (late, fetcher->values)
    for (int i = 0; late->value != late->recipe->value && i < LLVMGetNumOperands(late->value);
         i++) {
      const struct late *from = map_get(&fetcher->by_value, operand(late->value, i));
      ir_add_incoming(late->flag,
                      passes_on(fetcher, late->value, i) ? from->flag : build_truth(ir, false),
                      block_of_use(late->value, i));
    }
}

static void keep_factors(const struct fetcher *fetcher) {
  EACH (late, fetcher->values) {
    struct recipe *recipe = (struct recipe *)late->recipe;
    if (late->value != recipe->value || !LLVMIsABinaryOperator(late->value))
      continue;
    LLVMValueRef factor = operand(late->value, !recipe->place);
    build_before(fetcher->ir, late->value);
    recipe->factor = build_variable(fetcher->ir, LLVMTypeOf(factor), "factor");
    ir_set_tag(recipe->factor, OWN_MARK, 1);
    LLVMBuildStore(fetcher->ir, factor, recipe->factor);
  }
}

static LLVMValueRef build_slot(const struct fetcher *fetcher) {
  return build_word_address(fetcher->ir, fetcher->nest->slots, fetcher->word);
}

// An original loop has no tests, so what it needs is fetched before it.
static LLVMValueRef place_of(const struct fetcher *fetcher, LLVMValueRef user, int index) {
  LLVMValueRef place = LLVMIsAPHINode(user) ? terminator_of(block_of_use(user, index)) : user;
  while (is_original(place))
    place = terminator_of(flow_dominator(fetcher->flow, block_of(place)));
  return place;
}

// A select, or a phi after a branch, may not take the value.
static LLVMValueRef build_is_needed(LLVMBuilderRef ir, struct use use) {
  int side = STENCIL_NONE;
  if (opcode_of(use.place) == LLVMSelect && use.index && is_integer(operand(use.place, 0)))
    side = use.index - 1;
  if (LLVMIsAPHINode(use.user) && is_conditional_branch(use.place) &&
      block_of(use.place) == block_of_use(use.user, use.index) &&
      LLVMGetSuccessor(use.place, 0) != LLVMGetSuccessor(use.place, 1))
    side = LLVMGetSuccessor(use.place, 1) == block_of(use.user);
  if (side == STENCIL_NONE)
    return use.late->flag;
  LLVMValueRef test = LLVMBuildFreeze(ir, operand(use.place, 0), "");
  return build_op(ir, LLVMAnd, use.late->flag, side ? LLVMBuildNot(ir, test, "") : test);
}

// Opens code before `place` that runs if `condition` holds. Returns the phi that joins the two
// ways.
static LLVMValueRef open_detour(LLVMBuilderRef ir, LLVMValueRef place, LLVMValueRef condition,
                                LLVMValueRef otherwise) {
  LLVMBasicBlockRef before = block_of(place), after = bridge_split_block(place);
  build_before(ir, place);
  LLVMValueRef phi = LLVMBuildPhi(ir, LLVMTypeOf(otherwise), "");
  ir_add_incoming(phi, otherwise, before);
  LLVMInstructionEraseFromParent(terminator_of(before));
  LLVMPositionBuilderAtEnd(ir, before);
  LLVMBasicBlockRef detour = build_block(ir, "late");
  LLVMBuildCondBr(ir, condition, detour, after);
  LLVMPositionBuilderAtEnd(ir, detour);
  return phi;
}

static void close_detour(LLVMBuilderRef ir, LLVMValueRef phi, LLVMValueRef value) {
  ir_add_incoming(phi, value, LLVMGetInsertBlock(ir));
  LLVMBuildBr(ir, block_of(phi));
}

static void fetch(const struct fetcher *fetcher, struct use use) {
  LLVMBuilderRef ir = fetcher->ir;
  if (operand(use.user, use.index) != use.late->value)
    return;
  build_before(ir, use.place);
  LLVMValueRef phi = open_detour(ir, use.place, build_is_needed(ir, use), use.late->value);
  close_detour(ir, phi, late_tests_fetch(ir, use.late->recipe, build_slot(fetcher)));
  LLVMSetOperand(use.user, (unsigned)use.index, phi);
  for (int i = 0; LLVMIsAPHINode(use.user) && i < LLVMGetNumOperands(use.user); i++)
    if (block_of_use(use.user, i) == block_of_use(use.user, use.index))
      LLVMSetOperand(use.user, (unsigned)i, phi);
}

// A copy of the store loads the output itself, so that it can wait as one statement.
static void pass_on(const struct fetcher *fetcher, struct use use) {
  LLVMBuilderRef ir = fetcher->ir;
  LLVMValueRef store = use.user, next = LLVMGetNextInstruction(store);
  LLVMBasicBlockRef before = block_of(store), plain = bridge_split_block(store);
  LLVMBasicBlockRef after = bridge_split_block(next);
  build_before(ir, store);
  LLVMInstructionEraseFromParent(terminator_of(before));
  LLVMPositionBuilderAtEnd(ir, before);
  LLVMBasicBlockRef late = build_block(ir, "late");
  LLVMBuildCondBr(ir, use.late->flag, late, plain);
  LLVMPositionBuilderAtEnd(ir, late);
  LLVMValueRef copy = bridge_clone(store);
  LLVMSetOperand(copy, 0, late_tests_fetch(ir, use.late->recipe, build_slot(fetcher)));
  LLVMInsertIntoBuilder(ir, copy);
  LLVMBuildBr(ir, after);
}

static bool is_test(const struct fetcher *fetcher, LLVMValueRef user, int index) {
  return fetcher->delivery->growth && !is_original(user) && late_tests_orders(user) &&
         !map_get(&fetcher->by_value, operand(user, !index));
}

// The test of the stand-in stays, for when there is none.
static void decide(const struct fetcher *fetcher, struct use use) {
  LLVMBuilderRef ir = fetcher->ir;
  LLVMValueRef test = use.user, plain = bridge_clone(test);
  build_before(ir, test);
  LLVMInsertIntoBuilder(ir, plain);
  LLVMValueRef phi = open_detour(ir, test, use.late->flag, plain);
  close_detour(ir, phi,
               late_tests_build(ir, test, use.index, use.late->recipe, build_slot(fetcher)));
  ir_replace(test, phi);
}

static void fetch_output(const struct nest *nest, const struct delivery *delivery, int word) {
  LLVMValueRef output = nest->outputs.items[delivery->output];
  struct fetcher fetcher = {.nest = nest,
                            .ir = nest->builder,
                            .word = word,
                            .delivery = delivery,
                            .flow = flow_analyse(nest->host)};
  struct recipe own = {.value = output};
  add_late(&fetcher, (struct late){output, nest->is_late, &own});
  find_late_values(&fetcher);
  add_flags(&fetcher);
  keep_factors(&fetcher);
  LIST(struct use) uses = {0};
  EACH (late, fetcher.values)
    EACH_USER (user, late->value)
      for (int i = 0; ir_tag(user, OWN_MARK) < 0 && i < LLVMGetNumOperands(user); i++)
        if (operand(user, i) == late->value && !passes_on(&fetcher, user, i))
          PUSH(nest->arena, uses,
               {user, place_of(&fetcher, user, i), i, late, is_test(&fetcher, user, i)});
  flow_free(fetcher.flow);
  EACH (use, uses)
    if (use.place == use.user && deliveries_is_passed_on(use.user, use.late->value))
      pass_on(&fetcher, use);
    else
      (use.is_test ? decide : fetch)(&fetcher, use);
}

void late_values_fetch(const struct nest *nest) {
  EACH (delivery, nest->deliveries)
    if (nest->slots && delivery.output != STENCIL_NONE && nest->outputs.items[delivery.output])
      fetch_output(nest, &delivery, SLOT_WORDS * delivery_at);
}
