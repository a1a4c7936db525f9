// Casts a ray through each pixel at a list of spheres, and shades the nearest hit.
#include "../speed.h"
#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>
struct Vec { double x, y, z; };
static Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
static Vec operator*(Vec a, double s) { return {a.x * s, a.y * s, a.z * s}; }
static double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
struct Sphere {
  Vec centre, colour;
  double radius;
  bool hit(const Vec &direction, double &t) const {
    double b = dot(centre, direction), d = b * b - dot(centre, centre) + radius * radius;
    if (d < 0) return false;
    t = b - std::sqrt(d);
    return t > 0;
  }
};
struct Pixel { uint8_t r, g, b; };
static uint8_t level(double v) { return uint8_t(255 * std::min(1.0, std::max(0.0, v))); }
KERNEL void render(int h, int w, const std::vector<Sphere> &scene, std::vector<Pixel> &image) {
  PARALLEL
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      Vec ray{(x + 0.5) / w - 0.5, (y + 0.5) / h - 0.5, 1};
      ray = ray * (1 / std::sqrt(dot(ray, ray)));
      double nearest = std::numeric_limits<double>::infinity(), t;
      const Sphere *found = nullptr;
      for (const Sphere &s : scene)
        if (s.hit(ray, t) && t < nearest) nearest = t, found = &s;
      Vec c{0.2, 0.2, 0.3};
      if (found) c = found->colour * (dot(found->centre - ray * nearest, ray) / found->radius);
      image[y * w + x] = {level(c.x), level(c.y), level(c.z)};
    }
}
int main() {
  int h = scaled(480, 2), w = scaled(640, 2);
  std::vector<Sphere> scene;
  for (int i = 0; i < 24; i++) scene.push_back({{draw(80) / 10.0 - 4, draw(80) / 10.0 - 4, 10.0 + draw(5)}, {noise(i), noise(i + 40), 0.5}, 0.6});
  std::vector<Pixel> image(h * w);
  TIME(3, render(h, w, scene, image), image.data(), h * w);
}
