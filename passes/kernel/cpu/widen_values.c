// The arithmetic of the points of a vector. What has no vector form is done for one running lane
// after another, in a loop.
#include "passes/kernel/cpu/narrow.h"
#include "passes/kernel/cpu/widener.h"
#include "passes/normalise/errors.h"
#include "passes/plan/lanes.h"
#include "passes/support/bridge.h"
#include "targets/ir/lines.h"

LLVMValueRef wide_splat(const struct widener *widener, LLVMValueRef scalar) {
  return build_splat(widener->ir, widener->width, scalar);
}

LLVMValueRef wide_ramp(const struct widener *widener, LLVMTypeRef type, int64_t slope) {
  LLVMValueRef lanes[widener->width];
  for (unsigned lane = 0; lane < widener->width; lane++)
    lanes[lane] = LLVMBuildTruncOrBitCast(
        widener->ir, build_word(widener->ir, (int64_t)(lane * (uint64_t)slope)), type, "");
  return LLVMConstVector(lanes, widener->width);
}

LLVMValueRef wide_settle(const struct widener *widener, LLVMValueRef vector) {
  if (!widener->tail)
    return vector;
  LLVMValueRef first = LLVMBuildExtractElement(widener->ir, vector, build_word(widener->ir, 0), "");
  return LLVMBuildSelect(widener->ir, widener->tail, vector, wide_splat(widener, first), "");
}

LLVMValueRef wide_vector(const struct widener *widener, LLVMValueRef value) {
  const struct wide_value *wide = widening_of(widener->plan, value);
  if (!wide->has_slope)
    return map_get(&widener->vectors, value);
  LLVMValueRef first = wide_splat(widener, copier_value(widener->copier, value));
  return wide->slope
             ? build_op(widener->ir, LLVMAdd, first,
                        wide_settle(widener, wide_ramp(widener, LLVMTypeOf(value), wide->slope)))
             : first;
}

LLVMValueRef wide_bits(const struct widener *widener, LLVMValueRef mask) {
  LLVMTypeRef type = LLVMIntTypeInContext(build_context(widener->ir), widener->width);
  return mask ? LLVMBuildBitCast(widener->ir, mask, type, "") : LLVMConstAllOnes(type);
}

LLVMValueRef wide_lowest(const struct widener *widener, LLVMValueRef bits) {
  LLVMBuilderRef ir = widener->ir;
  bits = LLVMBuildZExtOrBitCast(ir, bits, build_word_type(ir), "");
  return build_intrinsic(ir, "llvm.cttz", VALUES(bits, build_truth(ir, true)));
}

LLVMValueRef wide_select(const struct widener *widener, LLVMValueRef running, LLVMValueRef others) {
  return widener->mask ? LLVMBuildSelect(widener->ir, widener->mask, running, others, "") : running;
}

LLVMValueRef wide_spill(const struct widener *widener, LLVMValueRef vector) {
  LLVMValueRef variable = build_variable(widener->ir, LLVMTypeOf(vector), "lanes");
  LLVMBuildStore(widener->ir, vector, variable);
  return variable;
}

// A vector of truths or of odd integers is packed in memory.
static LLVMTypeRef spilled_type(LLVMTypeRef type) {
  bool is_whole = LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
  return is_whole ? LLVMInt64TypeInContext(LLVMGetTypeContext(type)) : type;
}

static LLVMValueRef convert(LLVMBuilderRef ir, LLVMValueRef value, LLVMTypeRef type) {
  return LLVMTypeOf(value) == type ? value : LLVMBuildIntCast2(ir, value, type, false, "");
}

static LLVMValueRef as_volatile(LLVMValueRef access) {
  LLVMSetVolatile(access, true);
  return access;
}

static LLVMValueRef build_member(LLVMBuilderRef ir, LLVMValueRef member, LLVMValueRef whole) {
  return opcode_of(member) == LLVMExtractValue
             ? LLVMBuildExtractValue(ir, whole, *LLVMGetIndices(member), "")
             : LLVMBuildExtractElement(ir, whole, operand(member, 1), "");
}

