// RUN: rm -rf %t && mkdir %t && cp %s %t/app.c
// DEFINE: %{dump} = %{stencil} -O2 -c %t/app.c -o %t/app.o -fplugin-arg-stencil-dump
// RUN: %{dump}=%t/new/folder -fplugin-arg-stencil-targets=nvptx:sm_80,amdgpu:gfx942,spirv
// RUN: ls %t/new/folder | FileCheck %s --match-full-lines %if spirv %{ --check-prefixes=CHECK,SPIRV %}
// RUN: cat %t/new/folder/*.txt | FileCheck %s --check-prefix=TEXT
// RUN: cat %t/new/folder/*.cpu.ll | opt -passes=verify -disable-output
// RUN: cat %t/new/folder/*.gpu.ll | opt -passes=verify -disable-output
// RUN: not %{dump}=%t/app.c -fplugin-arg-stencil-targets=none 2>&1 | FileCheck %s --check-prefix=BAD

void clear(int n, float *a) {
#pragma stencil
  for (int i = 0; i < n; i++)
    a[i] = 0;
}

// CHECK-DAG: app.clear.[[#LINE:@LINE-4]].3.txt
// CHECK-DAG: app.clear.[[#LINE]].3.cpu.ll
// CHECK-DAG: app.clear.[[#LINE]].3.gpu.ll
// CHECK-DAG: app.clear.[[#LINE]].3.sm_80.ptx
// CHECK-DAG: app.clear.[[#LINE]].3.gfx942.hsaco
// SPIRV-DAG: app.clear.[[#LINE]].3.spv

// TEXT: nest in clear on line
// TEXT: write float of array 0
// TEXT: GPU: tile

// BAD: error: {{.*}}cannot write '{{.*}}.txt': Not a directory
