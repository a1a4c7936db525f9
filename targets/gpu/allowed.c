// The allow-list. What is not named here never reaches a back end.
#include "targets/arch/arch.h"
#include "targets/gpu/lowering.h"

#include <inttypes.h>

// Each of a device's thousands of items has this much, so more would not run well anywhere.
enum { MAX_PRIVATE_BYTES = 64 * 1024 };

static bool check_type(struct job *job, LLVMTypeRef type);

// A struct must have the host's layout, which it has unless a member is aligned differently.
static bool check_members(struct job *job, LLVMTypeRef type) {
  for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
    LLVMTypeRef member = LLVMStructGetTypeAtIndex(type, i);
    while (is_kind(member, LLVMArrayTypeKind))
      member = LLVMGetElementType(member);
    if (!check_type(job, member))
      return false;
    if (is_kind(member, LLVMIntegerTypeKind) && LLVMGetIntTypeWidth(member) > 64)
      return job_refuse(job, "it uses a struct with a %u-bit integer", LLVMGetIntTypeWidth(member));
  }
  return true;
}

static bool check_type(struct job *job, LLVMTypeRef type) {
  if (is_kind(type, arch.long_double))
    return job_refuse(job, "it uses long double");
  switch (LLVMGetTypeKind(type)) {
  case LLVMVoidTypeKind:
  case LLVMLabelTypeKind:
  case LLVMHalfTypeKind:
  case LLVMFloatTypeKind:
  case LLVMDoubleTypeKind:
    return true;
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type) <= job->backend->max_integer_width ||
           job_refuse(job, "it uses a %u-bit integer", LLVMGetIntTypeWidth(type));
  case LLVMPointerTypeKind: {
    unsigned space = LLVMGetPointerAddressSpace(type);
    return space == 0 || space == NEUTRAL_GLOBAL_SPACE || space == NEUTRAL_LOCAL_SPACE ||
           job_refuse(job, "it uses address space %u", space);
  }
  case LLVMArrayTypeKind:
  case LLVMVectorTypeKind:
    return check_type(job, LLVMGetElementType(type));
  case LLVMStructTypeKind:
    return check_members(job, type);
  case LLVMFP128TypeKind:
    return job_refuse(job, "it uses __float128");
  case LLVMBFloatTypeKind:
    return job_refuse(job, "it uses __bf16");
  default:
    return job_refuse(job, "it uses a type that no GPU has");
  }
}

static bool check_operand(struct job *job, LLVMValueRef value);

static bool check_operands(struct job *job, LLVMValueRef user, int count) {
  for (int i = 0; i < count; i++)
    if (!check_operand(job, operand(user, i)))
      return false;
  return true;
}

static bool check_operand(struct job *job, LLVMValueRef value) {
  if (!check_type(job, LLVMTypeOf(value)))
    return false;
  if (has_kind(value, LLVMVectorTypeKind))
    return job_refuse(job, "it has a vector operation that cannot be split into elements");
  switch (LLVMGetValueKind(value)) {
  case LLVMArgumentValueKind:
  case LLVMBasicBlockValueKind:
  case LLVMInstructionValueKind:
  case LLVMGlobalVariableValueKind:
  case LLVMConstantIntValueKind:
  case LLVMConstantFPValueKind:
  case LLVMConstantPointerNullValueKind:
  case LLVMConstantAggregateZeroValueKind:
  case LLVMConstantDataArrayValueKind:
  case LLVMUndefValueValueKind:
  case LLVMPoisonValueValueKind:
    return true;
  case LLVMConstantArrayValueKind:
  case LLVMConstantStructValueKind:
    return check_operands(job, value, LLVMGetNumOperands(value));
  case LLVMConstantExprValueKind:
    if (LLVMGetConstOpcode(value) == LLVMAddrSpaceCast)
      return job_refuse(job, "it converts between address spaces");
    return (LLVMGetConstOpcode(value) != LLVMGetElementPtr ||
            check_type(job, LLVMGetGEPSourceElementType(value))) &&
           check_operands(job, value, LLVMGetNumOperands(value));
  default:
    return job_refuse(job, "it takes the address of code");
  }
}

static bool is_wide(LLVMValueRef value) {
  return is_integer(value) && bits_of(value) > 64;
}

