// RUN: %{stage}=stencil-plan | FileCheck %s

// CHECK-LABEL: nest in columns_first
// CHECK: order: i1 i0
void columns_first(int n, float a[n][n]) {
#pragma stencil
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++)
      a[y][x] += 1;
}

// CHECK-LABEL: nest in five_points
// CHECK: order: i0 i1
// CHECK-NEXT: may stream its store
// CHECK-NEXT: GPU: tile 32 x 128, 18496 bytes {{.*}} 256 threads with runs of 4 points (nvptx, spirv)
// CHECK-NEXT: GPU: tile 16 x 128, {{.*}} (amdgpu)
// CHECK-NEXT: GPU: 7 steps fused in tile * x 242, 14336 bytes of local memory, 256 threads (nvptx)
// CHECK-NEXT: GPU: 7 steps fused in tile * x 242, {{.*}} (amdgpu, spirv)
// CHECK-NEXT: staged: array 0, window 3 x 3, 5 accesses
void five_points(int n, const float in[n][n], float out[n][n]) {
#pragma stencil
  for (int y = 1; y < n - 1; y++)
    for (int x = 1; x < n - 1; x++)
      out[y][x] = in[y - 1][x] + in[y + 1][x] + in[y][x - 1] + in[y][x + 1] + in[y][x];
}

// CHECK-LABEL: nest in given_tile
// CHECK: GPU: tile 4 x 16, 0 bytes of local memory, 64 threads
void given_tile(int n, float a[n][n]) {
#pragma stencil tile(4, 16)
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      a[y][x] += 1;
}

// The loops keep their order, and each row of the tile is one segment of the sum.
// CHECK-LABEL: nest in ordered_sum
// CHECK: order: i0 i1
// CHECK-NEXT: GPU: tile 16 x 64,
float ordered_sum(int n, const float a[n][n]) {
  float sum = 0;
#pragma stencil reduction(+ : sum)
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++)
      sum += a[y][x];
  return sum;
}
