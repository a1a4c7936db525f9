#include "passes/plan/shortcuts.h"

#include "passes/describe/accesses.h"
#include "passes/plan/blocks.h"
#include "passes/plan/lanes.h"

const struct access *shortcuts_find_copied(const struct nest *nest, const struct access *store) {
  const struct access *load = nest_access(nest, operand(store->instruction, 0));
  return load && load->always && store->always && load->loop == store->loop &&
                 nest->loops.count == nest->band && store->loop->depth == nest->band - 1 &&
                 !nest->private_count && !nest->is_huge && !nest->errors.count &&
                 !nest->asserts.count
             ? load
             : NULL;
}

bool shortcuts_is_copy(const struct nest *nest) {
  bool has_store = false;
  EACH (store, nest->accesses) {
    if (store->is_write && !shortcuts_find_copied(nest, store))
      return false;
    has_store |= store->is_write;
  }
  return has_store;
}

bool shortcuts_has_long_move(LLVMModuleRef module) {
  enum { SMALLEST_GRID = 1 << 14 };
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    EACH_USER (call, at)
      if ((LLVMIsAMemCpyInst(call) || LLVMIsAMemMoveInst(call)) &&
          (!is_small_constant(operand(call, 2)) || constant_of(operand(call, 2)) >= SMALLEST_GRID))
        return true;
  return false;
}

bool shortcuts_suit(struct nest *nest) {
  enum { MOST_ACCESSES = 40 };
  if (!nest->may_be_copied_back || !blocks_are_whole(nest) || shortcuts_is_copy(nest) ||
      nest->accesses.count > MOST_ACCESSES)
    return false;
  int stores = 0;
  EACH (store, nest->accesses)
    if (store->is_write && (++stores > STENCIL_MAX_SHORTCUTS || store->array->is_read))
      return false;
  return true;
}
