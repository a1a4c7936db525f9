/* The stiffness matrix of each four-node element of a mesh, by Gauss quadrature. */
#include "../speed.h"
static const double corner[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
KERNEL void stiffness(int elements, int (*node)[4], double (*xy)[2], const double *conductivity, double (*k)[4][4]) {
  PARALLEL
  for (int e = 0; e < elements; e++) {
    double local[4][4] = {{0}};
    for (int q = 0; q < 4; q++) {
      double s = corner[q][0] * 0.5773502691896258, t = corner[q][1] * 0.5773502691896258;
      double shape[4][2], jacobian[2][2] = {{0}}, gradient[4][2];
      for (int a = 0; a < 4; a++) {
        shape[a][0] = 0.25 * corner[a][0] * (1 + corner[a][1] * t);
        shape[a][1] = 0.25 * corner[a][1] * (1 + corner[a][0] * s);
        for (int i = 0; i < 2; i++)
          for (int j = 0; j < 2; j++) jacobian[i][j] += shape[a][i] * xy[node[e][a]][j];
      }
      double det = jacobian[0][0] * jacobian[1][1] - jacobian[0][1] * jacobian[1][0];
      for (int a = 0; a < 4; a++) {
        gradient[a][0] = (jacobian[1][1] * shape[a][0] - jacobian[0][1] * shape[a][1]) / det;
        gradient[a][1] = (jacobian[0][0] * shape[a][1] - jacobian[1][0] * shape[a][0]) / det;
      }
      for (int a = 0; a < 4; a++)
        for (int b = 0; b < 4; b++)
          local[a][b] += conductivity[e] * det * (gradient[a][0] * gradient[b][0] + gradient[a][1] * gradient[b][1]);
    }
    memcpy(k[e], local, sizeof local);
  }
}
int main(void) {
  int n = scaled(160, 2), m = n + 1, (*node)[4] = (void *)ints(4 * n * n);
  double (*xy)[2] = (void *)doubles(2 * m * m), *conductivity = doubles(n * n), *k = doubles(16 * n * n);
  for (int i = 0; i < m * m; i++) xy[i][0] = i % m + 0.2 * xy[i][0], xy[i][1] = i / m + 0.2 * xy[i][1];
  for (int e = 0; e < n * n; e++) {
    int first = e / n * m + e % n;
    node[e][0] = first, node[e][1] = first + 1, node[e][2] = first + m + 1, node[e][3] = first + m;
  }
  TIME(40, stiffness(n * n, node, xy, conductivity, (void *)k), k, 16 * n * n);
}
