// A nest for each part of the runtime that only some need. NEED names the one that `run` launches.
#ifndef NEED
#define NEED nothing
#endif
#define NEST __attribute__((unused)) static void

enum { N = 300 };
static double a[N][N], b[N][N];
static double *rows[N];

NEST nothing(int n) {
#pragma stencil
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i][j] = a[i][j] + 1;
}

NEST inspection(int n) {
#pragma stencil
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i][j] = rows[i][j];
}

NEST pivots(int n) {
#pragma stencil
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] -= a[i][n / 2] * a[n / 2][j];
}

NEST wavefronts(int n) {
#pragma stencil
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      a[i][j] = (a[i - 1][j] + a[i][j - 1]) / 2;
}

NEST privates(int n) {
  static double row[N];
#pragma stencil
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      row[j] = a[i][j] * 2;
    for (int j = 1; j < n; j++)
      b[i][j] = row[j] - row[j - 1];
  }
}

NEST leeway(int n) {
  double sum = 0;
#pragma stencil reduction(+ : sum)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      sum += a[i][j];
  b[0][0] = sum;
}

NEST queue(int n) {
#pragma stencil
  for (int t = 0; t < 4; t++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        b[i][j] = b[i][j] * t + a[i][j];
}

NEST called_once(int n) {
#pragma stencil
  {
    nothing(n);
  }
}

NEST called_twice(int n) {
#pragma stencil
  {
    nothing(n);
    nothing(n - 1);
  }
}

NEST called_in_a_loop(int n) {
#pragma stencil
  for (int t = 0; t < n; t++)
    nothing(n - t);
}

NEST directives(int n) {
#pragma stencil data(a, b)
  {
    nothing(n);
  }
}

// Returns a digest of the result.
double run(int n) {
  for (int i = 0; i < n; i++) {
    rows[i] = a[i * 7 % n];
    for (int j = 0; j < n; j++)
      a[i][j] = (i * 7 + j * 3) % 16 / 16.0;
  }
  NEED(n);
  double digest = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      digest += (a[i][j] + b[i][j]) * (i + 2 * j);
  return digest;
}
