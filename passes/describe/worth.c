#include "passes/describe/worth.h"

#include "passes/describe/foresight.h"

enum {
  WORD_BITS = 64,
  LEAST_WORK = 1 << 15, // in instructions; less does not repay a launch by much
  LARGE_ARRAY = 1 << 18 // in bytes; one that is tiled in time
};

static bool follows_counter(const struct loop *loop, LLVMValueRef value, int depth) {
  LLVMOpcode opcode = opcode_of(value);
  bool is_linear = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul ||
                   opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt;
  for (int i = 0; is_linear && depth && i < LLVMGetNumOperands(value); i++)
    if (follows_counter(loop, operand(value, i), depth - 1))
      return true;
  return value == loop->counter;
}

static bool walks_through_bits(const struct nest *nest, const struct loop *loop) {
  enum { DEEPEST = 6 };
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (shift, block)
      if ((opcode_of(shift) == LLVMShl || opcode_of(shift) == LLVMLShr ||
           opcode_of(shift) == LLVMAShr) &&
          flow_dominates(nest->flow, block, loop->latch) &&
          follows_counter(loop, operand(shift, 1), DEEPEST))
        return true;
  return false;
}

// A loop that walks through a variable, or through the bits of a word, ends with it.
static double most_iterations(const struct nest *nest, const struct loop *loop, int64_t limit) {
  int64_t low, most = STENCIL_GUESSED_COUNT;
  if (loop->count)
    flow_range(nest->flow, loop->count, &low, &most);
  if (most > WORD_BITS && walks_through_bits(nest, loop))
    most = WORD_BITS;
  EACH (access, nest->accesses) {
    if (!access->address || !access->always || !access->array->object_size ||
        !loop_contains(loop, access->loop) || access->split.terms.count)
      continue;
    const struct form *stride = access->split.strides[loop->depth];
    if (stride && form_is_constant(stride) && !is_zero(stride)) {
      int64_t fitting = access->array->object_size / form_constant_part(stride);
      fitting = (fitting < 0 ? -fitting : fitting) + 1;
      most = fitting < most ? fitting : most;
    }
  }
  return (double)(most < limit ? most : limit);
}

static double most_work(const struct nest *nest, const struct loop *loop, int64_t limit) {
  double iteration = loop->cost;
  EACH (child, nest->loops)
    if (child->parent == loop)
      iteration += most_work(nest, child, INT64_MAX);
  return iteration * most_iterations(nest, loop, limit);
}

// As the border of a grid. Host code in its place would end a run of tiled steps.
static bool writes_large_array(const struct nest *nest) {
  EACH (array, nest->arrays)
    if (array->is_written && array->object_size >= LARGE_ARRAY)
      return true;
  return false;
}

static bool only_copies(const struct nest *nest) {
  EACH (access, nest->accesses) {
    const struct form *stride = access->address ? access->split.strides[0] : NULL;
    if (!stride || !form_is_constant(stride) || stride != nest->accesses.items[0]->split.strides[0])
      return false;
    LLVMValueRef value = access->is_write ? operand(access->instruction, 0) : NULL;
    if (value && !nest_is_invariant(nest, value) && !nest_access(nest, value))
      return false;
  }
  EACH (result, nest->results)
    if (result->kind != RESULT_LAST)
      return false;
  return nest->loops.count == 1;
}

enum worth worth_of(struct nest *nest, int64_t most_trips) {
  if (foresight_warning(nest).name)
    return WORTH_FALLS_BACK;
  if (writes_large_array(nest))
    return WORTH_KERNELS;
  if (most_work(nest, nest_root(nest), most_trips) < LEAST_WORK)
    return WORTH_TOO_SMALL;
  return only_copies(nest) ? WORTH_ONLY_COPIES : WORTH_KERNELS;
}
