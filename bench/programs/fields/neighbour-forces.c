/* Lennard-Jones forces from lists of neighbours, in a periodic box, over an array of structs. */
#include "../speed.h"
typedef struct { double x, y, z; } Vec;
typedef struct { Vec position, velocity, force; } Atom;
static inline double nearest(double d, double box) { return d > 0.5 * box ? d - box : d < -0.5 * box ? d + box : d; }
KERNEL void forces(int n, int room, Atom *atom, const int *count, const int *neighbour, double box, double cutoff) {
  PARALLEL
  for (int i = 0; i < n; i++) {
    Vec f = {0, 0, 0};
    for (int k = 0; k < count[i]; k++) {
      int j = neighbour[i * room + k];
      double dx = nearest(atom[i].position.x - atom[j].position.x, box);
      double dy = nearest(atom[i].position.y - atom[j].position.y, box);
      double dz = nearest(atom[i].position.z - atom[j].position.z, box);
      double r2 = dx * dx + dy * dy + dz * dz;
      if (r2 < cutoff * cutoff) {
        double s2 = 1 / r2, s6 = s2 * s2 * s2, push = 48 * s6 * (s6 - 0.5) * s2;
        f.x += push * dx, f.y += push * dy, f.z += push * dz;
      }
    }
    atom[i].force = f;
  }
}
int main(void) {
  int side = scaled(20, 3), n = side * side * side, room = opaque(64), *count = ints(n), *neighbour = ints(n * room);
  Atom *atom = calloc(n, sizeof *atom);
  for (int i = 0; i < n; i++) {
    int x = i % side, y = i / side % side, z = i / side / side;
    atom[i].position = (Vec){x + 0.2 * noise(i), y + 0.2 * noise(i + 77), z + 0.2 * noise(i + 999)};
    count[i] = 0;
    for (int k = 0; k < 125; k++)
      if (k != 62 && count[i] < room && draw(5) < 2)
        neighbour[i * room + count[i]++] = ((z + side + k / 25 - 2) % side * side + (y + side + k / 5 % 5 - 2) % side) * side + (x + side + k % 5 - 2) % side;
  }
  TIME(20, forces(n, room, atom, count, neighbour, side, 2.5), atom, n);
}
