// Converts video planes of half resolution to packed RGB through an image class, and counts the luma.
#include "../speed.h"
#include <algorithm>
#include <array>
#include <memory>
template <typename T> class Image {
  int w_, h_, pitch_;
  std::shared_ptr<T[]> data_;
public:
  Image(int w, int h) : w_(w), h_(h), pitch_((w + 15) / 16 * 16), data_(new T[pitch_ * h]) { memcpy(data_.get(), bytes(size()), size()); }
  size_t size() const { return sizeof(T) * pitch_ * h_; }
  int width() const { return w_; }
  int height() const { return h_; }
  T &at(int x, int y) const { return data_[y * pitch_ + x]; }
};
using Rgb = std::array<uint8_t, 3>;
KERNEL void convert(const Image<uint8_t> &luma, const Image<uint8_t> &u, const Image<uint8_t> &v, Image<Rgb> &out, int (&histogram)[256]) {
  auto clip = [](int value) { return static_cast<uint8_t>(std::clamp(value >> 8, 0, 255)); };
#pragma stencil
#pragma omp parallel for reduction(+ : histogram)
  for (int y = 0; y < out.height(); ++y)
    for (int x = 0; x < out.width(); ++x) {
      const int c = 298 * (luma.at(x, y) - 16) + 128, d = u.at(x / 2, y / 2) - 128, e = v.at(x / 2, y / 2) - 128;
      out.at(x, y) = {clip(c + 409 * e), clip(c - 100 * d - 208 * e), clip(c + 516 * d)};
      ++histogram[luma.at(x, y)];
    }
}
int main() {
  int w = 2 * scaled(640, 2), h = 2 * scaled(360, 2), histogram[256] = {};
  Image<uint8_t> luma(w, h), u(w / 2, h / 2), v(w / 2, h / 2);
  Image<Rgb> out(w, h);
  TIME(20, (convert(luma, u, v, out, histogram), out.at(0, 0)[0] = histogram[99]), &out.at(0, 0)[0], out.size());
}
