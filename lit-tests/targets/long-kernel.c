// A kernel that would take seconds for each chip is built only for a target that is named.
//
// RUN: %{same-bits} %s %t --targets %if spirv %{ spirv %} %else %{ none %}
// RUN: not %{build-image} default %t.ll %t | FileCheck %s %{spirv-outcome}
// CHECK: nvptx:sm_50 (default): built
// CHECK: amdgpu:gfx90a (default): refused: its {{[0-9]+}} instructions would be slow to compile;
// CHECK-SAME: naming 'amdgpu' in -fplugin-arg-stencil-targets lifts the limit of 5000
// CHECK: spirv (default): [[SPIRV]]
// RUN: %{images} amdgpu:gfx90a %t.ll %t
#define TEN(x) x x x x x x x x x x

unsigned scramble(unsigned a, unsigned b) {
  TEN(TEN(TEN(a = a * a + b; b = (b ^ a) * b + a;)))
  return b;
}
