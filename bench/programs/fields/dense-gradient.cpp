// The gradient of a dense layer's weights over a batch, with a matrix class, and a step of descent.
#include "../speed.h"
#include <vector>
class Matrix {
  size_t rows_, columns_;
  std::vector<float> data_;
public:
  Matrix(size_t rows, size_t columns) : rows_(rows), columns_(columns), data_(rows * columns) {
    for (size_t i = 0; i < data_.size(); i++) data_[i] = noise(i + rows) - 1;
  }
  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  float &operator()(size_t i, size_t j) { return data_[i * columns_ + j]; }
  float operator()(size_t i, size_t j) const { return data_[i * columns_ + j]; }
};
KERNEL void descend(Matrix &weight, Matrix &gradient, const Matrix &input, const Matrix &error, float rate) {
  PARALLEL
  for (size_t o = 0; o < weight.rows(); o++) {
    for (size_t i = 0; i < weight.columns(); i++) gradient(o, i) = 0;
    for (size_t b = 0; b < input.rows(); b++)
      for (size_t i = 0; i < weight.columns(); i++) gradient(o, i) += error(b, o) * input(b, i);
    for (size_t i = 0; i < weight.columns(); i++) weight(o, i) -= rate * gradient(o, i);
  }
}
int main() {
  int outputs = scaled(256, 2), inputs = scaled(784, 2), batch = opaque(64);
  Matrix weight(outputs, inputs), gradient(outputs, inputs), input(batch, inputs), error(batch, outputs);
  TIME(30, descend(weight, gradient, input, error, 0.01f), &weight(0, 0), outputs * inputs);
}
