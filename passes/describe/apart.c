// Old programs break both rules and still work. So only gathers rely on them: any other access is
// checked on its real addresses at no cost.
#include "passes/describe/apart.h"

#include "passes/describe/accesses.h"
#include "passes/describe/slice.h"
#include "passes/normalise/pointers.h"
#include "passes/support/bridge.h"

// The host's parameter or variable that the address is based on, or null.
static LLVMValueRef based_on(const struct nest *nest, const struct access *access) {
  if (!access->array->base || !accesses_has_one_base(access))
    return NULL;
  LLVMValueRef pointer = pointers_source(access->array->base);
  const struct input *input = nest_input(nest, pointer);
  pointer = input ? input->value : pointer;
  return pointer && (LLVMIsAGlobalVariable(pointer) ||
                     (input && (LLVMIsAArgument(pointer) || LLVMIsAAllocaInst(pointer))))
             ? pointer
             : NULL;
}

static bool is_restrict(const struct nest *nest, LLVMValueRef pointer) {
  for (unsigned i = 0; i < LLVMCountParams(nest->host); i++)
    if (LLVMGetParam(nest->host, i) == pointer)
      return LLVMGetEnumAttributeAtIndex(nest->host, i + 1, ir_attribute_kind("noalias"));
  return false;
}

static bool are_apart(const struct nest *nest, const struct access *read,
                      const struct access *write) {
  LLVMValueRef a = based_on(nest, read), b = based_on(nest, write);
  return (a && b && a != b && (is_restrict(nest, a) || is_restrict(nest, b))) ||
         bridge_types_differ(read->instruction, write->instruction);
}

bool apart_from_writes(struct nest *nest, const struct access *access) {
  bool gathers = false;
  EACH (term, access->split.terms)
    gathers |= term.bounded_by || (!term.ranged && slice_of(nest, term.value).reads_memory);
  // A pointer that is chased has no array to start from.
  bool is_chased = access->split.terms.count == 1 && access->split.terms.items->bounded_by;
  if (!gathers || access->array->is_written || access->array->has_rows ||
      !(access->array->base || is_chased))
    return false;
  EACH (write, nest->accesses)
    if (write->is_write && !are_apart(nest, access, write))
      return false;
  return true;
}

bool apart_anywhere(struct nest *nest, const struct access *access) {
  bool has_rows = false;
  EACH (term, access->split.terms)
    has_rows |= term.is_row && slice_of(nest, term.value).inspectable;
  EACH (write, nest->accesses)
    if (write->is_write &&
        (access->array->is_written ? write->array != access->array
                                   : has_rows || !are_apart(nest, access, write)))
      return false;
  return accesses_avoids_stores(nest, access);
}
