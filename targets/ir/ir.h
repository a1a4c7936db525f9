// Short names for walking, inspecting and marking IR, for the targets and for the passes.
#ifndef STENCIL_TARGETS_IR_IR_H
#define STENCIL_TARGETS_IR_IR_H

#include "targets/ir/newer_llvm.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <string.h>

#define EACH_BLOCK(block, function)                                                                \
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;                          \
       (block) = LLVMGetNextBasicBlock(block))
// The body may erase or move the current instruction.
#define EACH_INSTRUCTION(instruction, block)                                                       \
  for (LLVMValueRef instruction = LLVMGetFirstInstruction(block), instruction##_next;              \
       (instruction) && (instruction##_next = LLVMGetNextInstruction(instruction), true);          \
       (instruction) = instruction##_next)
#define EACH_PHI(phi, block)                                                                       \
  for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi);                     \
       (phi) = LLVMGetNextInstruction(phi))
#define EACH_USER(user, value)                                                                     \
  for (LLVMUseRef user##_use = LLVMGetFirstUse(value), user##_go = user##_use;                     \
       user##_go && user##_use; user##_use = LLVMGetNextUse(user##_use))                           \
    for (LLVMValueRef user = (user##_go = NULL, LLVMGetUser(user##_use)); !user##_go;              \
         user##_go = user##_use)

// Zero for anything but an instruction.
static inline LLVMOpcode opcode_of(LLVMValueRef value) {
  return LLVMGetInstructionOpcode(value);
}
static inline LLVMValueRef operand(LLVMValueRef user, int i) {
  return LLVMGetOperand(user, i);
}
static inline LLVMBasicBlockRef block_of(LLVMValueRef i) {
  return LLVMGetInstructionParent(i);
}
static inline LLVMValueRef terminator_of(LLVMBasicBlockRef block) {
  return LLVMGetBasicBlockTerminator(block);
}
static inline LLVMContextRef context_of(LLVMValueRef value) {
  return LLVMGetTypeContext(LLVMTypeOf(value));
}
static inline LLVMTypeKind kind_of(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value));
}
static inline bool is_pointer(LLVMValueRef value) {
  return kind_of(value) == LLVMPointerTypeKind;
}
static inline bool is_integer(LLVMValueRef value) {
  return kind_of(value) == LLVMIntegerTypeKind;
}
// A float or a double.
static inline bool is_real(LLVMValueRef value) {
  return kind_of(value) == LLVMFloatTypeKind || kind_of(value) == LLVMDoubleTypeKind;
}
static inline unsigned bits_of(LLVMValueRef integer) {
  return LLVMGetIntTypeWidth(LLVMTypeOf(integer));
}
// Whether it takes a pointer's address as an integer. LLVM 22 has two such instructions.
static inline bool is_address_cast(LLVMValueRef value) {
  return LLVMIsACastInst(value) && is_pointer(operand(value, 0)) && is_integer(value);
}
// What a call of llvm.lifetime.start or .end is about. Before LLVM 22 a size comes first.
static inline LLVMValueRef lifetime_variable(LLVMValueRef marker) {
  return operand(marker, (int)LLVMGetNumArgOperands(marker) - 1);
}
static inline bool is_small_constant(LLVMValueRef value) {
  return LLVMIsAConstantInt(value) && is_integer(value) && bits_of(value) <= 64;
}
static inline int64_t constant_of(LLVMValueRef value) {
  return LLVMConstIntGetSExtValue(value);
}
static inline bool is_conditional_branch(LLVMValueRef value) {
  return opcode_of(value) == LLVMBr && LLVMIsConditional(value);
}
static inline bool is_division(LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  return opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem;
}
// A getelementptr, be it an instruction or a constant.
static inline bool is_offset(LLVMValueRef value) {
  return (LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : opcode_of(value)) ==
         LLVMGetElementPtr;
}
// Whether a constant has the same meaning in any module.
static inline bool is_plain_constant(LLVMValueRef value) {
  return LLVMIsAConstant(value) && !LLVMIsAGlobalValue(value) && !LLVMIsAConstantExpr(value);
}

const char *ir_name(LLVMValueRef value);
// The function that an instruction calls directly, or null; and its name, or "".
LLVMValueRef ir_callee(LLVMValueRef value);
const char *ir_callee_name(LLVMValueRef value);
// `name` may lack the suffix for its types: "llvm.memcpy".
bool ir_calls(LLVMValueRef value, const char *name);

// The minimum of two integers; or that or their maximum.
static inline bool is_least(LLVMValueRef value) {
  return ir_calls(value, "llvm.smin") || ir_calls(value, "llvm.umin");
}
static inline bool is_extreme(LLVMValueRef value) {
  return is_least(value) || ir_calls(value, "llvm.smax") || ir_calls(value, "llvm.umax");
}

// Of a load or a store.
LLVMValueRef ir_address(LLVMValueRef access);
LLVMTypeRef ir_accessed_type(LLVMValueRef access);
static inline bool is_access(LLVMValueRef value) {
  return opcode_of(value) == LLVMLoad || opcode_of(value) == LLVMStore;
}

LLVMValueRef ir_incoming(LLVMValueRef phi, LLVMBasicBlockRef from);
void ir_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from);
// The only user, or null.
LLVMValueRef ir_only_user(LLVMValueRef value);
// The first instruction, from this one on, that is no phi.
LLVMValueRef ir_after_phis(LLVMValueRef instruction);
// `replacement` may be null if nothing uses the instruction.
void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement);
// For a builder that takes a function to find its operands, where they are at hand as they are.
LLVMValueRef ir_same_value(void *context, LLVMValueRef value);