static void note_codes(const struct widener *widener, LLVMValueRef codes) {
  LLVMBuilderRef ir = widener->ir;
  LLVMValueRef old = build_load_variable(ir, widener->errors);
  LLVMBuildStore(ir,
                 widener->nest->orders_errors
                     ? LLVMBuildSelect(ir, LLVMBuildIsNull(ir, codes, ""), old, codes, "")
                     : build_op(ir, LLVMOr, old, codes),
                 widener->errors);
}

static LLVMValueRef build_lane_call(struct widener *widener, LLVMValueRef call,
                                    const LLVMValueRef *arguments, LLVMValueRef lane) {
  LLVMBuilderRef ir = widener->ir;
  int count = (int)LLVMGetNumArgOperands(call);
  LLVMValueRef firsts[count + 1];
  for (int i = 0; i < count; i++)
    firsts[i] = map_get(&widener->copier->copies, operand(call, i));
  for (int i = 0; i < count; i++) {
    if (!arguments[i])
      continue;
    LLVMTypeRef type = LLVMTypeOf(operand(call, i)), spilled = spilled_type(type);
    LLVMValueRef value =
        LLVMBuildLoad2(ir, spilled, build_element(ir, spilled, arguments[i], lane), "");
    copier_set(widener->copier, operand(call, i), convert(ir, value, type));
  }
  LLVMValueRef first = map_get(&widener->copier->copies, call);
  LLVMValueRef copy = copier_copy(widener->copier, call);
  copier_set(widener->copier, call, first);
  for (int i = 0; i < count; i++)
    if (arguments[i])
      copier_set(widener->copier, operand(call, i), firsts[i]);
  return copy;
}

// The last error is that of the last point that has any, so each lane keeps its own.
static void build_calls(struct widener *widener, LLVMValueRef call) {
  struct nest *nest = widener->nest;
  LLVMBuilderRef ir = widener->ir;
  int count = (int)LLVMGetNumArgOperands(call);
  LLVMValueRef arguments[count + 1];
  for (int i = 0; i < count; i++) {
    LLVMValueRef argument = operand(call, i);
    LLVMTypeRef type = wide_type(widener, spilled_type(LLVMTypeOf(argument)));
    arguments[i] = widening_of(widener->plan, argument)->spread == SPREAD_NONE
                       ? NULL
                       : wide_spill(widener, convert(ir, wide_vector(widener, argument), type));
  }
  value_list results = {0}, variables = {0};
  EACH_USER (user, call)
    if (widening_is_member(user) && widening_of(widener->plan, user)->is_wanted)
      PUSH(nest->arena, results, user);
  if (kind_of(call) != LLVMVectorTypeKind && kind_of(call) != LLVMStructTypeKind &&
      LLVMGetFirstUse(call))
    PUSH(nest->arena, results, call);
  EACH (result, results)
    PUSH(nest->arena, variables,
         wide_spill(widener, LLVMConstNull(wide_type(widener, spilled_type(LLVMTypeOf(result))))));
  LLVMTypeRef code_type = build_int_type(ir);
  LLVMValueRef error = errors_is_source(nest, call) ? widener->builder->point.errors : NULL;
  LLVMValueRef codes =
      error ? wide_spill(widener, LLVMConstNull(wide_type(widener, code_type))) : NULL;
  LLVMValueRef earlier = error ? as_volatile(LLVMBuildLoad2(ir, code_type, error, "")) : NULL;

  LLVMValueRef left = wide_spill(widener, wide_bits(widener, widener->mask));
  LLVMBasicBlockRef again = build_block(ir, "lane"), done = build_block(ir, "lanes_done");
  build_fall_into(ir, again);
  LLVMValueRef bits = build_load_variable(ir, left), lane = wide_lowest(widener, bits);
  if (error)
    as_volatile(LLVMBuildStore(ir, build_int(ir, 0), error));
  LLVMValueRef copy = build_lane_call(widener, call, arguments, lane);
  if (error)
    LLVMBuildStore(ir, as_volatile(LLVMBuildLoad2(ir, code_type, error, "")),
                   build_element(ir, code_type, codes, lane));
  EACH (result, results) {
    LLVMTypeRef type = spilled_type(LLVMTypeOf(result));
    LLVMBuildStore(ir, convert(ir, result == call ? copy : build_member(ir, result, copy), type),
                   build_element(ir, type, variables.items[result_at], lane));
  }
  bits = build_op(ir, LLVMAnd, bits, build_op_constant(ir, LLVMAdd, bits, -1));
  LLVMBuildStore(ir, bits, left);
  cpu_mark_loop(LLVMBuildCondBr(ir, LLVMBuildIsNull(ir, bits, ""), done, again), NULL, SCALAR, 1);
  LLVMPositionBuilderAtEnd(ir, done);

  if (error) {
    as_volatile(LLVMBuildStore(ir, earlier, error));
    note_codes(widener, build_load_variable(ir, codes));
  }
  EACH (result, results)
    map_put(nest->arena, &widener->vectors, result,
            convert(ir, wide_settle(widener, build_load_variable(ir, variables.items[result_at])),
                    wide_type(widener, LLVMTypeOf(result))));
}

