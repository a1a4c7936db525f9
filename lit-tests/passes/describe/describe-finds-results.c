// RUN: %{stage}=stencil-describe | FileCheck %s

// CHECK-LABEL: nest in integer_sum
// CHECK: result: reduction{{$}}
int integer_sum(int n, const int *a) {
  int sum = 0;
#pragma stencil
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

// CHECK-LABEL: nest in floating_sum
// CHECK: result: reduction, ordered
float floating_sum(int n, const float *a) {
  float sum = 0;
#pragma stencil reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

// CHECK-LABEL: nest in position
// CHECK-DAG: result: extreme, ordered
// CHECK-DAG: result: position, ordered
int position(int n, const float *a) {
  float most = 0;
  int where = -1;
#pragma stencil
  for (int i = 0; i < n; i++)
    if (a[i] > most)
      most = a[i], where = i;
  return where;
}

// CHECK-LABEL: nest in any
// CHECK: result: truth
int any(int n, const int *a) {
  int found = 0;
#pragma stencil
  for (int i = 0; i < n; i++)
    found = found || a[i];
  return found;
}

// CHECK-LABEL: nest in last_match
// CHECK: result: last value, ordered
int last_match(int n, const int *a) {
  int last = -1;
#pragma stencil
  for (int i = 0; i < n; i++)
    if (a[i])
      last = i;
  return last;
}

// CHECK-LABEL: nest in histogram
// CHECK: write i32 {{.*}}: counts + 4*[a + i0], {{.*}}private (add)
void histogram(int n, const unsigned char *a, int *counts) {
#pragma stencil
  for (int i = 0; i < n; i++)
    counts[a[i]]++;
}
