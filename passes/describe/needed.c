#include "passes/describe/needed.h"

#include "passes/normalise/inline.h"
#include "passes/normalise/maths.h"
#include "passes/support/bridge.h"

enum { MATHS_COST = 40, DIVISION_COST = 8 };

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
void needed_find(struct nest *nest) {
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
