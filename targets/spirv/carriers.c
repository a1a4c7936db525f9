// A carrier is an ordinary integer that holds a value of a type that SPIR-V lacks or handles badly:
// an i24 from a bit-field, a half, a pointer that is chosen or stored, an i1 used as a number.
//
// Each instruction is rewritten on its own: it reads carriers through casts, and its result is cast
// back to the old type. Afterwards every cast to an odd integer or a half feeds only casts that
// undo it, and these pairs are removed. The bits of a carrier above the value's width are zero.
#include "targets/spirv/spirv.h"

static bool is_odd(LLVMTypeRef type) {
  if (!is_kind(type, LLVMIntegerTypeKind))
    return is_kind(type, LLVMHalfTypeKind);
  unsigned width = LLVMGetIntTypeWidth(type);
  return width != 1 && width != 8 && width != 16 && width != 32 && width != 64;
}

static LLVMTypeRef carrier_of(struct job *job, LLVMTypeRef type) {
  if (is_kind(type, LLVMHalfTypeKind))
    return job->i16;
  if (is_kind(type, LLVMPointerTypeKind))
    return job->i64;
  if (is_odd(type) || type == job->i1)
    return LLVMGetIntTypeWidth(type) < 32 ? job->i32 : job->i64;
  return type;
}

static LLVMValueRef read_unsigned(struct job *job, LLVMValueRef value) {
  LLVMTypeRef carrier = carrier_of(job, LLVMTypeOf(value));
  if (is_pointer(value)) {
    // The freeze keeps the address of a global from folding into a constant expression.
    value = LLVMIsAConstant(value) ? LLVMBuildFreeze(job->builder, value, "") : value;
    return LLVMBuildPtrToInt(job->builder, value, carrier, "");
  }
  return LLVMBuildZExtOrBitCast(job->builder, value, carrier, "");
}

static LLVMValueRef read_signed(struct job *job, LLVMValueRef value) {
  LLVMValueRef carried = read_unsigned(job, value);
  unsigned spare = is_integer(value) ? bits_of(carried) - bits_of(value) : 0;
  if (spare == 0)
    return carried;
  return emit_op_constant(job, LLVMAShr, emit_op_constant(job, LLVMShl, carried, spare), spare);
}

static LLVMValueRef read_operand(struct job *job, LLVMValueRef user, unsigned index,
                                 bool is_signed) {
  return (is_signed ? read_signed : read_unsigned)(job, operand(user, index));
}

// Replaces `instruction` with what `carried` holds in its low bits.
static void write_result(struct job *job, LLVMValueRef instruction, LLVMValueRef carried) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  LLVMValueRef value = carried;
  if (is_kind(type, LLVMPointerTypeKind)) {
    value = LLVMBuildIntToPtr(job->builder, LLVMBuildFreeze(job->builder, carried, ""), type, "");
  } else if (is_kind(type, LLVMHalfTypeKind)) {
    value = emit_bitcast(job, carried, type);
  } else if (LLVMTypeOf(carried) != type) {
    value = emit_op_constant(job, LLVMAnd, carried, ~(UINT64_MAX << LLVMGetIntTypeWidth(type)));
    value = type == job->i1 ? emit_compare(job, LLVMIntNE, value, constant_like(value, 0))
                            : emit_resize(job, value, type);
  }
  ir_replace(instruction, value);
}

static LLVMValueRef carry_phi(struct job *job, LLVMValueRef phi) {
  LLVMValueRef carried = LLVMBuildPhi(job->builder, carrier_of(job, LLVMTypeOf(phi)), "");
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
    unsigned first = 0;
    while (LLVMGetIncomingBlock(phi, first) != block)
      first++;
    LLVMPositionBuilderBefore(job->builder, terminator_of(block));
    LLVMValueRef value = first < i ? LLVMGetIncomingValue(carried, first)
                                   : read_unsigned(job, LLVMGetIncomingValue(phi, i));
    ir_add_incoming(carried, value, block);
  }
  LLVMPositionBuilderBefore(job->builder, ir_after_phis(phi));
  return carried;
}

// An access is done whole if its size is that of its carrier, and otherwise by bytes.
struct pieces {
  LLVMTypeRef type;
  unsigned count, alignment;
};

static struct pieces pieces_of(struct job *job, LLVMValueRef access, LLVMTypeRef type) {
  LLVMTypeRef carrier = carrier_of(job, type);
  unsigned size = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(job->module), type);
  return size == size_of(job, carrier) ? (struct pieces){carrier, 1, LLVMGetAlignment(access)}
                                       : (struct pieces){job->i8, size, 1};
}

