#include "passes/unwinding.h"

#include "passes/bridge.h"

void unwinding_prune(struct arena *arena, struct map *seen, LLVMValueRef function) {
  if (LLVMIsDeclaration(function) || map_get(seen, function))
    return;
  map_put(arena, seen, function, function);
  bool changed = false;
  value_list instructions = ir_instructions(arena, function);
  EACH (call, instructions) {
    LLVMValueRef callee = ir_callee(call);
    if (!callee || !bridge_can_copy_callee(call))
      continue;
    unwinding_prune(arena, seen, callee);
    if (opcode_of(call) == LLVMInvoke && ir_has_attribute(callee, "nounwind")) {
      bridge_make_call(call);
      changed = true;
    }
  }
  if (changed)
    bridge_run_passes(function, "unreachableblockelim");
  if (!bridge_is_interposable(function) && !bridge_may_throw(function))
    ir_add_attribute(function, "nounwind", 0);
}
