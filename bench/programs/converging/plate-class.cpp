// A class with vectors, whose step returns its largest change. The caller logs every tenth.
#include "../speed.h"
#include <algorithm>
#include <iostream>
#include <vector>
class Plate {
public:
  Plate(int rows, int columns) : rows_(rows), columns_(columns), now_(size_t(rows) * columns) {
    for (size_t i = 0; i < now_.size(); i++) now_[i] = i % columns ? noise(i) : 90;
    next_ = now_;
  }
  double step() {
    double largest = 0;
#pragma omp parallel for reduction(max : largest)
    for (int i = 1; i < rows_ - 1; i++)
      for (int j = 1; j < columns_ - 1; j++) {
        double t = at(i, j) + rate_ * (at(i - 1, j) + at(i + 1, j) + at(i, j - 1) + at(i, j + 1) - 4 * at(i, j));
        next_[i * columns_ + j] = t;
        largest = std::max(largest, std::abs(t - at(i, j)));
      }
    std::swap(now_, next_);
    return largest;
  }
  KERNEL int settle(double tolerance) {
    int steps = 0;
#pragma stencil
    while (steps < 100) {
      double change = step();
      if (++steps % 10 == 0) std::cout << "step " << steps << ": " << change << std::endl;
      if (change < tolerance) break;
    }
    return steps;
  }
  const double *data() const { return now_.data(); }

private:
  double at(int i, int j) const { return now_[i * columns_ + j]; }
  int rows_, columns_;
  double rate_ = 0.2;
  std::vector<double> now_, next_;
};
int main() {
  int n = scaled(3000, 2), m = scaled(2700, 2);
  Plate plate(n, m);
  TIME(1, plate.settle(1e-3), plate.data(), n * m);
}
