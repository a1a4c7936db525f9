// What the targets need of LLVM, and its C interface lacks.
#ifndef STENCIL_TARGETS_IR_BINDINGS_H
#define STENCIL_TARGETS_IR_BINDINGS_H

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// For any instruction. LLVMSetFastMathFlags can only add flags.
void clear_fast_math_flags(LLVMValueRef instruction);
// Removes what a function says of the machine and the options that it was compiled for.
void remove_function_attributes(LLVMValueRef function);
// Adds the flag, or replaces its value.
void set_module_flag(LLVMModuleRef module, const char *name, LLVMMetadataRef value);
// The intrinsic that an instruction calls, without its types: "llvm.abs". For any other, "".
const char *called_intrinsic(LLVMValueRef instruction);
unsigned count_instructions(LLVMValueRef function);
// Builds the bytes that a getelementptr, be it an instruction or a constant, adds to its pointer.
LLVMValueRef build_bytes_of_offset(LLVMBuilderRef builder, LLVMModuleRef module,
                                   LLVMValueRef offset);
// Runs LLVM's scalarizer, on loads and stores too.
void split_vectors(LLVMValueRef function);
// False only if LLVM has the back end, and that does not know the processor.
bool may_know_processor(const char *triple, const char *name);
// Makes the assembly of a machine give the bytes of each instruction in a comment.
void show_encodings(LLVMTargetMachineRef machine);
// Of the LLVM that this is built for.
int llvm_major(void);

#ifdef __cplusplus
}
#endif
#endif
