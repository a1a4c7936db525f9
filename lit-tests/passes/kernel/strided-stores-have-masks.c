// With AVX-512, every second element is stored under a mask, and no lane is taken out for it.
// REQUIRES: clang-22-or-later
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none -S %s -o - | FileCheck %s
// CHECK: __stencil_red_{{.*}}_avx512:
// CHECK-NOT: {{vmovhp|vscatter}}
// CHECK: vmovup{{[sd]}} %zmm{{[0-9]+}}, {{.*}} {%k{{[1-7]}}}
// CHECK-NOT: {{vmovhp|vscatter}}
// CHECK: .cfi_endproc

void red(int n, double **u) {
#pragma stencil
  for (int y = 1; y < n - 1; y++)
    for (int x = 1 + y % 2; x < n - 1; x += 2)
      u[y][x] = 0.25 * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1]);
}