static bool check_narrow(struct job *job, LLVMValueRef instruction, const char *verb) {
  LLVMValueRef value = is_wide(instruction) ? instruction : operand(instruction, 0);
  return !is_wide(value) || job_refuse(job, "it %s a %u-bit integer", verb, bits_of(value));
}

static bool check_access(struct job *job, LLVMValueRef access) {
  if (LLVMGetVolatile(access))
    return job_refuse(job, "it has a volatile access");
  return LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic ||
         job_refuse(job, "it has an atomic load or store");
}

static bool is_table(LLVMValueRef pointer) {
  while (is_offset(pointer))
    pointer = operand(pointer, 0);
  return LLVMIsAGlobalVariable(pointer) && space_of(pointer) == 0;
}

static bool check_destination(struct job *job, LLVMValueRef pointer) {
  return !is_table(pointer) || job_refuse(job, "it writes to a constant");
}

static bool check_atomic(struct job *job, LLVMValueRef atomic) {
  switch (LLVMGetAtomicRMWBinOp(atomic)) {
  case LLVMAtomicRMWBinOpAdd:
  case LLVMAtomicRMWBinOpSub:
  case LLVMAtomicRMWBinOpAnd:
  case LLVMAtomicRMWBinOpOr:
  case LLVMAtomicRMWBinOpXor:
  case LLVMAtomicRMWBinOpMin:
  case LLVMAtomicRMWBinOpMax:
  case LLVMAtomicRMWBinOpUMin:
  case LLVMAtomicRMWBinOpUMax:
    break;
  default:
    return job_refuse(job, "it has an atomic update that is not an integer reduction");
  }
  if (LLVMTypeOf(atomic) != job->i32 && LLVMTypeOf(atomic) != job->i64)
    return job_refuse(job, "it updates an integer of other than 32 or 64 bits atomically");
  if (LLVMGetAlignment(atomic) < bits_of(atomic) / 8)
    return job_refuse(job, "it updates a misaligned integer atomically");
  return (LLVMGetOrdering(atomic) == LLVMAtomicOrderingMonotonic && !LLVMGetVolatile(atomic) &&
          space_of(operand(atomic, 0)) != 0) ||
         job_refuse(job, "it has an atomic update that is ordered, volatile or private");
}

static bool check_call(struct job *job, LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (LLVMIsAInlineAsm(callee))
    return job_refuse(job, "it has inline assembly");
  if (!LLVMIsAFunction(callee) || LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(call))
    return job_refuse(job, "it calls a function through a pointer");
  if (is_copy_intrinsic(call) && !LLVMIsNull(operand(call, 3)))
    return job_refuse(job, "it has a volatile access");
  if (is_copy_intrinsic(call) && !check_destination(job, operand(call, 0)))
    return false;
  return check_narrow(job, call, "calls a built-in function on");
}

static bool check_operation(struct job *job, LLVMValueRef instruction) {
  switch (opcode_of(instruction)) {
  case LLVMRet:
  case LLVMBr:
  case LLVMSwitch:
  case LLVMUnreachable:
  case LLVMPHI:
  case LLVMSelect:
  case LLVMFreeze:
  case LLVMICmp:
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMSExt:
  case LLVMFNeg:
  case LLVMFCmp:
  case LLVMFPTrunc:
  case LLVMFPExt:
  case LLVMBitCast:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMExtractValue:
  case LLVMInsertValue:
    return true;
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem:
    return check_narrow(job, instruction, "divides");
  case LLVMFPToUI:
  case LLVMFPToSI:
  case LLVMUIToFP:
  case LLVMSIToFP:
    return check_narrow(job, instruction, "converts between floating point and");
  case LLVMGetElementPtr:
    return check_type(job, LLVMGetGEPSourceElementType(instruction));
  case LLVMAlloca:
    if (block_of(instruction) != LLVMGetEntryBasicBlock(job->kernel) ||
        !LLVMIsAConstantInt(operand(instruction, 0)) || space_of(instruction) != 0)
      return job_refuse(job, "it has a private array of variable length");
    return check_narrow(job, instruction, "sizes an array with") &&
           check_type(job, LLVMGetAllocatedType(instruction));
  case LLVMLoad:
    return check_access(job, instruction);
  case LLVMStore:
    return check_access(job, instruction) && check_destination(job, operand(instruction, 1));
  case LLVMAtomicRMW:
    return check_atomic(job, instruction);
  case LLVMCall:
    return check_call(job, instruction);
  case LLVMAtomicCmpXchg:
  case LLVMFence:
    return job_refuse(job, "it has a fence or a compare-and-swap");
  case LLVMAddrSpaceCast:
    return job_refuse(job, "it converts between address spaces");
  case LLVMExtractElement:
  case LLVMInsertElement:
  case LLVMShuffleVector:
    return job_refuse(job, "it has a vector operation that cannot be split into elements");
  default:
    return LLVMIsABinaryOperator(instruction) ||
           job_refuse(job, "it has an instruction that no GPU has");
  }
}

