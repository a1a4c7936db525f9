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

static bool has_mark(LLVMValueRef call, const char *name) {
  return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, ir_attribute_kind(name));
}

static bool calls_one_of(LLVMValueRef call, const char *c_names, const char *operators) {
  if (opcode_of(call) != LLVMCall || !ir_callee(call) || !LLVMIsDeclaration(ir_callee(call)) ||
      !LLVMGetNumArgOperands(call))
    return false;
  const char *name = ir_callee_name(call);
  return is_listed(c_names, name, strlen(name))
             ? !has_mark(call, "nobuiltin")
             : is_listed(operators, name, strlen(name)) && has_mark(call, "builtin");
}

bool callees_allocates(LLVMValueRef call) {
  bool is_one = calls_one_of(call, " malloc calloc ", " _Znwm _Znam ") && is_pointer(call) &&
                LLVMGetNumArgOperands(call) == 1u + ir_calls(call, "calloc");
  for (int i = 0; is_one && i < (int)LLVMGetNumArgOperands(call); i++)
    is_one = is_integer(operand(call, i)) && bits_of(operand(call, i)) == 64;
  return is_one;
}

bool callees_frees(LLVMValueRef call) {
  return calls_one_of(call, " free ", " _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm ") && !LLVMGetFirstUse(call);
}
