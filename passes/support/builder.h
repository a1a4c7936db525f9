// Short names for building IR. A word is an i64.
#ifndef STENCIL_PASSES_SUPPORT_BUILDER_H
#define STENCIL_PASSES_SUPPORT_BUILDER_H

#include "targets/ir/ir.h"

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
// An i32.
LLVMTypeRef build_int_type(LLVMBuilderRef builder);
LLVMValueRef build_int(LLVMBuilderRef builder, int64_t value);
// An i1.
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
LLVMValueRef build_load_variable(LLVMBuilderRef builder, LLVMValueRef variable);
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
void build_lifetime_start(LLVMBuilderRef builder, LLVMValueRef variable);
LLVMValueRef build_splat(LLVMBuilderRef builder, unsigned lanes, LLVMValueRef scalar);
// Of the lanes of `mask` only. It is a load, with zero in the others, if `stored` is null.
LLVMValueRef build_masked_access(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef pointer,
                                 LLVMValueRef mask, LLVMValueRef stored);
// Calls take their arguments as: 2, (LLVMValueRef[]){a, b}.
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
