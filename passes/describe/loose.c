// A form takes a sum apart, but a guard or a clamp is about the whole. So the subscript is wrapped
// in an instruction that forms do not see through.
#include "passes/describe/loose.h"

#include "passes/describe/accesses.h"
#include "passes/describe/apart.h"
#include "passes/describe/slice.h"

struct use {
  LLVMValueRef user;
  int index;
};
typedef LIST(struct use) use_list;

LLVMValueRef loose_subscript(LLVMValueRef term) {
  return opcode_of(term) == LLVMFreeze && ir_metadata(term, WHOLE_TAG) ? operand(term, 0) : NULL;
}

// Whether it comes out of a table that was itself looked up so, as in a list or a tree. No clamp is
// likely to bound that, so it must not matter where it leads.
static bool is_chased(struct nest *nest, LLVMValueRef subscript) {
  value_list values = {0};
  struct map seen = {0};
  PUSH(nest->arena, values, subscript);
  EACH (value, values) {
    if (nest_is_invariant(nest, value) || map_get(&seen, value) ||
        !(is_pointer(value) || (is_integer(value) && bits_of(value) > 16)))
      continue;
    map_put(nest->arena, &seen, value, value);
    if (is_pointer(value) ||
        (nest_access(nest, value) && !slice_of(nest, operand(value, 0)).inspectable))
      return true;
    int count = LLVMGetNumOperands(value) - (opcode_of(value) == LLVMCall);
    for (int i = 0; opcode_of(value) != LLVMLoad && i < count; i++)
      PUSH(nest->arena, values, operand(value, i));
  }
  return false;
}

// An address is a sum of pointers and of subscripts times sizes.
static void find_subscripts(struct nest *nest, struct use use, use_list *uses) {
  LLVMValueRef value = operand(use.user, use.index);
  if (slice_of(nest, value).inspectable)
    return;
  if (opcode_of(value) == LLVMAdd && uses->count <= STENCIL_MAX_TERMS) {
    find_subscripts(nest, (struct use){value, 0}, uses);
    find_subscripts(nest, (struct use){value, 1}, uses);
  } else if (opcode_of(value) == LLVMMul && is_small_constant(operand(value, 1))) {
    PUSH(nest->arena, *uses, {value, 0});
  } else {
    PUSH(nest->arena, *uses, use);
  }
}

static bool has_wide_range(struct nest *nest, const struct access *access) {
  EACH (term, access->split.terms)
    if (!slice_of(nest, term.value).inspectable && !accesses_has_short_range(nest, term.value))
      return true;
  for (const struct loop *loop = access->loop; loop; loop = loop->parent)
    if (!loop_has_extent(loop) && !is_zero(access->split.strides[loop->depth]))
      return true;
  return false;
}

bool loose_isolate(struct nest *nest, struct access *access) {
  bool is_reduced = access->array->private_index != STENCIL_NONE &&
                    access->array->private_kind != STENCIL_SCRATCH;
  if (!has_wide_range(nest, access) || !(is_reduced || accesses_avoids_stores(nest, access)))
    return true;
  if (!accesses_check_chain(nest, access))
    return false;
  use_list uses = {0};
  find_subscripts(nest, (struct use){ir_address(access->instruction), 0}, &uses);
  EACH (use, uses)
    if (is_chased(nest, operand(use.user, use.index)) && !apart_anywhere(nest, access))
      return true;
  EACH (use, uses) {
    if (loose_subscript(operand(use.user, use.index)))
      continue;
    build_before(nest->builder, use.user);
    LLVMValueRef term = LLVMBuildFreeze(nest->builder, operand(use.user, use.index), "");
    ir_set_tag(term, WHOLE_TAG, 1);
    LLVMSetOperand(use.user, use.index, term);
  }
  nest->forms.known = (struct map){0};
  accesses_find_address(nest, access);
  return true;
}
