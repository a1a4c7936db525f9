// SPIR-V's pointers are typed, and the back end infers the types from how each pointer is used. It
// gets them wrong for nested, constant and differently typed offsets. So every variable becomes a
// flat array of integers, and every access adds one byte offset to the start of one.
//
// After `use_carriers` a pointer is a chain of offsets from a buffer, a variable or an integer. An
// integer in space 0 always means private memory, so a table whose address is used as data is
// copied there. Freezes keep the builder from folding addresses into constant expressions.
#include "targets/spirv/spirv.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_COPIED_TABLE_BYTES = 4096 };

static LLVMValueRef add(struct job *job, LLVMValueRef a, LLVMValueRef b) {
  return LLVMIsNull(a) ? b : LLVMIsNull(b) ? a : emit_op(job, LLVMAdd, a, b);
}

struct address {
  LLVMValueRef start; // null where `bytes` is the whole address
  LLVMValueRef bytes;
};

static struct address resolve(struct job *job, LLVMValueRef pointer) {
  LLVMValueRef bytes = LLVMConstNull(job->i64);
  for (; is_offset(pointer) || LLVMIsAFreezeInst(pointer) ||
         (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMAddrSpaceCast);
       pointer = operand(pointer, 0))
    if (is_offset(pointer))
      bytes = add(job, bytes, build_bytes_of_offset(job->builder, job->module, pointer));
  if (LLVMIsAIntToPtrInst(pointer) || LLVMIsAConstantExpr(pointer)) {
    bytes = add(job, emit_resize(job, operand(pointer, 0), job->i64), bytes);
    pointer = NULL;
  } else if (LLVMIsNull(pointer) || LLVMIsUndef(pointer)) {
    pointer = NULL;
  }
  return (struct address){pointer, LLVMBuildFreeze(job->builder, bytes, "")};
}

// The private copy of a table is named after it.
static LLVMValueRef find_copy(struct job *job, LLVMValueRef table) {
  EACH_INSTRUCTION (at, LLVMGetEntryBasicBlock(job->kernel))
    if (LLVMIsAAllocaInst(at) && strcmp(ir_name(at), ir_name(table)) == 0)
      return at;
  return NULL;
}

static LLVMValueRef point_into(struct job *job, struct address address) {
  LLVMValueRef copy = LLVMIsAGlobalVariable(address.start) ? find_copy(job, address.start) : NULL;
  return emit_byte_offset(job, copy ? copy : address.start, address.bytes);
}

static void flatten_use(struct job *job, LLVMValueRef user) {
  if (!LLVMIsALoadInst(user) && !LLVMIsAStoreInst(user) && !LLVMIsAAtomicRMWInst(user) &&
      !LLVMIsAPtrToIntInst(user))
    return;
  unsigned index = LLVMIsAStoreInst(user) ? 1 : 0;
  LLVMValueRef pointer = operand(user, index);
  struct address address = resolve(job, pointer);
  if (address.start)
    LLVMSetOperand(user, index, point_into(job, address));
  else if (LLVMIsAPtrToIntInst(user))
    ir_replace(user, address.bytes);
  else
    LLVMSetOperand(user, index,
                   LLVMBuildIntToPtr(job->builder, address.bytes, LLVMTypeOf(pointer), ""));
}

static unsigned alignment_of(struct job *job, LLVMValueRef variable, LLVMTypeRef type) {
  unsigned natural = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(job->module), type);
  return LLVMGetAlignment(variable) > natural ? LLVMGetAlignment(variable) : natural;
}

// The alignment lives in the type, where no driver can overlook it.
static LLVMTypeRef flat_type(struct job *job, uint64_t size, unsigned alignment) {
  unsigned word = alignment < 8 ? alignment : 8;
  return LLVMArrayType2(LLVMIntTypeInContext(job->context, 8 * word),
                        size ? (size + word - 1) / word : 1);
}

static void flatten_private(struct job *job, LLVMValueRef variable) {
  if (!LLVMIsAAllocaInst(variable))
    return;
  LLVMTypeRef type = LLVMGetAllocatedType(variable);
  uint64_t size = size_of(job, type) * LLVMConstIntGetZExtValue(operand(variable, 0));
  unsigned alignment = alignment_of(job, variable, type);
  position_at_entry(job);
  LLVMValueRef flat = LLVMBuildAlloca(job->builder, flat_type(job, size, alignment), "");
  LLVMSetAlignment(flat, alignment);
  ir_replace(variable, flat);
}

