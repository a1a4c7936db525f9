// What the files that emit a nest's descriptor share.
//
// The compiler and the program run on one architecture, so tables without pointers are filled in as
// the structs of rt/abi/nest.h and emitted as bytes. In the structs with pointers every member
// is a word, placed by offsetof. Either way the layout has one source.
#ifndef STENCIL_PASSES_EMIT_EMITTER_H
#define STENCIL_PASSES_EMIT_EMITTER_H

#include "passes/emit/descriptor.h"
#include "passes/host/effects.h"

#include <stddef.h>

struct emitter {
  struct nest *nest;
  struct kernels *kernels;
  LLVMContextRef context;
  LIST(struct stencil_access) accesses;
  int *entries; // the index in that table of each access
  LIST(char) text;
  LLVMValueRef members[sizeof(struct stencil_nest) / sizeof(int64_t)];
};

#define MEMBER(emitter, name)                                                                      \
  (emitter)->members[offsetof(struct stencil_nest, name) / sizeof(int64_t)]
#define SET_NUMBER(emitter, name, number)                                                          \
  (MEMBER(emitter, name) = build_word((emitter)->nest->builder, number))
#define SET_TABLE(emitter, name, count_name, list)                                                 \
  (MEMBER(emitter, name) = emit_bytes(emitter, (list).items, sizeof *(list).items * (list).count), \
   SET_NUMBER(emitter, count_name, (list).count))

// Followed by a zero.
static inline LLVMValueRef emit_bytes(const struct emitter *emitter, const void *bytes,
                                      size_t size) {
  return ir_add_table(emitter->nest->module,
                      LLVMConstStringInContext2(emitter->context, size ? bytes : "", size, false));
}

// Those that are null become zeros.
static inline LLVMValueRef emit_words(const struct emitter *emitter, LLVMValueRef *words,
                                      unsigned count) {
  for (unsigned i = 0; i < count; i++)
    words[i] = words[i] ? words[i] : LLVMConstNull(build_pointer_type(emitter->nest->builder));
  return ir_add_table(emitter->nest->module,
                      LLVMConstStructInContext(emitter->context, words, count, false));
}

static inline LLVMValueRef emit_string(const struct emitter *emitter, const char *string) {
  return ir_add_string(emitter->nest->module, string);
}

static inline LLVMValueRef emit_declaration(const struct emitter *emitter, const char *name) {
  if (!name)
    return NULL;
  LLVMModuleRef module = emitter->nest->module;
  name = arena_print(emitter->nest->arena, "%s%s", emitter->kernels->prefix, name);
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  if (!function) {
    function = LLVMAddFunction(
        module, name, LLVMFunctionType(LLVMVoidTypeInContext(emitter->context), NULL, 0, false));
    LLVMSetVisibility(function, LLVMHiddenVisibility);
  }
  return function;
}

static inline LLVMValueRef emit_variable(struct nest *nest) {
  if (!nest->variable) {
    LLVMTypeRef words = LLVMArrayType2(build_word_type(nest->builder),
                                       sizeof(struct stencil_site) / sizeof(int64_t));
    nest->variable = LLVMAddGlobal(nest->module, words, SITE_VARIABLE);
    LLVMSetLinkage(nest->variable, LLVMPrivateLinkage);
    LLVMSetInitializer(nest->variable, LLVMConstNull(words));
  }
  return nest->variable;
}

// In variant_tables.c. It needs the entries of the accesses.
void emit_variants(struct emitter *emitter);

#endif
