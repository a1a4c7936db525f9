// Every kernel fuses a multiply-add if the host's code would, and none does otherwise.
// RUN: %{stage}=stencil-kernels | FileCheck %s --check-prefix=APART --implicit-check-not=llvm.fm
// RUN: %{marked} -mfma %s | %{opt} -disable-output -passes=stencil-kernels \
// RUN:   | FileCheck %s --check-prefix=FUSED --implicit-check-not=fmul

// APART-LABEL: define void @avx512(
// APART: fmul <16 x float>
// APART: fadd <16 x float>
// APART-LABEL: define void @stencil_axpy_
// APART: fmul float
// APART-NEXT: fadd float
// FUSED-LABEL: define void @baseline(
// FUSED: call float @llvm.fma.f32(
// FUSED-LABEL: define void @stencil_axpy_
// FUSED: call float @llvm.fma.f32(
void axpy(int n, float a, const float *x, float *y) {
#pragma stencil
  for (int i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}
