// The result lies between the bound and infinity. A recipe keeps or reverses that order, and where
// it gives NaN in between, it does so at one end too. So if the test has one outcome at both ends,
// it has that for the result.
#include "passes/host/late_tests.h"

#include "passes/host/deliveries.h"
#include "passes/host/effects.h"
#include "passes/host/host.h"
#include "passes/host/other_files.h"
#include "passes/host/sync_calls.h"
#include "passes/nest/region.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/trust.h"
#include "passes/support/bridge.h"

#include <math.h>

static LLVMValueRef build_copy(LLVMBuilderRef ir, LLVMValueRef instruction, int index,
                               LLVMValueRef value) {
  LLVMValueRef copy = bridge_clone(instruction);
  LLVMSetOperand(copy, (unsigned)index, value);
  if (LLVMCanValueUseFastMathFlags(copy))
    LLVMSetFastMathFlags(copy,
                         LLVMGetFastMathFlags(copy) & ~(LLVMFastMathNoNaNs | LLVMFastMathNoInfs));
  LLVMInsertIntoBuilder(ir, copy);
  return copy;
}

static LLVMValueRef follow(LLVMBuilderRef ir, const struct recipe *recipe, LLVMValueRef result) {
  if (!recipe->earlier)
    return result;
  LLVMValueRef earlier = follow(ir, recipe->earlier, result);
  LLVMValueRef factor = recipe->factor ? build_load_variable(ir, recipe->factor) : NULL;
  LLVMValueRef copy = build_copy(ir, recipe->value, recipe->place, earlier);
  if (factor)
    LLVMSetOperand(copy, !recipe->place, factor);
  return copy;
}

static LLVMValueRef result_of(const struct recipe *recipe) {
  return recipe->earlier ? result_of(recipe->earlier) : recipe->value;
}

LLVMValueRef late_tests_fetch(LLVMBuilderRef ir, const struct recipe *recipe,
                              LLVMValueRef address) {
  LLVMValueRef result = LLVMBuildLoad2(ir, LLVMTypeOf(result_of(recipe)), address, "");
  LLVMSetAlignment(result, 1);
  return follow(ir, recipe, result);
}

// Under -ffast-math, an infinity is no value to reckon with.
bool late_tests_orders(LLVMValueRef instruction) {
  enum { GREATER_OR_LESS = LLVMRealONE };
  int relation =
      opcode_of(instruction) == LLVMFCmp ? LLVMGetFCmpPredicate(instruction) & GREATER_OR_LESS : 0;
  return relation && relation != GREATER_OR_LESS && is_integer(instruction) &&
         operand(instruction, 0) != operand(instruction, 1) &&
         !(LLVMGetFastMathFlags(instruction) & LLVMFastMathNoInfs);
}

static LLVMValueRef ask(LLVMBuilderRef ir, LLVMValueRef address, LLVMTypeRef type,
                        enum stencil_need need, LLVMValueRef bound) {
  return build_call(ir, STENCIL_PREFIX "bound", build_word_type(ir),
                    VALUES(address, build_word(ir, ir_size_of(build_module(ir), type)),
                           build_word(ir, need), bound));
}

// If the program has its own sqrt, this runs the queue, and so that is called only once.
static void announce_calls(LLVMBuilderRef ir, const struct recipe *recipe) {
  struct arena arena = {0};
  for (; recipe->earlier; recipe = recipe->earlier) {
    const char *name = trust_name(&arena, recipe->value);
    if (name)
      build_call(ir, STENCIL_PREFIX "call", NULL,
                 VALUES(trust_record(&arena, build_module(ir), name)));
  }
  arena_free(&arena);
}

LLVMValueRef late_tests_build(LLVMBuilderRef ir, LLVMValueRef test, int index,
                              const struct recipe *recipe, LLVMValueRef address) {
  LLVMTypeRef type = LLVMTypeOf(result_of(recipe));
  LLVMValueRef bound = build_variable(ir, LLVMDoubleTypeInContext(build_context(ir)), "bound");
  ir_set_tag(bound, OWN_MARK, 1);
  LLVMBasicBlockRef exact = sync_open(ir), bounded = build_block(ir, "bounded");
  LLVMBasicBlockRef agreed = build_block(ir, "agreed"), doubted = build_block(ir, "doubted");
  LLVMBasicBlockRef in_vain = build_block(ir, "in_vain"), done = build_block(ir, "tested");
  announce_calls(ir, recipe);
  LLVMValueRef answer = ask(ir, address, type, STENCIL_ANY_BOUND, bound);
  LLVMBuildCondBr(ir, LLVMBuildIsNull(ir, answer, ""), exact, bounded);

  LLVMPositionBuilderAtEnd(ir, bounded);
  LLVMValueRef least = LLVMBuildFPCast(ir, build_load_variable(ir, bound), type, "");
  LLVMValueRef low = build_copy(ir, test, index, follow(ir, recipe, least));
  LLVMValueRef high =
      build_copy(ir, test, index, follow(ir, recipe, LLVMConstReal(type, INFINITY)));
  LLVMBuildCondBr(ir, build_compare(ir, LLVMIntEQ, low, high), agreed, in_vain);

  LLVMPositionBuilderAtEnd(ir, agreed);
  LLVMValueRef for_nan = build_truth(ir, LLVMGetFCmpPredicate(test) & LLVMRealUNO);
  LLVMValueRef covers_nan =
      build_op(ir, LLVMOr, build_compare(ir, LLVMIntEQ, answer, build_word(ir, STENCIL_AT_LEAST)),
               build_compare(ir, LLVMIntEQ, low, for_nan));
  LLVMBuildCondBr(ir, covers_nan, done, doubted);

  LLVMPositionBuilderAtEnd(ir, doubted);
  answer = ask(ir, address, type, STENCIL_WITHOUT_NAN, bound);
  LLVMBuildCondBr(ir, LLVMBuildIsNull(ir, answer, ""), exact, done);

  LLVMPositionBuilderAtEnd(ir, in_vain);
  ask(ir, address, type, STENCIL_IN_VAIN, bound);
  build_fall_into(ir, exact);
  LLVMValueRef outcome = build_copy(ir, test, index, late_tests_fetch(ir, recipe, address));
  build_fall_into(ir, done);
  LLVMValueRef phi = LLVMBuildPhi(ir, LLVMTypeOf(test), "");
  ir_add_incoming(phi, low, agreed);
  ir_add_incoming(phi, low, doubted);
  ir_add_incoming(phi, outcome, exact);
  return phi;
}

