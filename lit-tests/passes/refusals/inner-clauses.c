// The inner loop is still a nest, so there is a remark and no warning.
// RUN: %{diagnose} -Rpass-missed=stencil 2>&1 | FileCheck %s --implicit-check-not=warning:

void clear(int n, float a[n][n]) {
  // CHECK: :[[#@LINE+2]]:3: remark: {{.*}} has clauses of its own{{.*}} [inner-clauses]
#pragma stencil
  for (int y = 0; y < n; y++) {
#pragma stencil tile(64)
    for (int x = 0; x < n; x++)
      a[y][x] = 0;
  }
}
