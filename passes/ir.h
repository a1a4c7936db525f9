// Short names for walking, inspecting and building IR.
#ifndef STENCIL_PASSES_IR_H
#define STENCIL_PASSES_IR_H

#include "passes/arena.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <string.h>

typedef LIST(LLVMValueRef) value_list;
typedef LIST(LLVMBasicBlockRef) block_list;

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
static inline unsigned bits_of(LLVMValueRef integer) {
  return LLVMGetIntTypeWidth(LLVMTypeOf(integer));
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
void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement);
// For a builder that takes a function to find its operands, where they are at hand as they are.
LLVMValueRef ir_same_value(void *context, LLVMValueRef value);
value_list ir_instructions(struct arena *arena, LLVMValueRef function);

bool ir_has_attribute(LLVMValueRef function, const char *name);
// The value of a string attribute, or "".
const char *ir_string_attribute(struct arena *arena, LLVMValueRef function, const char *name);
void ir_set_string_attribute(LLVMValueRef function, const char *name, const char *value);
// On a function or on a call.
void ir_add_attribute(LLVMValueRef value, const char *name, uint64_t argument);

// Whether a function has this string attribute.
bool ir_has_mark(LLVMValueRef function, const char *name);
// Of a function or a call: the type of an argument that is passed by value in memory, or null.
LLVMTypeRef ir_copied_type(LLVMValueRef value, unsigned index);
// The bytes that a store of this type writes.
int64_t ir_size_of(LLVMModuleRef module, LLVMTypeRef type);
// A private constant, aligned to 16.
LLVMValueRef ir_add_table(LLVMModuleRef module, LLVMValueRef value);

// For bridge_set_loop_properties. `value` may be null.
LLVMMetadataRef ir_loop_property(LLVMContextRef context, const char *name, LLVMMetadataRef value);

// A small number that stays with an instruction; -1 if it has none.
void ir_set_tag(LLVMValueRef instruction, const char *name, int number);
int ir_tag(LLVMValueRef instruction, const char *name);

// Building. A word is an i64.

LLVMContextRef build_context(LLVMBuilderRef builder);
LLVMValueRef build_function(LLVMBuilderRef builder);
LLVMModuleRef build_module(LLVMBuilderRef builder);
// Starts a function, after an entry block that is left for variables. `result` may be null.
LLVMValueRef build_new_function(LLVMBuilderRef builder, LLVMModuleRef module, const char *name,
                                LLVMTypeRef result, int count, LLVMTypeRef *parameters);
// The same for an internal one, in the user's module.
LLVMValueRef build_helper(LLVMBuilderRef builder, LLVMModuleRef module, const char *name,
                          LLVMTypeRef result, int count, LLVMTypeRef *parameters);
// Places the builder before an instruction, and gives it that instruction's debug location.
void build_before(LLVMBuilderRef builder, LLVMValueRef instruction);
LLVMBasicBlockRef build_block(LLVMBuilderRef builder, const char *name);
// Branches to `block` and goes on there.
void build_fall_into(LLVMBuilderRef builder, LLVMBasicBlockRef block);
// Opens code that runs only if `condition` holds. Returns the block to fall into after it.
LLVMBasicBlockRef build_if(LLVMBuilderRef builder, LLVMValueRef condition, const char *name);

LLVMTypeRef build_word_type(LLVMBuilderRef builder);
LLVMTypeRef build_pointer_type(LLVMBuilderRef builder);
LLVMValueRef build_word(LLVMBuilderRef builder, int64_t value);
LLVMValueRef build_truth(LLVMBuilderRef builder, bool value);
LLVMValueRef build_op(LLVMBuilderRef builder, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b);
// The constant takes the type of `a`.
LLVMValueRef build_op_constant(LLVMBuilderRef builder, LLVMOpcode opcode, LLVMValueRef a,
                               int64_t b);
LLVMValueRef build_compare(LLVMBuilderRef builder, LLVMIntPredicate predicate, LLVMValueRef a,
                           LLVMValueRef b);
LLVMValueRef build_min(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b);
// In the entry block.
LLVMValueRef build_variable(LLVMBuilderRef builder, LLVMTypeRef type, const char *name);
LLVMValueRef build_element(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef array,
                           LLVMValueRef index);
LLVMValueRef build_word_address(LLVMBuilderRef builder, LLVMValueRef words, int64_t index);
LLVMValueRef build_load_word(LLVMBuilderRef builder, LLVMValueRef words, int64_t index);

// Calls a function of this name, and declares it if need be, with the types of the arguments.
LLVMValueRef build_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, int count,
                        LLVMValueRef *arguments);
// The same for one without a result, whose arguments after the first `fixed` are variable.
void build_variadic_call(LLVMBuilderRef builder, const char *name, int fixed, int count,
                         LLVMValueRef *arguments);
LLVMValueRef build_stack_pointer(LLVMBuilderRef builder);
// The intrinsic is overloaded on the type of its first argument.
LLVMValueRef build_intrinsic(LLVMBuilderRef builder, const char *name, int count,
                             LLVMValueRef *arguments);
// Both take their arguments as: 2, (LLVMValueRef[]){a, b}.
#define VALUES(...)                                                                                \
  sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef), (LLVMValueRef[]) {                 \
    __VA_ARGS__                                                                                    \
  }

// A loop that runs its body for each integer from `first` up to `end`, and at least once.
struct built_loop {
  LLVMValueRef counter, end;
  int64_t step;
};
struct built_loop build_loop(LLVMBuilderRef builder, LLVMValueRef first, LLVMValueRef end,
                             int64_t step);
// Returns the branch back.
LLVMValueRef build_loop_end(LLVMBuilderRef builder, struct built_loop loop);

// Values of up to 64 bits travel in the low bits of a word.
LLVMValueRef build_to_word(LLVMBuilderRef builder, LLVMValueRef value);
LLVMValueRef build_from_word(LLVMBuilderRef builder, LLVMValueRef word, LLVMTypeRef type);
// A value of any type in an array of words.
int build_words_for(LLVMBuilderRef builder, LLVMTypeRef type);
LLVMValueRef build_load_value(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef words,
                              int64_t index);
void build_store_value(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef words,
                       int64_t index);

#endif
