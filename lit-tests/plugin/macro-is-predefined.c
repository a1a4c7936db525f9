// RUN: %{stencil} -fsyntax-only %s
// RUN: %{stencil} -E %s | FileCheck %s
// RUN: %{stencil} -E -dM %s | FileCheck %s --check-prefix=LIST
// RUN: %{stencil} -M %s | FileCheck %s --check-prefix=DEPENDENCIES
// RUN: not %{stencil} -U__STENCIL__ -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=UNDEFINED
// RUN: not %{stencil} -U__STENCIL__ -E %s -o %t.i 2>&1 | FileCheck %s --check-prefix=UNDEFINED

// An -E that is meant for another program does not stop the compilation.
// RUN: %{marked} -w -Xlinker -E %s | FileCheck %s --check-prefix=IR

// LIST: #define __STENCIL__ 1
#ifdef __STENCIL__
// DEPENDENCIES: stddef.h
#include <stddef.h>
#else
// UNDEFINED: :[[@LINE+1]]:2: error: no plugin
#error no plugin
#endif

// CHECK: int version = 1;
// IR: @version = {{.*}} i32 1
int version = __STENCIL__;
