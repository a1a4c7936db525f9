// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=nvptx -fno-caret-diagnostics -c %s -o %t.o \
// RUN:   -Rpass=stencil -Rpass-missed=stencil 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: %{diagnose} 2>&1 | count 0

void blur(int steps, int n, float in[n][n], float out[n][n], void (*show)(void)) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    // CHECK: :[[#@LINE+4]]:5: remark: nest accelerated for cpu, nvptx: 2 parallel loops,
    // CHECK-SAME: window 3 x 1; tile 32 x 128, 17952 bytes of local memory, 256 threads
    // CHECK-SAME: with runs of 4 points (nvptx); 7 steps fused in tile * x 256,
    // CHECK-SAME: CPU vectors of up to {{[0-9]+}} lanes; run-time checks: overlap of 2 arrays [-Rpass=stencil]
    for (int y = 1; y < n - 1; y++)
      for (int x = 0; x < n; x++)
        out[y][x] = in[y - 1][x] + in[y + 1][x];
    show();
  }
  // CHECK: :[[#@LINE-10]]:3: remark: this loop stays on the host: it calls through a pointer
  // CHECK-SAME: [call] [-Rpass-missed=stencil]
}

void sweep(int n, float a[n][n]) {
  // CHECK: :[[#@LINE+3]]:3: remark: this nest has no GPU kernel: a wavefront runs on CPU threads
  // CHECK: :[[#@LINE+2]]:3: remark: nest accelerated for cpu: a wavefront over 2 loops;
#pragma stencil
  for (int y = 1; y < n; y++)
    for (int x = 1; x < n; x++)
      a[y][x] = a[y - 1][x] + a[y][x - 1];
}