static LLVMValueRef carry_load(struct job *job, LLVMValueRef load) {
  struct pieces pieces = pieces_of(job, load, LLVMTypeOf(load));
  LLVMValueRef carried = LLVMConstNull(carrier_of(job, LLVMTypeOf(load)));
  for (unsigned i = 0; i < pieces.count; i++) {
    LLVMValueRef address =
        emit_byte_offset(job, operand(load, 0), LLVMConstInt(job->i64, i, false));
    LLVMValueRef piece = LLVMBuildLoad2(job->builder, pieces.type, address, "");
    LLVMSetAlignment(piece, pieces.alignment);
    piece = emit_resize(job, piece, LLVMTypeOf(carried));
    carried =
        i ? emit_op(job, LLVMOr, carried, emit_op_constant(job, LLVMShl, piece, 8 * i)) : piece;
  }
  return carried;
}

static void carry_store(struct job *job, LLVMValueRef store) {
  struct pieces pieces = pieces_of(job, store, LLVMTypeOf(operand(store, 0)));
  LLVMValueRef carried = read_operand(job, store, 0, false);
  for (unsigned i = 0; i < pieces.count; i++) {
    LLVMValueRef address =
        emit_byte_offset(job, operand(store, 1), LLVMConstInt(job->i64, i, false));
    LLVMValueRef piece = i ? emit_op_constant(job, LLVMLShr, carried, 8 * i) : carried;
    LLVMSetAlignment(LLVMBuildStore(job->builder, emit_resize(job, piece, pieces.type), address),
                     pieces.alignment);
  }
  ir_replace(store, NULL);
}

static LLVMValueRef carry(struct job *job, LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  LLVMTypeRef carrier = carrier_of(job, LLVMTypeOf(instruction));
  bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMAShr ||
                   opcode == LLVMSExt || opcode == LLVMSIToFP ||
                   (opcode == LLVMICmp && LLVMGetICmpPredicate(instruction) >= LLVMIntSGT);
  if (opcode == LLVMPHI)
    return carry_phi(job, instruction);
  if (opcode == LLVMLoad)
    return carry_load(job, instruction);
  LLVMValueRef a = read_operand(job, instruction, opcode == LLVMSelect, is_signed);
  switch (opcode) {
  case LLVMSelect:
    return emit_select(job, operand(instruction, 0), a, read_operand(job, instruction, 2, false));
  case LLVMICmp:
    return emit_compare(job, LLVMGetICmpPredicate(instruction), a,
                        read_operand(job, instruction, 1, is_signed));
  case LLVMFPToSI:
  case LLVMFPToUI:
  case LLVMSIToFP:
  case LLVMUIToFP:
    return LLVMBuildCast(job->builder, opcode, a, carrier, "");
  default:
    if (LLVMIsABinaryOperator(instruction))
      return emit_op(job, opcode, a,
                     read_operand(job, instruction, 1, is_signed && opcode != LLVMAShr));
    return LLVMBuildIntCast2(job->builder, a, carrier, is_signed, "");
  }
}

static bool needs_carriers(struct job *job, LLVMValueRef instruction) {
  LLVMTypeRef result = LLVMTypeOf(instruction);
  LLVMTypeRef first =
      LLVMGetNumOperands(instruction) ? LLVMTypeOf(operand(instruction, 0)) : result;
  switch (opcode_of(instruction)) {
  case LLVMPHI:
  case LLVMSelect:
  case LLVMFreeze:
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
    return result != job->i1 && carrier_of(job, result) != result;
  case LLVMLoad:
    return carrier_of(job, result) != result;
  case LLVMStore:
  case LLVMICmp:
    return carrier_of(job, first) != first;
  case LLVMZExt:
    return is_odd(first) || is_odd(result);
  default:
    return (LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction)) &&
           (carrier_of(job, first) != first || carrier_of(job, result) != result);
  }
}

static void rewrite(struct job *job, LLVMValueRef instruction) {
  if (LLVMIsAGetElementPtrInst(instruction)) {
    for (int i = 1; i < LLVMGetNumOperands(instruction); i++)
      LLVMSetOperand(instruction, i, read_operand(job, instruction, i, true));
  } else if (!needs_carriers(job, instruction)) {
    return;
  } else if (LLVMIsAStoreInst(instruction)) {
    carry_store(job, instruction);
  } else {
    write_result(job, instruction, carry(job, instruction));
  }
}

static void remove_cast_pair(struct job *job, LLVMValueRef cast) {
  if (!LLVMIsACastInst(cast) || !is_odd(LLVMTypeOf(operand(cast, 0))))
    return;
  LLVMValueRef odd = operand(cast, 0);
  if (LLVMIsAConstant(odd))
    ir_replace(cast, read_unsigned(job, odd));
  else if (LLVMIsACastInst(odd))
    ir_replace(cast, operand(odd, 0));
}

bool use_carriers(struct job *job) {
  return job_visit(job, rewrite) && job_visit(job, remove_cast_pair);
}
