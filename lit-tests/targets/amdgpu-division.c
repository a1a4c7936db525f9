// LLVM divides 24-bit integers on AMDGPU with a float reciprocal, and gets 12582914 / 3 wrong. That
// sequence is recognised by its v_trunc_f32; the exact one refines the reciprocal with v_mul_hi_u32.
//
// RUN: %{same-bits} %s %t --targets amdgpu:gfx90a,amdgpu:gfx11-generic
// RUN: FileCheck %s --input-file %t.gfx90a.s --implicit-check-not v_trunc_f32
// RUN: FileCheck %s --input-file %t.gfx11-generic.s --implicit-check-not v_trunc_f32
// CHECK: {{[sv]}}_mul_hi_u32
unsigned weighted_mean(unsigned short pixel, unsigned char weight, unsigned short total) {
  return (unsigned)pixel * weight / total;
}
int signed_remainder(int a, int b) { return (a >> 8) % (b >> 8); }
