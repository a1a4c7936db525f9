// Line tables for kernels.
//
// While a kernel is built, its instructions carry notes of where they came from, which no pass
// heeds. Each target turns the notes into the kind of debug information that leaves its code alone.
#ifndef STENCIL_TARGETS_IR_LINES_H
#define STENCIL_TARGETS_IR_LINES_H

#include <llvm-c/Types.h>

// Makes a module take notes. Code that has none belongs to `location`, which may be null.
void lines_enable(LLVMModuleRef module, LLVMMetadataRef location);
// Notes a debug location, which may be null or from another module, if the module takes notes.
void lines_note(LLVMValueRef instruction, LLVMMetadataRef location);

enum lines_kind {
  LINES_NONE,
  LINES_TABLES = 2,    // as -gline-tables-only; these are LLVM's numbers
  LINES_DIRECTIVES = 3 // as -gline-directives-only
};

// Replaces the notes, if the module has any.
void lines_build(LLVMModuleRef module, enum lines_kind kind);

#endif
