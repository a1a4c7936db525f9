// Stops any clang but the one that the plugin was built for, before the plugin touches it.
//
// The dynamic linker would fail first, on some mangled name, had weaken.py not made clang's and
// LLVM's symbols optional.
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>

// LLVM has this since version 16.
__attribute__((weak, visibility("default"))) void LLVMGetVersion(unsigned *major, unsigned *minor,
                                                                 unsigned *patch);

// The priority puts it before the constructors that register the plugin.
__attribute__((constructor(101))) static void check_version(void) {
  unsigned major = 0, minor = 0, patch = 0;
  if (LLVMGetVersion)
    LLVMGetVersion(&major, &minor, &patch);
  if (major == LLVM_VERSION_MAJOR && minor == LLVM_VERSION_MINOR)
    return;
  char found[32] = "another compiler";
  if (major)
    snprintf(found, sizeof found, "clang %u.%u", major, minor);
  fprintf(stderr, "error: stencil.so was built for clang %d.%d, but %s loaded it; use clang-%d\n",
          LLVM_VERSION_MAJOR, LLVM_VERSION_MINOR, found, LLVM_VERSION_MAJOR);
  _Exit(EXIT_FAILURE);
}
