#include "passes/emit/runtime.h"

#include "rt/abi/nest.h"
#include "targets/cpu/assembly.h"
#include "targets/ir/ir.h"

__asm__(".pushsection .rodata\nruntime_assembly:\n.incbin \"" RUNTIME_ASSEMBLY
        "\"\n.byte 0\n.popsection");
extern __attribute__((visibility("hidden"))) const char runtime_assembly[];

static bool is_of_runtime(LLVMValueRef global) {
  return strncmp(ir_name(global), STENCIL_PREFIX, strlen(STENCIL_PREFIX)) == 0;
}

void emit_runtime(LLVMModuleRef module) {
  bool is_used = false;
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    is_used |= is_of_runtime(at);
  for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at))
    is_used |= is_of_runtime(at);
  if (is_used && !assembly_is_embedded(module, STENCIL_PREFIX))
    assembly_embed(module, runtime_assembly);
}
