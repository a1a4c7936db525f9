#include "passes/support/callees.h"

#include "passes/support/bridge.h"
#include "passes/support/marker.h"
#include "targets/ir/maths_table.h"

bool callees_is_hint(LLVMValueRef call) {
  static const char *const hints[] = {"llvm.assume", "llvm.prefetch", "llvm.var.annotation",
                                      "llvm.experimental.noalias.scope.decl", "llvm.fake.use"};
  for (size_t i = 0; i < sizeof hints / sizeof *hints; i++)
    if (ir_calls(call, hints[i]))
      return true;
  return ir_calls(call, MARKER_END);
}

bool callees_is_count(LLVMValueRef instruction) {
  if (!is_access(instruction) && opcode_of(instruction) != LLVMAtomicRMW)
    return false;
  const char *name =
      ir_name(bridge_underlying_object(operand(instruction, opcode_of(instruction) == LLVMStore)));
  return strstr(name, "__llvm_gcov_ctr") == name || strstr(name, "__profc_") == name;
}

bool callees_is_library_copy(LLVMValueRef call) {
  const char *name = ir_callee_name(call);
  return opcode_of(call) == LLVMCall &&
         is_listed(" memcpy memmove memset __memcpy_chk __memmove_chk __memset_chk ", name,
                   strlen(name)) &&
         LLVMIsDeclaration(ir_callee(call)) && is_pointer(call) &&
         LLVMGetNumArgOperands(call) == (*name == '_' ? 4u : 3u) && is_pointer(operand(call, 0)) &&
         (strstr(name, "set") ? is_integer : is_pointer)(operand(call, 1)) &&
         is_integer(operand(call, 2));
}
