// RUN: %{stage}=stencil-describe | FileCheck %s

// CHECK-LABEL: nest in in_time on line
// CHECK-SAME: {{^}} [[#@LINE+6]]: band 1
// CHECK-NEXT: loop 0: depth 0, parallel, invariant count
// CHECK-NOT: loop 1
void in_time(int steps, int n, float *a) {
#pragma stencil
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < n; i++)
      a[i] *= 0.5f;
}

// CHECK-LABEL: nest in line_solves {{.*}}: band 1
// CHECK-NEXT: loop 0: depth 0, parallel
// CHECK-NEXT: loop 1: depth 1, sequential
void line_solves(int h, int w, float a[h][w]) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 1; x < w; x++)
      a[y][x] -= a[y][x - 1];
}

// CHECK-LABEL: nest in gauss_seidel {{.*}}: band 2
// CHECK-NEXT: loop 0: depth 0, wavefront
// CHECK-NEXT: loop 1: depth 1, wavefront
void gauss_seidel(int n, float a[n][n]) {
#pragma stencil
  for (int y = 1; y < n; y++)
    for (int x = 1; x < n; x++)
      a[y][x] = a[y - 1][x] + a[y][x - 1];
}

// CHECK-LABEL: nest in triangle {{.*}}: band 1
// CHECK: loop 1: depth 1, parallel, inspected count
void triangle(int n, float a[n][n]) {
#pragma stencil
  for (int y = 0; y < n; y++)
    for (int x = 0; x < y; x++)
      a[y][x] = 0;
}

// A store beside the inner loop keeps that out of the band.
// CHECK-LABEL: nest in edge_code {{.*}}: band 1
// CHECK: loop 1: depth 1, parallel, invariant count
void edge_code(int h, int w, float a[h][w]) {
#pragma stencil
  for (int y = 0; y < h; y++) {
    for (int x = 1; x < w; x++)
      a[y][x] = 1;
    a[y][0] = 0;
  }
}

// CHECK-LABEL: nest in row_buffer {{.*}}: band 1
// CHECK-NEXT: loop 0: depth 0, parallel
// CHECK: write float {{.*}}: row + 4*i1, private (scratch)
void row_buffer(int h, int w, float *row, float a[h][w]) {
#pragma stencil
  for (int y = 0; y < h; y++) {
    for (int x = 0; x < w; x++)
      row[x] = a[y][x];
    for (int x = 0; x < w; x++)
      a[y][x] = row[w - 1 - x];
  }
}

// CHECK-LABEL: nest in callee {{.*}}: band 1
// CHECK-NEXT: loop 0: depth 0, parallel
static void callee(int n, float *a) {
  for (int i = 0; i < n; i++)
    a[i] = 0;
}

void caller(int n, float *a) {
#pragma stencil
  {
    callee(n, a);
  }
}
