// ScalarEvolution stops at a phi that joins branches. Here each such join becomes the value at the
// top of the iteration plus an invariant *advance*, which is a form, and right in the variable's
// bits.
#include "passes/normalise/bumps.h"

#include "passes/normalise/joins.h"
#include "passes/support/bridge.h"

struct bumper {
  struct joiner joiner; // first, for its callbacks
  struct forms forms;
  LLVMValueRef phi;
  struct map advances; // by join
  value_list joins;
  int depth;
};

static void build_in_entry(const struct bumper *bumper) {
  build_before(bumper->joiner.nest->builder, terminator_of(bumper->forms.entry));
}

// Null unless the integer is invariant.
static const struct form *amount_of(struct bumper *bumper, LLVMValueRef value) {
  fit_list fits = {0};
  const struct form *form = form_of(&bumper->forms, value, &fits);
  return !fits.count && form == form_factor(&bumper->forms, form, NULL) ? form : NULL;
}

static const struct form *advance_of(struct bumper *bumper, LLVMValueRef value);

static const struct form *advance_by(struct bumper *bumper, LLVMValueRef from, int sign,
                                     LLVMValueRef by) {
  const struct form *amount = amount_of(bumper, by);
  const struct form *before = amount ? advance_of(bumper, from) : NULL;
  return before ? form_add(&bumper->forms, before, sign, amount) : NULL;
}

static const struct form *advance_of_join(struct bumper *bumper, LLVMValueRef join) {
  struct arena *arena = bumper->forms.arena;
  const struct form *advance = map_get(&bumper->advances, join);
  if (advance || !(advance = joins_summarise(&bumper->joiner, join)))
    return advance;
  map_put(arena, &bumper->advances, join, (void *)advance);
  if (LLVMGetNumOperands(join) > 1)
    PUSH(arena, bumper->joins, join);
  return advance;
}

static const struct form *advance_of_instruction(struct bumper *bumper, LLVMValueRef value) {
  LLVMBuilderRef ir = bumper->joiner.nest->builder;
  if (joins_is_join(bumper->joiner.flow, value))
    return LLVMTypeOf(value) == LLVMTypeOf(bumper->phi) ? advance_of_join(bumper, value) : NULL;
  switch (opcode_of(value)) {
  case LLVMGetElementPtr: {
    if (!advance_of(bumper, operand(value, 0)))
      return NULL;
    build_before(ir, value);
    const struct form *amount = amount_of(bumper, bridge_build_offset(ir, value));
    return amount
               ? form_add(&bumper->forms, map_get(&bumper->advances, operand(value, 0)), 1, amount)
               : NULL;
  }
  case LLVMAdd: {
    const struct form *advance = advance_by(bumper, operand(value, 0), 1, operand(value, 1));
    return advance ? advance : advance_by(bumper, operand(value, 1), 1, operand(value, 0));
  }
  case LLVMSub:
    return advance_by(bumper, operand(value, 0), -1, operand(value, 1));
  case LLVMSExt:
  case LLVMZExt:
  case LLVMTrunc:
    return advance_of(bumper, operand(value, 0));
  default:
    return NULL;
  }
}

static const struct form *advance_of(struct bumper *bumper, LLVMValueRef value) {
  const struct form *advance = map_get(&bumper->advances, value);
  bool is_wide_enough =
      is_pointer(bumper->phi)
          ? is_pointer(value)
          : is_integer(value) && bits_of(value) >= bits_of(bumper->phi) && bits_of(value) <= 64;
  if (advance || !is_wide_enough || form_is_invariant(&bumper->forms, value) ||
      bumper->depth == LONGEST_CHAIN)
    return advance;
  bumper->depth++;
  advance = advance_of_instruction(bumper, value);
  bumper->depth--;
  map_put(bumper->forms.arena, &bumper->advances, value, (void *)advance);
  return advance;
}

static const void *summarise(struct joiner *joiner, LLVMValueRef value) {
  return advance_of((struct bumper *)joiner, value);
}

// The samples of dependence.c take every guard to hold, so they must not see that the step is
// shorter when one does not. `expect` gives its first argument, and they cannot compute it.
static const void *choose(struct joiner *joiner, LLVMValueRef test, const void *yes,
                          const void *no) {
  struct bumper *bumper = (struct bumper *)joiner;
  LLVMBuilderRef ir = joiner->nest->builder;
  if (!form_is_invariant(&bumper->forms, test))
    return NULL;
  build_in_entry(bumper);
  LLVMValueRef first = form_build(ir, yes, ir_same_value, NULL);
  LLVMValueRef second = form_build(ir, no, ir_same_value, NULL);
  LLVMValueRef chosen = LLVMBuildSelect(ir, LLVMBuildFreeze(ir, test, ""), first, second, "");
  return form_of(&bumper->forms,
                 build_intrinsic(ir, "llvm.expect", VALUES(chosen, build_word(ir, 0))), NULL);
}

static void replace_join(struct bumper *bumper, LLVMValueRef join) {
  LLVMBuilderRef ir = bumper->joiner.nest->builder;
  build_in_entry(bumper);
  LLVMValueRef advance = form_build(ir, map_get(&bumper->advances, join), ir_same_value, NULL);
  build_before(ir, ir_after_phis(join));
  LLVMReplaceAllUsesWith(
      join, is_pointer(join)
                ? build_element(ir, LLVMInt8TypeInContext(context_of(join)), bumper->phi, advance)
                : build_op(ir, LLVMAdd, bumper->phi,
                           LLVMBuildTruncOrBitCast(ir, advance, LLVMTypeOf(join), "")));
}

static bool rewrite(struct nest *nest, const struct flow *flow, LLVMValueRef phi,
                    LLVMBasicBlockRef latch) {
  struct bumper bumper = {
      .joiner = {nest, flow, summarise, choose},
      .forms = {.arena = nest->arena, .entry = LLVMGetEntryBasicBlock(nest->body)},
      .phi = phi};
  map_put(nest->arena, &bumper.advances, phi, (void *)form_constant(&bumper.forms, 0));
  if (!advance_of(&bumper, ir_incoming(phi, latch)))
    return false;
  EACH (join, bumper.joins)
    replace_join(&bumper, join);
  return bumper.joins.count;
}

bool bumps_rewrite(struct nest *nest) {
  struct flow *flow = flow_analyse(nest->body);
  bool changed = false;
  for (int i = flow_is_irreducible(flow) ? -1 : flow_block_count(flow) - 1; i >= 0; i--) {
    LLVMBasicBlockRef header = flow_block(flow, i);
    struct flow_loop *loop = flow_loop_of(flow, header);
    if (!loop || flow_header(loop) != header || !flow_latch(loop))
      continue;
    EACH_PHI (phi, header)
      if ((is_pointer(phi) || is_integer(phi)) && !form_is_counter(phi))
        changed |= rewrite(nest, flow, phi, flow_latch(loop));
  }
  flow_free(flow);
  return changed;
}
