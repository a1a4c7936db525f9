// The volumes and strain rates of hexahedra, gathered through a domain class into local arrays.
#include "../speed.h"
#include <vector>
class Domain {
  std::vector<double> x_, y_, z_, volume_, length_;
  std::vector<int> nodes_;
public:
  explicit Domain(int n) : volume_(n * n * n), length_(n * n * n) {
    int m = n + 1;
    for (int p = 0; p < m * m * m; p++) x_.push_back(p % m + 0.1 * noise(p)), y_.push_back(p / m % m + 0.1 * noise(p + 7)), z_.push_back(p / m / m);
    for (int e = 0; e < n * n * n; e++)
      for (int corner : {0, 1, m + 1, m, m * m, m * m + 1, m * m + m + 1, m * m + m}) nodes_.push_back((e / n / n * m + e / n % n) * m + e % n + corner);
  }
  double &x(int i) { return x_[i]; }
  double &y(int i) { return y_[i]; }
  double &z(int i) { return z_[i]; }
  double &volume(int i) { return volume_[i]; }
  double &length(int i) { return length_[i]; }
  int *nodes(int i) { return &nodes_[8 * i]; }
  int elements() const { return int(volume_.size()); }
};
static inline double triple(const double x[8], const double y[8], const double z[8], int a, int b, int c, int d) {
  double ux = x[b] - x[a], uy = y[b] - y[a], uz = z[b] - z[a], vx = x[c] - x[a], vy = y[c] - y[a], vz = z[c] - z[a];
  return (x[d] - x[a]) * (uy * vz - uz * vy) + (y[d] - y[a]) * (uz * vx - ux * vz) + (z[d] - z[a]) * (ux * vy - uy * vx);
}
static inline double face(const double x[8], const double y[8], const double z[8], int a, int b, int c, int d) {
  double fx = x[c] - x[a], fy = y[c] - y[a], fz = z[c] - z[a], gx = x[d] - x[b], gy = y[d] - y[b], gz = z[d] - z[b], both = fx * gx + fy * gy + fz * gz;
  return (fx * fx + fy * fy + fz * fz) * (gx * gx + gy * gy + gz * gz) - both * both;
}
KERNEL void kinematics(Domain &domain) {
  PARALLEL
  for (int k = 0; k < domain.elements(); ++k) {
    double x[8], y[8], z[8];
    const int *const corners = domain.nodes(k);
    for (int c = 0; c < 8; ++c) x[c] = domain.x(corners[c]), y[c] = domain.y(corners[c]), z[c] = domain.z(corners[c]);
    double volume = (triple(x, y, z, 0, 1, 3, 4) + triple(x, y, z, 2, 3, 1, 6) + triple(x, y, z, 5, 4, 6, 1) + triple(x, y, z, 7, 6, 4, 3) + triple(x, y, z, 1, 3, 4, 6)) / 6;
    if (volume <= 0) fprintf(stderr, "element %d is inverted\n", k), exit(1);
    domain.volume(k) = volume;
    domain.length(k) = volume / sqrt(std::max(face(x, y, z, 0, 1, 2, 3), std::max(face(x, y, z, 0, 1, 5, 4), face(x, y, z, 1, 2, 6, 5))));
  }
}
int main() {
  Domain domain(scaled(36, 3));
  TIME(70, kinematics(domain), &domain.length(0), domain.elements());
}