void wide_flush_errors(const struct widener *widener) {
  LLVMBuilderRef ir = widener->ir;
  LLVMValueRef codes = build_load_variable(ir, widener->errors);
  LLVMValueRef bits = wide_bits(widener, LLVMBuildIsNotNull(ir, codes, ""));
  LLVMBasicBlockRef done = build_if(ir, LLVMBuildIsNotNull(ir, bits, ""), "failed");
  LLVMValueRef zeros = build_intrinsic(ir, "llvm.ctlz", VALUES(bits, build_truth(ir, true)));
  LLVMValueRef last = build_op_constant(ir, LLVMXor, zeros, widener->width - 1);
  errors_build_marker(widener->nest, widener->builder->point.errors,
                      LLVMBuildExtractElement(ir, codes, last, ""));
  LLVMBuildStore(ir, LLVMConstNull(LLVMTypeOf(codes)), widener->errors);
  build_fall_into(ir, done);
}

static LLVMValueRef build_operation(const struct widener *widener, LLVMValueRef value) {
  LLVMBuilderRef ir = widener->ir;
  LLVMOpcode opcode = opcode_of(value);
  LLVMValueRef in[3] = {0};
  int count = LLVMGetNumOperands(value) - (opcode == LLVMCall);
  for (int i = 0; i < count; i++)
    in[i] = i && ir_calls(value, "llvm.abs") ? operand(value, i)
                                             : wide_vector(widener, operand(value, i));
  // An idle lane must not trap.
  if (is_division(value) && !bridge_is_speculatable(value) && widener->mask != widener->tail)
    in[1] = wide_select(widener, in[1], wide_splat(widener, LLVMConstInt(LLVMTypeOf(value), 1, 0)));
  if (lanes_is_quotient(value) && widener->nest->plan->divides_as_reals)
    return narrow_build_quotient(ir, opcode, in[0], in[1],
                                 wide_type(widener, LLVMDoubleTypeInContext(build_context(ir))));
  switch (opcode) {
  case LLVMCall:
    return build_intrinsic(ir, widening_intrinsic(value), count, in);
  case LLVMSelect:
    return LLVMBuildSelect(ir, in[0], in[1], in[2], "");
  case LLVMICmp:
    return build_compare(ir, LLVMGetICmpPredicate(value), in[0], in[1]);
  case LLVMFCmp:
    return LLVMBuildFCmp(ir, LLVMGetFCmpPredicate(value), in[0], in[1], "");
  case LLVMFNeg:
    return LLVMBuildFNeg(ir, in[0], "");
  case LLVMFreeze:
    return LLVMBuildFreeze(ir, in[0], "");
  default:
    return count == 2 ? build_op(ir, opcode, in[0], in[1])
                      : LLVMBuildCast(ir, opcode, in[0], wide_type(widener, LLVMTypeOf(value)), "");
  }
}

void wide_build_value(struct widener *widener, LLVMValueRef value) {
  if (ir_calls(value, ERROR_MARKER)) {
    LLVMValueRef codes = wide_vector(widener, operand(value, 0));
    note_codes(widener, wide_select(widener, codes, LLVMConstNull(LLVMTypeOf(codes))));
  } else if (opcode_of(value) == LLVMCall && !widening_intrinsic(value)) {
    build_calls(widener, value);
  } else if (!widening_is_member(value)) {
    LLVMValueRef vector = build_operation(widener, value);
    if (LLVMIsAInstruction(vector))
      lines_note(vector, LLVMInstructionGetDebugLoc(value));
    map_put(widener->nest->arena, &widener->vectors, value, vector);
  }
}
