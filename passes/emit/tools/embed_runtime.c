// A tool of the build: turns the runtime's bitcode into the assembly that every object carries.
//
//   usage: embed-runtime RUNTIME.bc OUTPUT.s
#include "rt/abi/nest.h"
#include "targets/cpu/assembly.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Entry points are hidden too. A library that was bound to another's would keep that from being
// unloaded.
static void hide(LLVMValueRef global) {
  size_t length;
  const char *name = LLVMGetValueName2(global, &length);
  if (LLVMIsDeclaration(global))
    return;
  if (strncmp(name, STENCIL_PREFIX, strlen(STENCIL_PREFIX)) == 0)
    LLVMSetVisibility(global, LLVMHiddenVisibility);
  else
    LLVMSetLinkage(global, LLVMInternalLinkage);
}

static int fail(const char *what, const char *file) {
  fprintf(stderr, "embed-runtime: cannot %s %s\n", what, file);
  return EXIT_FAILURE;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return fail("run without", "RUNTIME.bc and OUTPUT.s");
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMInitializeNativeAsmParser();
  LLVMMemoryBufferRef bitcode;
  LLVMModuleRef module;
  char *message;
  if (LLVMCreateMemoryBufferWithContentsOfFile(argv[1], &bitcode, &message) ||
      LLVMParseBitcodeInContext2(LLVMContextCreate(), bitcode, &module))
    return fail("read", argv[1]);

  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    hide(at);
  for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at))
    hide(at);
  LLVMTargetMachineRef machine = assembly_machine();
  LLVMConsumeError(LLVMRunPasses(module, "globaldce", machine, LLVMCreatePassBuilderOptions()));
  char *text = assembly_emit(machine, module, STENCIL_PREFIX);
  FILE *out = text ? fopen(argv[2], "w") : NULL;
  bool written = out && fputs(text, out) >= 0;
  free(text);
  return out && fclose(out) == 0 && written ? EXIT_SUCCESS : fail("write", argv[2]);
}
