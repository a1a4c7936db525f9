// Why a loop is not accelerated, in the user's own words.
#ifndef STENCIL_PASSES_NEST_REFUSAL_H
#define STENCIL_PASSES_NEST_REFUSAL_H

#include "passes/support/lists.h"
#include "passes/support/options.h"

struct nest;

// `name` is a heading of docs/refusals.md. Both strings are null if there is no refusal.
struct refusal {
  const char *name, *message;
  LLVMMetadataRef location;
};

#define EARLY_EXIT                                                                                 \
  "a break, return or goto leaves it, so later iterations depend on earlier ones; set a flag "     \
  "instead, and test that after the loop"

// Records the refusal, at the instruction or else at the nest, and returns false.
__attribute__((format(printf, 4, 5))) bool
refuse(struct nest *nest, const char *name, LLVMValueRef instruction, const char *format, ...);
// For more loops within one another than a nest can have.
bool refuse_depth(struct nest *nest);

// The text at an instruction's place in the source, or null.
const char *spell(const struct nest *nest, LLVMValueRef instruction, enum spelling what);
// The same in quotes, or else `otherwise`.
const char *spell_quoted(const struct nest *nest, LLVMValueRef instruction, enum spelling what,
                         const char *otherwise);
// For a load, a store, a cell or a write-back.
const char *spell_access(const struct nest *nest, LLVMValueRef instruction);

// Of a DILocation, which may be null.
const char *location_file(struct arena *arena, LLVMMetadataRef location);
unsigned location_line(LLVMMetadataRef location);
unsigned location_column(LLVMMetadataRef location);
// That of the call by which it was inlined, or null.
LLVMMetadataRef location_call(LLVMMetadataRef location);
// What was inlined is shown at its call in the loop.
LLVMMetadataRef location_in_nest(const struct nest *nest, LLVMMetadataRef location);

#endif
