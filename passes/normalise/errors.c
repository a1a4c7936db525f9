// Which error is the last matters only where two differ. A kernel with calls is scalar, and sets
// errno in order. Any other joins its codes with `or`, which vectorises; its launch site has made
// sure that they are all the same.
#include "passes/normalise/errors.h"

#include "passes/normalise/maths.h"
#include "passes/support/bridge.h"
#include "targets/arch/arch.h"
#include "targets/ir/maths_table.h"

#include <errno.h>

static bool may_set_errno(const struct nest *nest, LLVMValueRef call) {
  return !nest->clauses->approx && bridge_touches_memory(call);
}

static void build_marker(LLVMBuilderRef ir, LLVMValueRef code) {
  bridge_set_marker(ir_callee(build_call(ir, ERROR_MARKER, NULL, VALUES(code))));
}

void errors_mark_root(struct nest *nest, LLVMValueRef call) {
  LLVMBuilderRef ir = nest->builder;
  if (!may_set_errno(nest, call))
    return;
  LLVMValueRef square = operand(call, 0);
  LLVMValueRef fails =
      LLVMBuildFCmp(ir, LLVMRealOLT, square, LLVMConstNull(LLVMTypeOf(square)), "");
  build_marker(ir, LLVMBuildSelect(ir, fails, build_int(ir, EDOM), build_int(ir, 0), ""));
}

void errors_mark_moved(struct nest *nest, LLVMValueRef call, LLVMValueRef place) {
  if (!maths_is_call(call) || !may_set_errno(nest, call) || kind_of(call) == LLVMVoidTypeKind)
    return;
  LLVMBuilderRef ir = nest->builder;
  char *type = LLVMPrintTypeToString(LLVMTypeOf(call));
  LLVMValueRef code = build_call(ir, arena_print(nest->arena, CODE_MARKER ".%s", type),
                                 build_int_type(ir), VALUES(call));
  LLVMDisposeMessage(type);
  bridge_set_pure(ir_callee(code));
  build_before(ir, place);
  build_marker(ir, code);
}

// A call that LLVM has folded had no error.
void errors_tidy(struct nest *nest) {
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (marker, block) {
      if (ir_calls(marker, CODE_MARKER) && !maths_is_call(operand(marker, 0)))
        ir_replace(marker, LLVMConstNull(LLVMTypeOf(marker)));
      else if (ir_calls(marker, ERROR_MARKER) && LLVMIsNull(operand(marker, 0)))
        LLVMInstructionEraseFromParent(marker);
    }
}

bool errors_is_source(const struct nest *nest, LLVMValueRef instruction) {
  return ir_calls(instruction, ERROR_MARKER) ||
         (maths_is_call(instruction) && may_set_errno(nest, instruction));
}

void errors_find(struct nest *nest) {
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (instruction, block)
      if (nest_loop_of(nest, block) && errors_is_source(nest, instruction)) {
        PUSH(nest->arena, nest->errors, instruction);
        nest->orders_errors |= maths_is_call(instruction);
      }
}

static const char errno_readers[] = " __errno_location perror ";
static const char flag_readers[] =
    " fetestexcept fegetexceptflag fegetenv feholdexcept feupdateenv ";

static bool file_calls(const struct nest *nest, const char *names) {
  for (const char *name = names + 1; *name; name += strcspn(name, " ") + 1) {
    LLVMValueRef function = LLVMGetNamedFunctionWithLength(nest->module, name, strcspn(name, " "));
    if (function && LLVMGetFirstUse(function))
      return true;
  }
  return false;
}

bool errors_are_read(const struct nest *nest) {
  return nest->errors.count && file_calls(nest, errno_readers);
}

bool errors_flags_are_read(const struct nest *nest) {
  return file_calls(nest, arena_print(nest->arena, "%s%s ", flag_readers, arch.flags_reader));
}

bool errors_or_flags_are_read(const struct nest *nest) {
  return errors_are_read(nest) || errors_flags_are_read(nest);
}

static bool is_floating(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMTypeKind kind =
      LLVMGetTypeKind(kind_of(value) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type);
  return kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind;
}

bool errors_may_raise_flags(LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  return opcode != LLVMSelect && opcode != LLVMFreeze && opcode != LLVMBitCast &&
         opcode != LLVMFNeg && (is_floating(value) || is_floating(operand(value, 0)));
}

void errors_note_unused_arithmetic(struct nest *nest) {
  if (!errors_flags_are_read(nest))
    return;
  struct flow *flow = flow_analyse(nest->body);
  value_list instructions = {0}, needed = {0};
  struct map is_needed = {0}, is_reached = {0};
  for (int i = 0; i < flow_block_count(flow); i++) {
    map_put(nest->arena, &is_reached, flow_block(flow, i), flow);
    EACH_INSTRUCTION (instruction, flow_block(flow, i))
      PUSH(nest->arena, instructions, instruction);
  }
  flow_free(flow);
  EACH (instruction, instructions)
    if (LLVMIsATerminatorInst(instruction) ||
        (bridge_touches_memory(instruction) && opcode_of(instruction) != LLVMLoad))
      PUSH(nest->arena, needed, instruction);
  EACH (value, needed) {
    if (!LLVMIsAInstruction(value) || map_get(&is_needed, value))
      continue;
    map_put(nest->arena, &is_needed, value, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      if (!LLVMIsAPHINode(value) || map_get(&is_reached, LLVMGetIncomingBlock(value, (unsigned)i)))
        PUSH(nest->arena, needed, operand(value, i));
  }
  EACH (value, instructions)
    nest->drops_flags |= !map_get(&is_needed, value) &&
                         (LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ||
                          LLVMIsAIntrinsicInst(value) || maths_is_call(value)) &&
                         errors_may_raise_flags(value);
}

bool errors_is_inquiry(LLVMValueRef call) {
  const char *name = ir_callee_name(call);
  return is_listed(errno_readers, name, strlen(name)) ||
         is_listed(flag_readers, name, strlen(name)) || !strcmp(name, "feclearexcept");
}

static LLVMValueRef build_errno(LLVMBuilderRef ir) {
  return build_call(ir, "__errno_location", build_pointer_type(ir), 0, NULL);
}

LLVMValueRef errors_build_start(const struct nest *nest) {
  LLVMBuilderRef ir = nest->builder;
  if (!nest->errors.count)
    return NULL;
  if (nest->orders_errors)
    return build_errno(ir);
  LLVMValueRef variable = build_variable(ir, build_int_type(ir), "errors");
  LLVMBuildStore(ir, build_int(ir, 0), variable);
  return variable;
}

void errors_build_marker(const struct nest *nest, LLVMValueRef variable, LLVMValueRef code) {
  LLVMBuilderRef ir = nest->builder;
  LLVMValueRef old = LLVMBuildLoad2(ir, build_int_type(ir), variable, "");
  LLVMBuildStore(ir,
                 nest->orders_errors
                     ? LLVMBuildSelect(ir, LLVMBuildIsNull(ir, code, ""), old, code, "")
                     : build_op(ir, LLVMOr, old, code),
                 variable);
}

// The runtime has cleared errno for the kernel.
void errors_build_end(const struct nest *nest, LLVMValueRef variable) {
  LLVMBuilderRef ir = nest->builder;
  if (variable && !nest->orders_errors)
    LLVMBuildStore(ir, LLVMBuildLoad2(ir, build_int_type(ir), variable, ""), build_errno(ir));
}
