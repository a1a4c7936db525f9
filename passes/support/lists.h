// Lists of IR, in an arena.
#ifndef STENCIL_PASSES_SUPPORT_LISTS_H
#define STENCIL_PASSES_SUPPORT_LISTS_H

#include "passes/support/arena.h"
#include "targets/ir/ir.h"

typedef LIST(LLVMValueRef) value_list;
typedef LIST(LLVMBasicBlockRef) block_list;

static inline value_list ir_instructions(struct arena *arena, LLVMValueRef function) {
  value_list list = {0};
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (instruction, block)
      PUSH(arena, list, instruction);
  return list;
}

static inline int ir_count_instructions(LLVMValueRef function) {
  int count = 0;
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (instruction, block)
      count++;
  return count;
}

#endif
