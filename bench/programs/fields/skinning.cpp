// Moves each vertex of a mesh by a blend of four bones' matrices, with small value classes.
#include "../speed.h"
#include <array>
#include <vector>
struct Vec3 {
  float x, y, z;
  Vec3 operator+(const Vec3 &o) const { return {x + o.x, y + o.y, z + o.z}; }
  Vec3 operator*(float s) const { return {x * s, y * s, z * s}; }
};
struct Affine {
  float m[3][4];
  Vec3 apply(const Vec3 &v, float w) const {
    float r[3];
    for (int i = 0; i < 3; i++) r[i] = m[i][0] * v.x + m[i][1] * v.y + m[i][2] * v.z + m[i][3] * w;
    return {r[0], r[1], r[2]};
  }
};
struct Vertex { Vec3 position, normal; std::array<uint8_t, 4> bone; std::array<float, 4> weight; };
struct Posed { Vec3 position, normal; };
KERNEL void skin(const std::vector<Vertex> &mesh, const std::vector<Affine> &bones, std::vector<Posed> &out) {
  PARALLEL
  for (size_t i = 0; i < mesh.size(); i++) {
    const Vertex &v = mesh[i];
    Vec3 p{}, n{};
    for (int k = 0; k < 4; k++) {
      p = p + bones[v.bone[k]].apply(v.position, 1) * v.weight[k];
      n = n + bones[v.bone[k]].apply(v.normal, 0) * v.weight[k];
    }
    out[i] = {p, n * (1 / sqrtf(n.x * n.x + n.y * n.y + n.z * n.z))};
  }
}
int main() {
  int n = scaled(50000, 1);
  std::vector<Affine> bones(60);
  std::vector<Vertex> mesh(n);
  std::vector<Posed> out(n);
  memcpy(bones.data(), floats(60 * 12), 60 * sizeof(Affine));
  memcpy(mesh.data(), floats(11 * n), n * sizeof(Vertex));
  for (Vertex &v : mesh)
    for (uint8_t &bone : v.bone) bone = draw(60);
  TIME(50, skin(mesh, bones, out), out.data(), n);
}
