// The first lane's scalar code stays, and gives the addresses and the branches for all. Beside it,
// whatever follows from a load that moves along the row is computed again in vectors.
#include "passes/kernel/cpu/widen.h"

#include "passes/describe/slice.h"
#include "passes/kernel/cpu/narrow.h"
#include "passes/normalise/errors.h"
#include "passes/plan/borders.h"
#include "passes/plan/lanes.h"

enum { MAX_RECURSION = 6 };

static const char *intrinsic_of(LLVMValueRef call) {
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
  const struct line *line = borders_line(nest->borders, value);
  if (line || form_is_counter(value) || depth == MAX_RECURSION)
    return line && !line->slope;
  for (int i = 0; nest->borders && i < nest->borders->truths.count; i++)
    if (nest->borders->truths.items[i].value == value)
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
          intrinsic_of(value));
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

value_list widen_plan(struct nest *nest) {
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

struct widener {
  LLVMBuilderRef ir;
  unsigned width;
  struct map vectors; // by the first lane's value
};

static LLVMValueRef vector_of(const struct widener *widener, LLVMValueRef scalar) {
  LLVMValueRef vector = map_get(&widener->vectors, scalar);
  if (vector)
    return vector;
  LLVMBuilderRef ir = widener->ir;
  LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), widener->width));
  LLVMTypeRef lanes = LLVMVectorType(build_int_type(ir), widener->width);
  return LLVMBuildShuffleVector(ir,
                                LLVMBuildInsertElement(ir, empty, scalar, build_word(ir, 0), ""),
                                empty, LLVMConstNull(lanes), "");
}

// A phi is left empty.
static LLVMValueRef build_vector(const struct widener *widener, LLVMValueRef scalar) {
  LLVMBuilderRef ir = widener->ir;
  LLVMOpcode opcode = opcode_of(scalar);
  if (opcode == LLVMStore)
    return LLVMBuildStore(ir, vector_of(widener, operand(scalar, 0)), ir_address(scalar));
  LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(scalar), widener->width);
  if (opcode == LLVMLoad)
    return LLVMBuildLoad2(ir, type, ir_address(scalar), "");
  if (opcode == LLVMPHI)
    return LLVMBuildPhi(ir, type, "");
  LLVMValueRef in[3] = {0};
  int count = LLVMGetNumOperands(scalar) - (opcode == LLVMCall);
  for (int i = 0; i < count; i++)
    in[i] = i && ir_calls(scalar, "llvm.abs") ? operand(scalar, i)
                                              : vector_of(widener, operand(scalar, i));
  if (narrow_is_quotient(scalar))
    return narrow_build_quotient(
        ir, opcode, in[0], in[1],
        LLVMVectorType(LLVMDoubleTypeInContext(build_context(ir)), widener->width));
  switch (opcode) {
  case LLVMCall:
    return build_intrinsic(ir, intrinsic_of(scalar), count, in);
  case LLVMSelect:
    return LLVMBuildSelect(ir, in[0], in[1], in[2], "");
  case LLVMICmp:
    return build_compare(ir, LLVMGetICmpPredicate(scalar), in[0], in[1]);
  case LLVMFCmp:
    return LLVMBuildFCmp(ir, LLVMGetFCmpPredicate(scalar), in[0], in[1], "");
  case LLVMFNeg:
    return LLVMBuildFNeg(ir, in[0], "");
  case LLVMFreeze:
    return LLVMBuildFreeze(ir, in[0], "");
  default:
    return count == 2 ? build_op(ir, opcode, in[0], in[1])
                      : LLVMBuildCast(ir, opcode, in[0], type, "");
  }
}

void widen_point(struct point_builder *point, const struct map *accesses, unsigned width) {
  struct nest *nest = point->nest;
  struct widener widener = {.ir = nest->builder, .width = width};
  LLVMBasicBlockRef here = LLVMGetInsertBlock(widener.ir);
  value_list phis = {0};
  EACH (value, nest->lanes->widened) {
    const struct access *access = nest_access(nest, value);
    if (ir_calls(value, ERROR_MARKER)) {
      build_before(widener.ir, terminator_of(map_get(&point->ends, block_of(value))));
      LLVMValueRef codes = vector_of(&widener, copier_value(&point->copier, operand(value, 0)));
      errors_build_marker(nest, point->errors,
                          build_intrinsic(widener.ir, "llvm.vector.reduce.or", VALUES(codes)));
      continue;
    }
    LLVMValueRef scalar = access ? map_get(accesses, access) : copier_value(&point->copier, value);
    build_before(widener.ir, scalar);
    LLVMValueRef vector = build_vector(&widener, scalar);
    if (access)
      LLVMSetAlignment(vector, LLVMGetAlignment(scalar));
    if (LLVMIsAPHINode(scalar))
      PUSH(nest->arena, phis, scalar);
    if (access && access->is_write)
      LLVMInstructionEraseFromParent(scalar);
    else
      map_put(nest->arena, &widener.vectors, scalar, vector);
  }
  EACH (phi, phis)
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
      build_before(widener.ir, terminator_of(LLVMGetIncomingBlock(phi, i)));
      ir_add_incoming(map_get(&widener.vectors, phi), vector_of(&widener, operand(phi, (int)i)),
                      LLVMGetIncomingBlock(phi, i));
    }
  LLVMPositionBuilderAtEnd(widener.ir, here);
}