static void check_instruction(struct job *job, LLVMValueRef instruction) {
  int count = LLVMIsACallInst(instruction) ? (int)LLVMGetNumArgOperands(instruction)
                                           : LLVMGetNumOperands(instruction);
  if (check_operation(job, instruction) && check_operand(job, instruction))
    check_operands(job, instruction, count);
}

static bool is_plain_data(LLVMValueRef constant) {
  if (LLVMIsAGlobalValue(constant) || LLVMIsAConstantExpr(constant) ||
      LLVMIsABlockAddress(constant))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(constant); i++)
    if (!is_plain_data(operand(constant, i)))
      return false;
  return true;
}

static bool check_global(struct job *job, LLVMValueRef global) {
  LLVMValueRef contents = LLVMGetInitializer(global);
  bool is_tile = space_of(global) == NEUTRAL_LOCAL_SPACE;
  if (!contents || LLVMIsThreadLocal(global) ||
      !(is_tile || (space_of(global) == 0 && LLVMIsGlobalConstant(global))))
    return job_refuse(job, "it uses the host's variable '%s'", ir_name(global));
  if (!is_plain_data(contents))
    return job_refuse(job, "it reads '%s', a table of addresses", ir_name(global));
  if (is_tile && !LLVMIsUndef(contents))
    return job_refuse(job, "its tile '%s' has initial contents", ir_name(global));
  return check_type(job, LLVMGlobalGetValueType(global));
}

static bool check_size(struct job *job, const char *what, uint64_t bytes, uint64_t limit) {
  return bytes <= limit ||
         job_refuse(job, "its %s take %" PRIu64 " bytes, and the limit is %" PRIu64, what, bytes,
                    limit);
}

// The end of `count` objects placed after `used` bytes. It stops at UINT64_MAX.
static uint64_t place(uint64_t used, uint64_t size, uint64_t count, unsigned alignment) {
  uint64_t padding = alignment ? -used % alignment : 0, end;
  bool overflows = __builtin_mul_overflow(size, count, &end) ||
                   __builtin_add_overflow(end, padding, &end) ||
                   __builtin_add_overflow(end, used, &end);
  return overflows ? UINT64_MAX : end;
}

static bool check_globals(struct job *job) {
  if (LLVMGetFirstGlobalAlias(job->module) || LLVMGetFirstGlobalIFunc(job->module))
    return job_refuse(job, "it uses an alias");
  uint64_t tiles = 0, tables = 0;
  for (LLVMValueRef at = LLVMGetFirstGlobal(job->module); at; at = LLVMGetNextGlobal(at)) {
    if (!check_global(job, at))
      return false;
    uint64_t *used = space_of(at) == 0 ? &tables : &tiles;
    *used = place(*used, size_of(job, LLVMGlobalGetValueType(at)), 1, LLVMGetAlignment(at));
  }
  return check_size(job, "tiles", tiles, job->backend->max_tile_bytes) &&
         check_size(job, "constant tables", tables, job->backend->max_table_bytes);
}

static bool check_private_size(struct job *job) {
  uint64_t used = 0;
  EACH_INSTRUCTION (at, LLVMGetEntryBasicBlock(job->kernel))
    if (LLVMIsAAllocaInst(at))
      used = place(used, size_of(job, LLVMGetAllocatedType(at)),
                   LLVMConstIntGetZExtValue(operand(at, 0)), LLVMGetAlignment(at));
  return check_size(job, "private variables", used, MAX_PRIVATE_BYTES);
}

bool check_allowed(struct job *job) {
  return job_visit(job, check_instruction) && check_globals(job) && check_private_size(job);
}
