// A result's web is the values that stand for it within one iteration of the outermost loop.
#ifndef STENCIL_PASSES_DESCRIBE_RESULT_WEB_H
#define STENCIL_PASSES_DESCRIBE_RESULT_WEB_H

#include "passes/nest/nest.h"

// What a comparison accepts, in the bits of an LLVMRealPredicate.
enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8 };

static inline bool in_web(const struct result *result, LLVMValueRef value) {
  return map_get(&result->web, value);
}

static inline bool is_extension(LLVMValueRef value) {
  return opcode_of(value) == LLVMZExt || opcode_of(value) == LLVMSExt ||
         opcode_of(value) == LLVMFPExt;
}

static inline bool is_resize(LLVMValueRef value) {
  return is_extension(value) || opcode_of(value) == LLVMTrunc || opcode_of(value) == LLVMFPTrunc;
}

static inline bool is_choice(LLVMValueRef value) {
  return opcode_of(value) == LLVMPHI || opcode_of(value) == LLVMSelect;
}

static inline bool is_truth_test(LLVMValueRef value) {
  return opcode_of(value) == LLVMICmp && LLVMGetICmpPredicate(value) == LLVMIntNE &&
         LLVMIsAConstant(operand(value, 1)) && LLVMIsNull(operand(value, 1));
}

static inline bool is_boolean(LLVMValueRef value) {
  return is_integer(value) && bits_of(value) == 1;
}

// How many of its operands, from `first` on, are in the web; and one of them.
static inline int count_members(const struct result *result, LLVMValueRef user, int first,
                                int *which) {
  int count = 0;
  for (int i = first; i < LLVMGetNumOperands(user); i++)
    if (in_web(result, operand(user, i))) {
      count++;
      *which = i;
    }
  return count;
}

static inline bool is_update(const struct result *result, LLVMValueRef value) {
  EACH (update, result->updates)
    if (update == value)
      return true;
  return false;
}

#endif
