#include "passes/normalise/unwinding.h"

#include "passes/nest/region.h"
#include "passes/support/bridge.h"
#include "passes/support/call_graph.h"

static bool make_calls(struct arena *arena, LLVMValueRef function, bool of_all) {
  bool changed = false;
  value_list instructions = ir_instructions(arena, function);
  EACH (call, instructions)
    if (opcode_of(call) == LLVMInvoke &&
        (of_all ||
         (bridge_can_copy_callee(call) && ir_has_attribute(ir_callee(call), "nounwind")))) {
      bridge_make_call(call);
      changed = true;
    }
  if (changed)
    bridge_remove_unreachable_blocks(function);
  return changed;
}

bool unwinding_ignore(struct arena *arena, LLVMValueRef body) {
  return make_calls(arena, body, true);
}

static void prune(struct arena *arena, LLVMValueRef function) {
  make_calls(arena, function, false);
  if (!bridge_is_interposable(function) && !bridge_may_throw(function))
    ir_add_attribute(function, "nounwind", 0);
}

void unwinding_prune(struct arena *arena, LLVMModuleRef module) {
  struct call_walk walk = {.arena = arena, .follows = bridge_can_copy_callee};
  for (LLVMValueRef root = LLVMGetFirstFunction(module); root; root = LLVMGetNextFunction(root)) {
    if (!region_is_in(root))
      continue;
    value_list functions = call_graph_walk(&walk, root);
    EACH (function, functions)
      prune(arena, function);
  }
}
