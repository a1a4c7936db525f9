// The other lanes of a conversion could otherwise raise any floating-point flag.
// RUN: %{stencil} -fplugin-arg-stencil-targets=none -fplugin-arg-stencil-vectors=avx2 -O2 -c %s -o %t.o
// RUN: llvm-objdump -d --no-show-raw-insn %t.o | grep -B3 'vcvtps2ph.*xmm.*xmm' | FileCheck %s
// CHECK: {{vblendps|vmovss|vinsertps}} {{.*}}xmm{{.*}}xmm
void scale(int n, _Float16 *to, const _Float16 *from) {
#pragma stencil
  for (int i = 0; i < n; i++)
    to[i] = 0.0697f * (float)from[i];
}