// Writes a constant over zeros. Both the host and the device are little-endian.
static void serialise(struct job *job, LLVMValueRef constant, unsigned char *bytes) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(job->module);
  LLVMTypeRef type = LLVMTypeOf(constant);
  if (LLVMIsNull(constant) || LLVMIsUndef(constant))
    return;
  if (is_kind(type, LLVMStructTypeKind)) {
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      serialise(job, LLVMGetAggregateElement(constant, i),
                bytes + LLVMOffsetOfElement(layout, type, i));
  } else if (is_kind(type, LLVMArrayTypeKind) || is_kind(type, LLVMVectorTypeKind)) {
    LLVMTypeRef element = LLVMGetElementType(type);
    bool is_array = is_kind(type, LLVMArrayTypeKind);
    if (!is_array && LLVMSizeOfTypeInBits(layout, element) != 8 * size_of(job, element)) {
      job_refuse(job, "it reads a table of packed vectors");
      return;
    }
    for (uint64_t i = 0; i < (is_array ? LLVMGetArrayLength2(type) : LLVMGetVectorSize(type)); i++)
      serialise(job, LLVMGetAggregateElement(constant, i), bytes + i * size_of(job, element));
  } else {
    LLVMTypeRef integer = LLVMIntTypeInContext(job->context, LLVMSizeOfTypeInBits(layout, type));
    uint64_t bits = LLVMConstIntGetZExtValue(LLVMConstBitCast(constant, integer));
    memcpy(bytes, &bits, LLVMStoreSizeOfType(layout, type));
  }
}

static LLVMValueRef flat_contents(struct job *job, LLVMValueRef contents, LLVMTypeRef flat) {
  unsigned char *bytes = calloc(size_of(job, flat), 1);
  if (!bytes) {
    job_refuse(job, "the compiler is out of memory");
    return LLVMConstNull(flat);
  }
  serialise(job, contents, bytes);
  contents = LLVMConstDataArray(LLVMGetElementType(flat), (char *)bytes, size_of(job, flat));
  free(bytes);
  return contents;
}

static bool is_used_as_data(LLVMValueRef pointer) {
  EACH_USER (user, pointer)
    if (is_offset(user) ? is_used_as_data(user) : !LLVMIsALoadInst(user))
      return true;
  return false;
}

static void copy_to_private(struct job *job, LLVMValueRef table) {
  LLVMTypeRef type = LLVMGlobalGetValueType(table);
  if (size_of(job, type) > MAX_COPIED_TABLE_BYTES) {
    job_refuse(job, "it keeps a pointer into a table of more than %d bytes",
               MAX_COPIED_TABLE_BYTES);
    return;
  }
  position_at_entry(job);
  LLVMValueRef copy = LLVMBuildAlloca(job->builder, type, ir_name(table));
  LLVMSetAlignment(copy, LLVMGetAlignment(table));
  LLVMValueRef first = copy;
  while (LLVMIsAAllocaInst(first))
    first = LLVMGetNextInstruction(first);
  LLVMPositionBuilderBefore(job->builder, first);
  uint64_t word = size_of(job, LLVMGetElementType(type));
  for (uint64_t i = 0; i < LLVMGetArrayLength2(type); i++)
    LLVMBuildStore(job->builder, LLVMGetAggregateElement(LLVMGetInitializer(table), i),
                   emit_byte_offset(job, copy, LLVMConstInt(job->i64, i * word, false)));
}

// pocl shares a tile between groups unless its name starts with the kernel's and a dot.
static void flatten_global(struct job *job, LLVMValueRef global) {
  bool is_tile = space_of(global) == NEUTRAL_LOCAL_SPACE;
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  unsigned alignment = alignment_of(job, global, type);
  type = flat_type(job, size_of(job, type), alignment);
  char name[strlen(ir_name(job->kernel)) + sizeof ".table"];
  snprintf(name, sizeof name, "%s.%s", ir_name(job->kernel), is_tile ? "tile" : "table");
  LLVMSetValueName2(global, "", 0);

  LLVMValueRef flat = LLVMAddGlobalInAddressSpace(
      job->module, type, name, is_tile ? NEUTRAL_LOCAL_SPACE : job->backend->table_space);
  LLVMSetLinkage(flat, LLVMInternalLinkage);
  LLVMSetAlignment(flat, alignment);
  LLVMSetGlobalConstant(flat, !is_tile);
  LLVMSetInitializer(flat, is_tile ? LLVMGetUndef(type)
                                   : flat_contents(job, LLVMGetInitializer(global), type));
  if (!is_tile && is_used_as_data(global))
    copy_to_private(job, flat);
  LLVMReplaceAllUsesWith(global, LLVMConstPointerCast(flat, LLVMTypeOf(global)));
  LLVMDeleteGlobal(global);
}

bool flatten_addresses(struct job *job) {
  job_visit(job, flatten_private);
  // New globals are appended, so this meets only the old ones.
  for (LLVMValueRef at = LLVMGetLastGlobal(job->module), previous; at; at = previous) {
    previous = LLVMGetPreviousGlobal(at);
    flatten_global(job, at);
  }
  return job_visit(job, flatten_use);
}
