#include "passes/plan/widening.h"

#include "passes/describe/slice.h"
#include "passes/normalise/errors.h"
#include "passes/plan/borders.h"
#include "passes/plan/lanes.h"

enum { MAX_RECURSION = 6 };

const char *widening_intrinsic(LLVMValueRef call) {
  static const char *const names[] = {"llvm.smin", "llvm.smax",  "llvm.umin",   "llvm.umax",
                                      "llvm.abs",  "llvm.fabs",  "llvm.sqrt",   "llvm.fma",
                                      "llvm.ceil", "llvm.floor", "llvm.minnum", "llvm.maxnum"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (ir_calls(call, names[i]))
      return names[i];
  return NULL;
}

static bool fits_lane(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
         (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64);
}

// Whether all points of a stretch agree on a value that follows from no data.
static bool is_steady(struct nest *nest, LLVMValueRef value, int depth) {
  struct slice slice = slice_of(nest, value);
  if (!slice.inspectable || slice.reads_memory || !(slice.mask >> (nest->band - 1) & 1))
    return true; // or its own operands will be found wanting
  const struct line *line = borders_line(nest->plan->borders, value);
  if (line || form_is_counter(value) || depth == MAX_RECURSION)
    return line && !line->slope;
  for (int i = 0; nest->plan->borders && i < nest->plan->borders->truths.count; i++)
    if (nest->plan->borders->truths.items[i].value == value)
      return true;
  value_list sources = slice_sources(nest, value);
  EACH (source, sources)
    if (!is_steady(nest, source, depth + 1))
      return false;
  return true;
}

static bool can_widen(struct nest *nest, LLVMValueRef value) {
  const struct loop *loop = nest_loop_of(nest, block_of(value));
  const struct access *access = nest_access(nest, value);
  LLVMOpcode opcode = opcode_of(value);
  if (loop->depth < nest->band - 1 || (loop->depth < nest->band && block_of(value) == loop->header))
    return false;
  if (access)
    return lanes_of(nest, access)->step == access->size && fits_lane(access->type) &&
           LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(nest->module), access->type) ==
               8u * (unsigned)access->size &&
           !(access->size & (access->size - 1));
  if (ir_calls(value, ERROR_MARKER))
    return !nest->orders_errors;
  return fits_lane(LLVMTypeOf(value)) &&
         (LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsACmpInst(value) ||
          opcode == LLVMSelect || opcode == LLVMPHI || opcode == LLVMFNeg || opcode == LLVMFreeze ||
          widening_intrinsic(value));
}

// Whether the first lane's operands will do for all, where they follow from no data.
static bool has_steady_operands(struct nest *nest, LLVMValueRef value) {
  const struct loop *loop = nest_loop_of(nest, block_of(value));
  const struct access *access = nest_access(nest, value);
  if (access)
    return !access->is_write || is_steady(nest, operand(value, 0), 0);
  if (LLVMIsATerminatorInst(value))
    return opcode_of(value) == LLVMBr &&
           (!LLVMIsConditional(value) ||
            (loop->depth < nest->band && block_of(value) == loop->header) ||
            is_steady(nest, LLVMGetCondition(value), 0));
  if (slice_of(nest, value).inspectable && !slice_of(nest, value).reads_memory)
    return true;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!is_steady(nest, operand(value, i), 0))
      return false;
  return true;
}

value_list widening_plan(struct nest *nest) {
  value_list work = {0}, values = {0}, none = {0};
  struct map varies = {0};
  bool gains = false;
  EACH (access, nest->accesses) {
    const struct lane_access *plan = lanes_of(nest, access);
    if (!plan->has_step)
      return none;
    if (plan->step || access->is_write)
      PUSH(nest->arena, work, access->instruction);
    gains |= plan->step && access->loop->depth >= nest->band;
  }
  EACH (value, work) {
    if (map_get(&varies, value) || !map_get(&nest->needed, value))
      continue;
    map_put(nest->arena, &varies, value, value);
    EACH_USER (user, value)
      PUSH(nest->arena, work, user);
  }
  for (int i = 0; gains && i < flow_block_count(nest->flow); i++)
    EACH_INSTRUCTION (value, flow_block(nest->flow, i)) {
      if (!map_get(&nest->needed, value))
        continue;
      if (!has_steady_operands(nest, value) || (map_get(&varies, value) && !can_widen(nest, value)))
        return none;
      if (map_get(&varies, value))
        PUSH(nest->arena, values, value);
    }
  return values;
}
