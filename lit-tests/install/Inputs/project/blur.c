void blur(int n, const double *u, double *next) {
#pragma stencil
  for (int i = 1; i < n - 1; i++)
    next[i] = 0.3 * u[i - 1] + 0.4 * u[i] + 0.3 * u[i + 1];
}
