#include "passes/normalise/trust.h"

#include "passes/normalise/maths.h"
#include "passes/support/callees.h"
#include "passes/support/library.h"
#include "targets/arch/arch.h"
#include "targets/cpu/assembly.h"
#include "targets/ir/maths_table.h"

// The back end turns these into calls where the processor has no instruction.
static const char *name_of_operation(struct arena *arena, LLVMValueRef instruction) {
  const char *name = opcode_of(instruction) == LLVMFRem ? "fmod" : NULL;
  for (const struct maths_function *at = maths_functions; !name && at->name; at++)
    if (at->intrinsic && ir_calls(instruction, at->intrinsic))
      name = at->name;
  if (!name)
    return NULL;
  LLVMTypeKind kind = kind_of(operand(instruction, 0));
  return arena_print(arena, "%s%s", name,
                     kind == LLVMDoubleTypeKind ? ""
                     : kind == arch.long_double ? "l"
                                                : "f");
}

// A name with two underscores is not the program's to define.
const char *trust_name(struct arena *arena, LLVMValueRef instruction) {
  if (!ir_callee(instruction) && opcode_of(instruction) != LLVMFRem)
    return NULL;
  const char *name = maths_is_known(instruction) || callees_is_library_copy(instruction)
                         ? arena_print(arena, "%s", ir_callee_name(instruction))
                         : name_of_operation(arena, instruction);
  return name && strncmp(name, "__", 2) != 0 ? name : NULL;
}

void trust_note(struct nest *nest, LLVMValueRef instruction) {
  trust_add(nest, trust_name(nest->arena, instruction));
}

void trust_add(struct nest *nest, const char *name) {
  EACH (known, nest->trusted)
    name = name && strcmp(known, name) != 0 ? name : NULL;
  if (name)
    PUSH(nest->arena, nest->trusted, name);
}

// A static link takes both names from one member of the archive, and neither if it has no need.
static const char *alias_of(struct arena *arena, const char *name) {
  const char *base = maths_standard_name(arena, name);
  if (!base) // a static link cannot tell whose printf it has
    return library_has(name) ? "__stencil_no_alias" : name;
  const char *suffix = name + strlen(base);
  return arena_print(arena, "%s%s", base, *suffix == 'f' ? "f32" : *suffix ? "f64x" : "f64");
}

// In assembly, since only there can a reference be weak and leave the program's own ones strong:
// the plain build may have no call left, and no libm.
static const char *print_record(struct arena *arena, const char *symbol, const char *name) {
  const char *targets[] = {name, alias_of(arena, name),
                           arena_print(arena, "__interceptor_%s", name)};
  const char *text = arena_print(arena,
                                 ".pushsection .data.%1$s, \"awG\", @progbits, %1$s, comdat\n"
                                 ".weak %1$s\n.hidden %1$s\n.balign 8\n%1$s:\n",
                                 symbol);
  for (int i = 0; i < 3; i++)
    APPEND(arena, text, ".weakref .L%s%d, %s\n.quad .L%s%d\n", symbol, i, targets[i], symbol, i);
  return arena_print(arena, "%s.quad 0\n.asciz \"%s\"\n.popsection\n", text, name);
}

LLVMValueRef trust_record(struct arena *arena, LLVMModuleRef module, const char *name) {
  const char *symbol = arena_print(arena, STENCIL_PREFIX "function_%s_", name);
  LLVMValueRef record = LLVMGetNamedGlobal(module, symbol);
  if (record)
    return record;
  assembly_embed_once(module, symbol, print_record(arena, symbol, name));
  record = LLVMAddGlobal(module, LLVMInt8TypeInContext(LLVMGetModuleContext(module)), symbol);
  LLVMSetVisibility(record, LLVMHiddenVisibility);
  return record;
}
