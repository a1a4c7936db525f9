// Nothing warns of a refused loop beside a nest, so the report lists it. It leaves out a time loop,
// and the loops within a listed one.
// RUN: %{stencil} -O2 -Werror -fplugin-arg-stencil-targets=none -Wl,--gc-sections %s -o %t
// RUN: env STENCIL_REPORT=1 %t 2>&1 | FileCheck %s --implicit-check-not="was refused"
// RUN: env STENCIL_REPORT=/dev/stdout %t | python3 -m json.tool | FileCheck %s --check-prefix JSON
enum { N = 300 };
double a[N][N], edge[N];

int main(void) {
  double sum = 0;
#pragma stencil
  for (int t = 0; t < 3; t++) {
    for (int i = 0; i < N; i++)
      edge[i] += sum;
    // CHECK: loops.c:[[#@LINE+2]] in main was refused: {{.*}} sum in 'sum' {{.*}} [floating-reduction]
    // JSON: "refused": [
    for (int i = 0; i < N; i++)
      // JSON: "line": [[#@LINE-1]],
      // JSON-NEXT: "function": "main",
      // JSON-NEXT: "reason": "the floating-point sum
      for (int j = 0; j < N; j++)
        sum += a[i][j];
  }
  return sum != 0;
}
