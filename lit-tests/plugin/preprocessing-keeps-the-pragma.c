// RUN: %{stencil} -E %s -o %t.i
// RUN: FileCheck %s --input-file=%t.i --match-full-lines
// RUN: %{marked} %t.i | FileCheck %s --check-prefix=IR
// RUN: %{stencil} -E -frewrite-includes %s -o %t.c
// RUN: %{marked} %t.c | FileCheck %s --check-prefix=IR

#define SIZE 8
#define MINUS -
#define PRAGMA(text) _Pragma(#text)

void f(int n) {
// CHECK: #pragma stencil tile(8, - - 2) device("cpu")
// IR: call {{.*}} @__stencil_region_begin({{.*}}, i32 noundef 8, i32 noundef 2){{.*}} !dbg [[FIRST:![0-9]+]]
// IR: call {{.*}} @__stencil_region_begin(i32 noundef 1,{{.*}} !dbg [[SECOND:![0-9]+]]
// IR: [[FIRST]] = !DILocation(line: [[@LINE+1]],
#pragma stencil tile(SIZE, -MINUS 2) device("cpu")
  {}
// CHECK: #pragma stencil if(n > 8)
// IR: [[SECOND]] = !DILocation(line: [[@LINE+1]],
  PRAGMA(stencil if(n > SIZE)) {}
}
