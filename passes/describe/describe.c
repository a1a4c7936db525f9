#include "passes/describe/describe.h"

#include "passes/describe/accesses.h"
#include "passes/describe/advice.h"
#include "passes/describe/cold_tests.h"
#include "passes/describe/dependence.h"
#include "passes/describe/foresight.h"
#include "passes/describe/join_stores.h"
#include "passes/describe/layers.h"
#include "passes/describe/needed.h"
#include "passes/describe/privates.h"
#include "passes/describe/probes.h"
#include "passes/describe/results.h"
#include "passes/describe/swapped.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/inline.h"
#include "passes/normalise/maths.h"
#include "passes/support/bridge.h"
#include "passes/support/counters.h"

static void find_counter(struct nest *nest, struct loop *loop) {
  LLVMValueRef branch = terminator_of(loop->header);
  LLVMValueRef test = is_conditional_branch(branch) ? LLVMGetCondition(branch) : branch;
  EACH_PHI (phi, loop->header) {
    if (!form_is_counter(phi))
      continue;
    if (opcode_of(test) != LLVMICmp || operand(test, 0) != phi) { // a pass found the loop empty
      ir_set_tag(phi, COUNTER_TAG, -1);
      continue;
    }
    loop->counter = phi;
    loop->count = operand(test, 1);
    loop->rectangular = nest_is_invariant(nest, loop->count);
  }
  loop->breaks = flow_exiting_block(loop->flow) != loop->header;
}

static bool add_loop(struct nest *nest, struct flow_loop *flow) {
  struct loop *loop = NEW(nest->arena, struct loop);
  struct loop *parent = flow_parent(flow) ? map_get(&nest->loop_by_flow, flow_parent(flow)) : NULL;
  *loop = (struct loop){.index = nest->loops.count,
                        .depth = parent ? parent->depth + 1 : 0,
                        .parent = parent,
                        .flow = flow,
                        .preheader = flow_preheader(flow),
                        .header = flow_header(flow),
                        .latch = flow_latch(flow),
                        .count_probe = STENCIL_NONE};
  if (loop->depth == STENCIL_MAX_DEPTH)
    return refuse_depth(nest);
  if (!loop->preheader || !loop->latch || (!parent && loop->preheader != nest->forms.entry))
    return refuse(nest, "control-flow", NULL, "its branches do not form one plain loop");
  if (parent)
    parent->children++;
  find_counter(nest, loop);
  PUSH(nest->arena, nest->loops, loop);
  map_put(nest->arena, &nest->loop_by_flow, flow, loop);
  return true;
}

// Under `omp simd` or `clang loop vectorize`, the plain build adds in an order of LLVM's choosing.
static bool check_hints(struct nest *nest) {
  EACH (loop, nest->loops)
    EACH_PHI (phi, loop->header)
      EACH_USER (user, phi) {
        LLVMOpcode opcode = opcode_of(user);
        if ((opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul ||
             ir_calls(user, "llvm.fma") || ir_calls(user, "llvm.fmuladd")) &&
            flow_contains(loop->flow, block_of(user)) && flow_is_forced(loop->flow) &&
            !(LLVMGetFastMathFlags(user) & LLVMFastMathAllowReassoc) &&
            !nest->clauses->reductions.count)
          return refuse(nest, "hint", user,
                        "its hint to vectorise lets clang reorder the arithmetic on %s, and a "
                        "kernel would not have those bits; remove the hint",
                        spell_quoted(nest, user, SPELL_RESULT, "a variable"));
      }
  return true;
}

static bool find_loops(struct nest *nest) {
  if (flow_is_irreducible(nest->flow))
    return refuse(nest, "control-flow", NULL, "a goto jumps into the middle of a loop in it");
  int blocks_after = 0;
  for (int i = 1; i < flow_block_count(nest->flow); i++) {
    LLVMBasicBlockRef block = flow_block(nest->flow, i);
    struct flow_loop *flow = flow_loop_of(nest->flow, block);
    if (flow && flow_header(flow) == block && !add_loop(nest, flow))
      return false;
    blocks_after += !flow && LLVMGetNumSuccessors(terminator_of(block)) > 1;
  }
  if (nest->loops.count == 0)
    return refuse(nest, "no-loop", NULL, "it never repeats");
  const struct loop *root = nest_root(nest);
  if (!flow_exiting_block(root->flow) || blocks_after || (root->counter && root->breaks))
    return refuse(nest, "early-exit", NULL, EARLY_EXIT);
  return root->rectangular ||
         refuse(nest, "uncounted", NULL,
                "its number of iterations is not known when it starts; step a counter towards a "
                "bound that the loop does not change");
}

