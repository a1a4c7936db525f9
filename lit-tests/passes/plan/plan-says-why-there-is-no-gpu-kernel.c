// RUN: %{stage}=stencil-plan | FileCheck %s

// CHECK-LABEL: nest in wavefront
// CHECK: no GPU kernel: a wavefront runs on CPU threads
void wavefront(int n, float a[n][n]) {
#pragma stencil
  for (int y = 1; y < n; y++)
    for (int x = 1; x < n; x++)
      a[y][x] = a[y - 1][x] + a[y][x - 1];
}

// CHECK-LABEL: nest in row_buffer
// CHECK: no GPU kernel: each thread needs its own copy of {{.*}}, which mixes sizes
void row_buffer(int n, float *row, float a[n][n]) {
#pragma stencil
  for (int y = 0; y < n; y++) {
    for (int x = 0; x < n; x++)
      row[x] = a[y][x];
    for (int x = 0; x < n; x++)
      a[y][x] = ((unsigned char *)row)[n - 1 - x];
  }
}

// CHECK-LABEL: nest in floating_histogram
// CHECK: no GPU kernel: a GPU cannot combine the updates of {{.*}} exactly
void floating_histogram(int n, const unsigned char *a, float *weights) {
#pragma stencil reduction(+ : weights[0 : 256])
  for (int i = 0; i < n; i++)
    weights[a[i]] += 0.1f;
}

// CHECK-LABEL: nest in wide_sum
// CHECK: no GPU kernel: it reduces or keeps a value of more than 64 bits
__int128 wide_sum(int n, const long *a) {
  __int128 sum = 0;
#pragma stencil
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}