static bool may_load_result(struct effects *effects, LLVMValueRef load) {
  return opcode_of(load) == LLVMLoad && effect_of(effects, load) == EFFECT_ACCESS &&
         is_real(load) && deliveries_may_be_variable(ir_address(load));
}

// Null unless the operand is had from a load, by steps that nothing else uses.
static struct recipe *find_recipe(struct effects *effects, LLVMValueRef user, LLVMValueRef value) {
  if (!LLVMIsAInstruction(value) || ir_only_user(value) != user ||
      block_of(value) != block_of(user))
    return NULL;
  struct recipe *recipe = NEW(effects->arena, struct recipe);
  recipe->value = value;
  if (may_load_result(effects, value))
    return recipe;
  for (int i = 0; i < 2 && i < LLVMGetNumOperands(value); i++)
    if (deliveries_scaled_operand(value, operand(value, i)) == i &&
        (recipe->earlier = find_recipe(effects, value, operand(value, i)))) {
      recipe->place = i;
      return recipe;
    }
  return NULL;
}

static bool is_step(const struct recipe *recipe, LLVMValueRef instruction) {
  return recipe && (recipe->value == instruction || is_step(recipe->earlier, instruction));
}

static bool may_move_to(struct effects *effects, const struct recipe *recipe, LLVMValueRef test) {
  for (LLVMValueRef at = result_of(recipe); at != test; at = LLVMGetNextInstruction(at)) {
    struct summary summary = effects_summary(effects, at);
    if (!is_step(recipe, at) &&
        (summary.writes || summary.calls_library || ir_calls(at, "llvm.lifetime")))
      return false;
  }
  return true;
}

static void rewrite(LLVMBuilderRef ir, LLVMValueRef test, int index, const struct recipe *recipe) {
  LLVMBasicBlockRef before = block_of(test), after = bridge_split_block(test);
  build_before(ir, test);
  LLVMInstructionEraseFromParent(terminator_of(before));
  LLVMPositionBuilderAtEnd(ir, before);
  LLVMValueRef outcome = late_tests_build(ir, test, index, recipe, ir_address(result_of(recipe)));
  LLVMBuildBr(ir, after);
  ir_replace(test, outcome);
  for (; recipe; recipe = recipe->earlier)
    LLVMInstructionEraseFromParent(recipe->value);
}

static void rewrite_loads(struct arena *arena, LLVMBuilderRef ir, LLVMValueRef function) {
  struct effects effects = {.arena = arena};
  struct flow *flow = flow_analyse(function);
  struct region_map regions = region_find_all(arena, flow);
  struct map launching = {0}; // the loops that may be over time
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (call, block) {
      LLVMValueRef callee = ir_callee(call);
      if (callee && ir_tag(call, ORIGINAL_TAG) < 0 && flow_loop_of(flow, block) &&
          (!LLVMIsDeclaration(callee) || ir_has_mark(callee, SWEEPS_MARK)))
        map_put(arena, &launching, flow_loop_of(flow, block), call);
    }
  value_list tests = {0};
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (test, block)
      if (late_tests_orders(test) && ir_tag(test, ORIGINAL_TAG) < 0 &&
          map_get(&regions.innermost, test) && flow_loop_of(flow, block) &&
          map_get(&launching, flow_loop_of(flow, block)))
        PUSH(arena, tests, test);
  flow_free(flow);
  EACH (test, tests) {
    const struct recipe *recipe = find_recipe(&effects, test, operand(test, 0));
    int index = !recipe;
    recipe = recipe ? recipe : find_recipe(&effects, test, operand(test, 1));
    if (recipe && may_move_to(&effects, recipe, test))
      rewrite(ir, test, index, recipe);
  }
}

void late_tests_rewrite_loads(struct arena *arena, LLVMModuleRef module, LLVMBuilderRef ir,
                              bool has_growing_cells) {
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    has_growing_cells |= ir_has_mark(at, SWEEPS_MARK);
  if (!has_growing_cells ||
      errors_or_flags_are_read(&(struct nest){.arena = arena, .module = module}))
    return;
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    if (region_is_in(at))
      rewrite_loads(arena, ir, at);
}
