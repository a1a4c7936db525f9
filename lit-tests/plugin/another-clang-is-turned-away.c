// RUN: not clang-14 -fplugin=%{build}/stencil.so -fsyntax-only %s 2>%t.err
// RUN: FileCheck %s -D#LLVM=%{llvm} -DFOUND='clang 14.0' <%t.err && count 1 <%t.err

// This file stands for a compiler that has none of the symbols of clang.
// RUN: clang %s -rdynamic -ldl -o %t.old && not %t.old %{build}/stencil.so 2>&1 \
// RUN:   | FileCheck %s -D#LLVM=%{llvm} -DFOUND='another compiler'
// RUN: clang %s -rdynamic -ldl -DMAJOR=18 -o %t.18 && not %t.18 %{build}/stencil.so 2>&1 \
// RUN:   | FileCheck %s -D#LLVM=%{llvm} -DFOUND='clang 18.1'

// CHECK: error: stencil.so was built for clang [[#LLVM]].1, but [[FOUND]] loaded it; use clang-[[#LLVM]]
#include <dlfcn.h>
#include <stdio.h>

#ifdef MAJOR
void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch) {
  *major = MAJOR, *minor = 1, *patch = 0;
}
#endif

int main(int argc, char **argv) {
  if (!dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL))
    puts(dlerror());
}