unsigned ir_attribute_kind(const char *name);
bool ir_has_attribute(LLVMValueRef function, const char *name);
// The value of a string attribute, or "".
const char *ir_string_attribute(LLVMValueRef function, const char *name);
void ir_set_string_attribute(LLVMValueRef function, const char *name, const char *value);
// On a function or on a call.
void ir_add_attribute(LLVMValueRef value, const char *name, uint64_t argument);

// Whether a function has this string attribute.
bool ir_has_mark(LLVMValueRef function, const char *name);
// Of a function or a call: the type of an argument that is passed by value in memory, or null.
LLVMTypeRef ir_copied_type(LLVMValueRef value, unsigned index);
// What a call promises of a pointer that it passes, or 1.
int64_t ir_argument_alignment(LLVMValueRef call, unsigned index);
// The bytes that a store of this type writes.
int64_t ir_size_of(LLVMModuleRef module, LLVMTypeRef type);
// A private constant, aligned to 16.
LLVMValueRef ir_add_table(LLVMModuleRef module, LLVMValueRef value);
// Followed by a zero.
LLVMValueRef ir_add_string(LLVMModuleRef module, const char *text);
// Links what `module` declares from `bitcode`, and frees that. Only the needed bodies are parsed.
bool ir_link_needed(LLVMModuleRef module, LLVMMemoryBufferRef bitcode);

// An i32, as metadata.
LLVMMetadataRef ir_number(LLVMContextRef context, int value);
// Null stands for none.
LLVMValueRef ir_metadata(LLVMValueRef instruction, const char *name);
void ir_set_metadata(LLVMValueRef instruction, const char *name, LLVMMetadataRef node);
// The same for a node of these items.
void ir_set_node(LLVMValueRef instruction, const char *name, LLVMMetadataRef *items, size_t count);
// One item of a loop's id. `value` may be null.
LLVMMetadataRef ir_loop_property(LLVMContextRef context, const char *name, LLVMMetadataRef value);

// A small number that stays with an instruction; -1 if it has none.
void ir_set_tag(LLVMValueRef instruction, const char *name, int number);
int ir_tag(LLVMValueRef instruction, const char *name);

#endif
