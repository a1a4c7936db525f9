// RUN: %{diagnose} 2>&1 | FileCheck %s --implicit-check-not=warning:

void step(void);

void elsewhere(void) {
  // CHECK: :[[#@LINE+2]]:[[#]]: warning:
  // CHECK-SAME: it has no loop, and calls no function of this file that has one{{.*}} [no-loop]
#pragma stencil
  {
    step();
  }
}
