// NVPTX and AMDGPU add and multiply __int128. SPIR-V has no such type.
//
// RUN: %{same-bits} %s %t --targets nvptx,amdgpu:gfx942
// RUN: FileCheck %s --check-prefix PTX --input-file %t.sm_50.ptx
// PTX: mul.hi.u64
// RUN: %if spirv %{ not %{build-image} spirv %t.ll %t | FileCheck %s %}
// CHECK: spirv: refused: it uses a 128-bit integer
unsigned long hash(unsigned long a, unsigned long b, unsigned n) {
  unsigned __int128 product = (unsigned __int128)a * b + n;
  return (unsigned long)(product >> 64) ^ (unsigned long)(product >> n % 128);
}
