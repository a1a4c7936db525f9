// InstCombine and loop rotation are left out: the first narrows and reassociates subscripts, and
// the second copies a loop's test into guards. Either hides what the source says plainly.
#include "passes/normalise/normalise.h"

#include "passes/normalise/allocations.h"
#include "passes/normalise/bumps.h"
#include "passes/normalise/cells.h"
#include "passes/normalise/cold_paths.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/inline.h"
#include "passes/normalise/local_arrays.h"
#include "passes/normalise/pointers.h"
#include "passes/normalise/sliding.h"
#include "passes/normalise/temporaries.h"
#include "passes/normalise/traps.h"
#include "passes/support/branches.h"
#include "passes/support/bridge.h"
#include "passes/support/callees.h"
#include "passes/support/counters.h"
#include "passes/support/unroll.h"

enum { MAX_ROUNDS = 12, MAX_LOOPS = 256, MAX_UNROLLED_INSTRUCTIONS = 20000 };

static void simplify(struct nest *nest) {
  bridge_run_passes(nest->body, "sroa<modify-cfg>");
  errors_note_unused_arithmetic(nest);
  bridge_run_passes(nest->body, "early-cse<memssa>,simplifycfg,early-cse<memssa>");
  traps_tidy(nest);
  errors_tidy(nest);
  branches_flatten(nest->builder, nest->body);
  // As branches, the arms of a switch have guards like any others.
  bridge_run_passes(nest->body, "simplifycfg,lower-switch,adce,loop-simplify");
}

// A `float complex` is passed through a temporary that lives as long as the function, so SROA has
// the loop carry a vector of which every iteration replaces both lanes.
static void forget_overwritten_vectors(struct nest *nest) {
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (last, block) {
      LLVMValueRef first = opcode_of(last) == LLVMInsertElement ? operand(last, 0) : last;
      if (first != last && opcode_of(first) == LLVMInsertElement && ir_only_user(first) &&
          LLVMGetVectorSize(LLVMTypeOf(last)) == 2 && is_small_constant(operand(first, 2)) &&
          is_small_constant(operand(last, 2)) &&
          constant_of(operand(first, 2)) != constant_of(operand(last, 2)))
        LLVMSetOperand(first, 0, LLVMGetPoison(LLVMTypeOf(last)));
    }
}

static void find_counts(struct nest *nest) {
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (store, block)
      if (opcode_of(store) == LLVMStore && callees_is_count(store)) {
        nest->has_counts = true;
        if (nest->ignores_counts)
          LLVMInstructionEraseFromParent(store);
      }
}

// Inlining may show which function a pointer calls, and SROA gives copies their types.
static bool remove_calls(struct nest *nest) {
  for (int round = 0, changed = 1; changed && round < INLINE_MAX_ROUNDS; round++) {
    bool resolved = false;
    if (!inline_resolve(nest, &resolved))
      return false;
    local_arrays_forget_values(nest->builder, nest->body);
    bridge_run_passes(nest->body, "sroa<modify-cfg>");
    branches_thread_cleanups(nest->body);
    errors_note_unused_arithmetic(nest);
    bridge_run_passes(nest->body, "early-cse,lower-constant-intrinsics,simplifycfg");
    changed = resolved || allocations_move_to_stack(nest) || inline_expand_copies(nest);
  }
  traps_mark(nest);
  inline_mark_asserts(nest);
  cold_paths_cut_calls(nest);
  bridge_remove_unreachable_blocks(nest->body); // there, a value may be made of itself
  find_counts(nest);
  forget_overwritten_vectors(nest);
  simplify(nest);
  return inline_check_effects(nest);
}

// Each round makes the addresses one load further from the inputs invariant.
static bool hoist(struct nest *nest, bool bold) {
  int round = 0;
  for (; round < MAX_ROUNDS; round++) {
    if (cells_hoist_arithmetic(nest))
      bridge_run_passes(nest->body, "early-cse");
    if (!cells_hoist(nest, bold))
      break;
    bridge_run_passes(nest->body, "sroa<modify-cfg>,early-cse");
  }
  return round > 0;
}

static bool can_unroll_more(struct nest *nest) {
  return ir_count_instructions(nest->body) < MAX_UNROLLED_INSTRUCTIONS;
}

static int count_variables(struct nest *nest) {
  int count = 0;
  EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(nest->body))
    count += opcode_of(instruction) == LLVMAlloca;
  return count;
}

// The time that counting takes grows with the square of their number.
static bool check_loop_count(struct nest *nest) {
  struct flow *flow = flow_analyse(nest->body);
  int count = 0;
  for (int i = 0; i < flow_block_count(flow); i++) {
    struct flow_loop *loop = flow_loop_of(flow, flow_block(flow, i));
    count += loop && flow_header(loop) == flow_block(flow, i);
  }
  flow_free(flow);
  return count <= MAX_LOOPS ||
         refuse(nest, "too-large", NULL,
                "with the functions that it calls, it has more than %d loops; split it", MAX_LOOPS);
}

// These add assumptions or work, so they wait until nothing else changes the body. Returns whether
// one of them did.
static bool untie_iterations(struct nest *nest) {
  bridge_run_passes(nest->body, "early-cse"); // so that equal counts are one value
  return cold_paths_cut_breaks(nest) || bumps_rewrite(nest) || temporaries_untie(nest) ||
         sliding_recompute(nest);
}

bool normalise(struct nest *nest) {
  if (!remove_calls(nest) || !check_loop_count(nest))
    return false;

  local_arrays_clear(nest);

  // Counts need invariant bounds; unrolling needs counts, and makes more addresses invariant.
  bool bold = false;
  int variables = count_variables(nest);
  for (int round = 0;; round++) {
    variables += local_arrays_adopt(nest);
    if (hoist(nest, bold))
      simplify(nest);
    counters_rewrite(nest->body);
    if (round == MAX_ROUNDS)
      break;
    if (!can_unroll_more(nest) || !unroll_short_loops(nest->body)) {
      bold = true;
      if (!hoist(nest, bold) && !local_arrays_fix_subscripts(nest) && !untie_iterations(nest))
        break;
    }
    simplify(nest);
    if (count_variables(nest) < variables) { // an array has gone into registers
      variables = count_variables(nest);
      branches_flatten_choices(nest->builder, nest->body);
      simplify(nest);
    }
  }

  branches_chain_shared_tests(nest->arena, nest->builder, nest->body);

  // From here on no pass may change a branch.
  cells_hoist_arithmetic(nest);
  bridge_run_passes(nest->body, "early-cse,dce,lcssa");
  errors_tidy(nest);
  return pointers_lower(nest);
}