static void find_markers(struct nest *nest) {
  for (int i = 0; i < flow_block_count(nest->flow); i++)
    EACH_INSTRUCTION (call, flow_block(nest->flow, i)) {
      if (ir_calls(call, READ_MARKER) || ir_calls(call, WRITE_BACK_MARKER))
        PUSH(nest->arena, nest->cells, call);
      else if (ir_calls(call, ASSERT_MARKER))
        PUSH(nest->arena, nest->asserts, call);
      else if (ir_calls(call, CLAUSE_MARKER))
        PUSH(
            nest->arena, nest->clause_items,
            {address_word(operand(call, 0)), operand(call, 2), (int)constant_of(operand(call, 1))});
      else if (ir_calls(call, BOUND_MARKER)) {
        LLVMValueRef bound = operand(call, 0);
        while (opcode_of(bound) == LLVMIntToPtr || opcode_of(bound) == LLVMPtrToInt)
          bound = operand(bound, 0);
        if (nest_access(nest, bound))
          nest_access(nest, bound)->frozen = true;
      }
    }
}

// An error that was set again at each point would hide those of the points before.
static bool would_hide_errors(const struct nest *nest, const struct loop *loop) {
  bool beside = false, within = false;
  EACH (source, nest->errors) {
    beside |= nest_loop_of(nest, block_of(source)) == loop;
    within |= nest_loop_of(nest, block_of(source))->depth > loop->depth;
  }
  return beside && within && nest->orders_errors && !nest->clauses->reductions.count;
}

// Whether what a loop does beside its only child can be done again at each point of the child.
static bool can_repeat(const struct nest *nest, const struct loop *loop) {
  for (int i = 0; i < flow_block_count(nest->flow); i++) {
    LLVMBasicBlockRef block = flow_block(nest->flow, i);
    if (nest_loop_of(nest, block) == loop)
      EACH_INSTRUCTION (instruction, block) {
        const struct access *access = nest_access(nest, instruction);
        bool is_pure_call =
            inline_is_marker(instruction) ||
            (maths_is_call(instruction) && kind_of(instruction) != LLVMVoidTypeKind);
        if (access ? access->array->is_written
                   : opcode_of(instruction) == LLVMAlloca ||
                         (bridge_touches_memory(instruction) && !is_pure_call))
          return false;
      }
  }
  return !would_hide_errors(nest, loop);
}

// The loop that could join a band of this depth, or null.
static const struct loop *next_in_band(const struct nest *nest, int depth) {
  if (depth == nest->loops.count || nest->loops.items[depth - 1]->children != 1)
    return NULL;
  const struct loop *loop = nest->loops.items[depth];
  return loop_has_extent(loop) && !loop->breaks && can_repeat(nest, loop->parent) &&
                 results_allow_band(nest, loop)
             ? loop
             : NULL;
}

static void find_band(struct nest *nest, int deepest) {
  const struct loop *next;
  for (nest->band = 1; nest->band < deepest && (next = next_in_band(nest, nest->band)) &&
                       next->parallel && next->rectangular;)
    nest->band++;
  bool is_plain = nest->results.count == 0 && nest->private_count == 0;
  EACH (marker, nest->asserts)
    is_plain &= map_get(&nest->checked_asserts, marker) != NULL;
  for (nest->grid = nest->band;
       is_plain && (next = next_in_band(nest, nest->grid)) && next->parallel;)
    nest->grid++;
}

// Both of the outer loops have only dependences between neighbours in an array that they sweep.
static bool suits_wavefront(struct nest *nest) {
  const struct loop *columns = next_in_band(nest, 1);
  if (!columns || !columns->rectangular || columns->parallel || nest->private_count)
    return false;
  EACH (access, nest->accesses)
    if (access->array->is_written &&
        ((accesses_mask(nest, access) & 3) != 3 || accesses_is_computed(access)))
      return false;
  for (int depth = 0; depth < 2; depth++) {
    const struct loop *loop = nest->loops.items[depth];
    if (!loop->other->loop || memcmp(loop->write->split.strides, loop->other->split.strides,
                                     2 * sizeof *loop->write->split.strides) != 0)
      return false;
  }
  return true;
}

