// The first lane's scalar code stays, and gives the addresses and the branches for all. Beside it,
// whatever follows from a load that moves along the row is computed again in vectors.
#include "passes/kernel/cpu/widen.h"

#include "passes/kernel/cpu/narrow.h"
#include "passes/normalise/errors.h"
#include "passes/plan/lanes.h"
#include "passes/plan/widening.h"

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
  if (lanes_is_quotient(scalar))
    return narrow_build_quotient(
        ir, opcode, in[0], in[1],
        LLVMVectorType(LLVMDoubleTypeInContext(build_context(ir)), widener->width));
  switch (opcode) {
  case LLVMCall:
    return build_intrinsic(ir, widening_intrinsic(scalar), count, in);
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
  EACH (value, nest->plan->lanes->widened) {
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
