#include "passes/plan/plan.h"

#include "passes/describe/accesses.h"
#include "passes/normalise/inline.h"
#include "passes/normalise/maths.h"
#include "passes/plan/borders.h"
#include "passes/plan/caching.h"
#include "passes/plan/lanes.h"
#include "passes/plan/on_chip.h"
#include "passes/plan/shape_search.h"
#include "passes/support/bridge.h"
#include "passes/support/counters.h"

enum { MATHS_COST = 40, DIVISION_COST = 8 };

// How badly the accesses suffer if the loop at this depth is the innermost.
static int cost_as_innermost(struct nest *nest, int depth) {
  int cost = 0;
  EACH (access, nest->accesses) {
    if (access->loop->depth < depth || !(accesses_mask(nest, access) >> depth & 1))
      continue;
    int64_t bytes = accesses_constant_stride(access, depth);
    cost += bytes == 0 || bytes > 256 ? 8 : bytes > access->size ? 2 : 0;
  }
  return cost;
}

// Code that came from Fortran often walks its columns outermost.
static void choose_order(struct nest *nest) {
  int costs[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    nest->order[depth] = depth;
  if (nest->ordered || nest->orders_errors || nest->wavefront || nest->loops.count > nest->band)
    return;
  for (int depth = 0; depth < nest->band; depth++) {
    int place = depth;
    costs[depth] = cost_as_innermost(nest, depth);
    for (; place > 0 && 2 * costs[nest->order[place - 1]] < costs[depth]; place--)
      nest->order[place] = nest->order[place - 1];
    nest->order[place] = depth;
  }
}

// A frozen load can be moved out of a loop, and a sum can stay in a register beside it.
static void freeze_loads(struct nest *nest) {
  EACH (access, nest->accesses) {
    int innermost = nest->order[access->loop->depth];
    if (!access->array->is_written && !accesses_may_share_point(nest, access) &&
        (access->loop->depth >= nest->band || !(accesses_mask(nest, access) >> innermost & 1)))
      access->frozen = true;
  }
}

static bool has_effect(const struct nest *nest, LLVMValueRef instruction) {
  if (inline_is_marker(instruction))
    return ir_calls(instruction, ASSERT_MARKER) && !map_get(&nest->checked_asserts, instruction);
  if (maths_is_call(instruction)) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
      if (is_pointer(operand(instruction, i)))
        return true;
    return false;
  }
  return LLVMIsATerminatorInst(instruction) ||
         (opcode_of(instruction) != LLVMLoad && bridge_touches_memory(instruction));
}

static void need(struct nest *nest, value_list *work, LLVMValueRef value) {
  if (value && !nest_is_invariant(nest, value) && !map_get(&nest->needed, value)) {
    map_put(nest->arena, &nest->needed, value, value);
    PUSH(nest->arena, *work, value);
  }
}

// The arithmetic of an address is not needed, only the terms of its form.
static void need_operands(struct nest *nest, value_list work, bool counts) {
  EACH (instruction, work) {
    struct loop *loop = nest_loop_of(nest, block_of(instruction));
    const struct access *access = nest_access(nest, instruction);
    LLVMOpcode opcode = opcode_of(instruction);
    if (loop->depth < nest->band &&
        (instruction == loop->counter || instruction == terminator_of(loop->header)))
      continue;
    loop->cost += !counts                                                    ? 0
                  : maths_is_call(instruction)                               ? MATHS_COST
                  : opcode == LLVMFDiv || ir_calls(instruction, "llvm.sqrt") ? DIVISION_COST
                                                                             : 1;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
      if (!access || !access->address || i != access->is_write)
        need(nest, &work, operand(instruction, i));
    for (int i = 0; access && access->address && i < access->address->count; i++)
      need(nest, &work, access->address->monomials[i].variable);
  }
}

// The cost decides how a reduction is cut, and so its bits. What only errno needs is left out.
static void find_needed(struct nest *nest) {
  value_list work = {0}, for_errno = {0};
  for (int i = 0; i < flow_block_count(nest->flow); i++)
    EACH_INSTRUCTION (instruction, flow_block(nest->flow, i))
      if (nest_loop_of(nest, block_of(instruction)) && has_effect(nest, instruction))
        need(nest, &work, instruction);
  EACH (loop, nest->loops)
    need(nest, &work, loop->counter);
  EACH (result, nest->results) {
    need(nest, &work, result->phi);
    need(nest, &work, result->flags_phi);
  }
  need_operands(nest, work, true);
  EACH (source, nest->errors)
    need(nest, &for_errno, source);
  need_operands(nest, for_errno, false);
}

static const char *find_why_no_gpu(struct nest *nest) {
  if (nest->options->targets.count == 0)
    return "it was built for no GPU";
  if (nest->wavefront)
    return "a wavefront runs on CPU threads";

  EACH (access, nest->accesses) {
    const struct array *array = access->array;
    if (array->private_index == STENCIL_NONE)
      continue;
    if (array->private_kind == STENCIL_SCRATCH)
      return arena_print(nest->arena, "each thread needs its own copy of %s",
                         spell_access(nest, access->instruction));
    if (array->private_kind >= STENCIL_FLOAT_ADD || !on_chip_holds_type(access->type))
      return arena_print(nest->arena, "a GPU cannot combine the updates of %s exactly",
                         spell_access(nest, access->instruction));
  }
  EACH (result, nest->results)
    if (!on_chip_holds_type(result->type))
      return "it reduces or keeps a value of more than 64 bits";
  return NULL;
}

void plan(struct nest *nest) {
  EACH (result, nest->results)
    nest->ordered |= result->ordered;
  EACH (array, nest->arrays)
    nest->ordered |=
        array->private_index != STENCIL_NONE && array->private_kind >= STENCIL_FLOAT_ADD;
  EACH (access, nest->accesses)
    EACH (term, access->split.terms)
      access->array->has_rows |= term.is_row;
  choose_order(nest);
  freeze_loads(nest);
  find_needed(nest);
  nest->borders = borders_find(nest);
  lanes_plan(nest);
  caching_plan(nest);
  EACH (size, nest->clauses->tile)
    if (size_at < nest->band)
      nest->cpu_tile[size_at] = size;
  nest->why_no_gpu = find_why_no_gpu(nest);
  on_chip_plan(nest);
  if (!nest->why_no_gpu)
    shape_search_plan(nest);
}