static bool refuse_dependence(struct nest *nest) {
  const struct loop *root = nest_root(nest);
  LLVMValueRef write = root->write->instruction, other = root->other->instruction;
  char sign = privates_missing_clause(nest, root->write->array);
  if (!accesses_check_chain(nest, root->write) || !accesses_check_chain(nest, root->other))
    return false;
  if (root->write->array->dead_after)
    return refuse(nest, "dependence", write,
                  "%s may depend on what an earlier iteration left there; if each starts afresh, "
                  "declare the array inside the loop",
                  spell_access(nest, write));
  if (root->scatters)
    return refuse(nest, "scatter", write,
                  "the subscript of %s comes from data, so iterations may depend on each other; "
                  "add the clause 'independent' if no two use the same element%s%s",
                  spell_access(nest, write), sign ? ", or else " : "",
                  sign ? advice_for_array(nest, sign, write) : "");
  if (sign && root->other->array == root->write->array)
    return refuse(nest, "floating-reduction", write,
                  "the floating-point %s in %s would round differently in another order; add %s to "
                  "allow that",
                  sign == '+' ? "sums" : "products", spell_access(nest, write),
                  advice_for_array(nest, sign, write));
  if (write == other)
    return refuse(nest, "dependence", write,
                  "several iterations write the same %s, so they depend on their order; give each "
                  "its own element",
                  spell_access(nest, write));
  return refuse(nest, "dependence", other,
                "the %s %s depends on the write to %s in another iteration; write to a second "
                "array if the old values are meant",
                root->other->is_write ? "write to" : "read of", spell_access(nest, other),
                spell_access(nest, write));
}

// Finds the band, and whether it is a wavefront.
static bool find_parallelism(struct nest *nest) {
  dependence_find(nest, 0);
  int deepest = STENCIL_MAX_DEPTH;
  if (!nest_root(nest)->parallel) {
    deepest = privates_find(nest);
    if (nest->private_count)
      dependence_find(nest, deepest);
  }
  if (nest_root(nest)->parallel) {
    find_band(nest, deepest);
    // A private array is still shared by the iterations of the loops inside the band.
    if (nest->private_count)
      dependence_find(nest, nest->band);
    return true;
  }
  nest->wavefront = suits_wavefront(nest);
  nest->band = nest->grid = 2;
  return nest->wavefront || refuse_dependence(nest);
}

// The time that LLVM takes over a loop grows with the square of its length, and most of all with
// its reductions and, in vectors or on a GPU, its stores.
static bool check_length(struct nest *nest) {
  enum { LOAD = 4, STORE = 66, CARRIED = 40, LONG = 3500, TOO_LONG = 8000 };
  value_list instructions = ir_instructions(nest->arena, nest->body);
  int length = LOAD * nest->cells.count + instructions.count / 2; // most integers are in addresses
  EACH (instruction, instructions)
    length += !is_integer(instruction) && !is_pointer(instruction);
  int stores = 0;
  EACH (access, nest->accesses)
    stores += access->is_write;
  length += LOAD * nest->accesses.count;
  EACH_PHI (phi, nest_root(nest)->header)
    length += CARRIED;
  nest->is_long = length + STORE * stores > LONG;
  nest->is_huge = length + STORE * stores > TOO_LONG;
  return length <= TOO_LONG ||
         refuse(nest, "too-large", NULL,
                "its body is too long to compile in reasonable time; split it");
}

static void add_consequences(struct nest *nest) {
  EACH (result, nest->results)
    nest->ordered |= result->ordered;
  EACH (array, nest->arrays)
    nest->ordered |=
        array->private_index != STENCIL_NONE && array->private_kind >= STENCIL_FLOAT_ADD;
  EACH (access, nest->accesses)
    EACH (term, access->split.terms)
      access->array->has_rows |= term.is_row;
  // These loads are made again at each point.
  EACH (access, nest->accesses)
    access->frozen |= access->loop->depth < nest->grid - 1;
}

bool describe(struct nest *nest) {
  nest->flow = flow_analyse(nest->body);
  nest->forms = (struct forms){.arena = nest->arena, .entry = LLVMGetEntryBasicBlock(nest->body)};
  if (!find_loops(nest) || !check_hints(nest))
    return false;
  swapped_rewrite(nest);
  if (!accesses_find(nest))
    return false;
  join_stores(nest);
  find_markers(nest);
  cold_tests_find(nest);
  EACH (access, nest->accesses)
    access->index = access_at;
  errors_find(nest);
  if (!check_length(nest))
    return false;
  probes_add_counts(nest);
  if (!foresight_check(nest) || !results_find(nest) || !probes_add_hazards(nest) ||
      !find_parallelism(nest) || !results_check_serial(nest) || !foresight_check_updates(nest) ||
      !probes_add_accesses(nest) || !layers_check(nest))
    return nest->wavefront = false;
  results_finish(nest);
  add_consequences(nest);
  needed_find(nest);
  return !nest->wavefront || refuse_dependence(nest);
}
