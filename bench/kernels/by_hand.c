// The time-stepping kernels at their best on one thread, with the same bits. These have what no
// compiler may choose: padded rows of whole, aligned vectors, and a swap in place of a copy.
//
//   usage: by_hand [points per side] [steps], built with -DJACOBI, -DHEAT3D and so on
#include "kernel.h"
#include "vectors.h"

#include <string.h>

#ifdef ACOUSTIC
typedef float Real;
enum { HALO = 2 };
#else
typedef double Real;
enum { HALO = 1 };
#endif
#if defined(ACOUSTIC) || defined(HEAT3D)
enum { DIMENSIONS = 3 };
#else
enum { DIMENSIONS = 2 };
#endif
enum { LANES = BYTES / sizeof(Real) };
typedef Real Vector __attribute__((vector_size(BYTES)));

static long n, vectors, pitch, plane; // the last three count vectors

// The elements so many places along the row. A long vector that is not aligned costs double.
__attribute__((unused, always_inline)) static inline Vector beside(const Vector *at, int places) {
  Vector result;
  if (BYTES < 64)
    memcpy(&result, (const Real *)at + places, sizeof result);
#pragma unroll
  for (int lane = 0; BYTES == 64 && lane < LANES; lane++) {
    int from = lane + places + LANES;
    Vector source = at[from / LANES - 1];
    __asm__("" : "+v"(source));
    result[lane] = source[from % LANES];
  }
  return result;
}

// Each row has a vector before its interior, and so after that of the row before.
static Real *cell(Vector *grid, long i, long j, long k) {
  return (Real *)(grid + i * plane + j * pitch) + k - HALO;
}

#define EACH_CELL                                                                                  \
  for (int i = 0; i < (DIMENSIONS == 3 ? n : 1); i++)                                              \
    for (int j = 0; j < n; j++)                                                                    \
      for (int k = 0; k < n; k++)

#define EACH_VECTOR(first, end)                                                                    \
  for (long row = (first); row < (end); row++)                                                     \
    for (long at = row * pitch, stop = at + vectors; at < stop; at++)

// Of two planes at once.
#define EACH_PAIR                                                                                  \
  for (long i = HALO; i < n - HALO; i += 2)                                                        \
    EACH_VECTOR (i *n + HALO, i * n + n - HALO)

static Vector *new_grid(void) {
  size_t bytes = (size_t)((DIMENSIONS == 3 ? n : 1) * plane + 2) * BYTES;
  return (Vector *)memset(aligned_alloc(BYTES, bytes), 0, bytes) + 1;
}

__attribute__((unused)) static void swap(Vector **a, Vector **b) {
  Vector *first = *a;
  *a = *b;
  *b = first;
}

__attribute__((unused)) static void print_grid(const char *name, Vector *grid) {
  Real *packed = reserve((size_t)((DIMENSIONS == 3 ? n : 1) * n * n), sizeof(Real)), *end = packed;
  EACH_CELL
  *end++ = *cell(grid, i, j, k);
  print_checksum(name, packed, (size_t)(end - packed) * sizeof(Real));
  free(packed);
}

#if defined(JACOBI) || defined(ROW_SOLVER)
static inline Vector point(const Vector *u, const Vector *f) {
#ifdef JACOBI
  (void)f;
  return 0.2 * (*u + u[-pitch] + u[pitch] + beside(u, -1) + beside(u, 1));
#else
  return 0.25 * (u[-pitch] + u[pitch] + beside(u, -1) + beside(u, 1) + *f);
#endif
}

static void run(int steps, Vector *u, Vector *next, Vector *f) {
  EACH_CELL {
    *cell(u, 0, j, k) = *cell(next, 0, j, k) = ripple(j, k, 0);
    *cell(f, 0, j, k) = 0.001 * ripple(k, j, 0);
  }
  double start = seconds_now();
  for (int step = 0; step < steps; step++, swap(&u, &next))
    for (long i = 1; i < n - 1; i += 2)
      EACH_VECTOR (i, i + 1) {
        Vector upper = point(u + at, f + at), lower = point(u + at + pitch, f + at + pitch);
        next[at] = upper;
        next[at + pitch] = lower;
      }
  print_seconds_since(start);
#ifdef JACOBI
  print_grid("the grid", u);
#else
  uint64_t sum = 0;
  for (int j = 0; j < n; j++)
    sum = checksum(sum, cell(u, 0, j, 0), (size_t)n * sizeof(Real));
  print_checksum("the solution", &sum, sizeof sum);
#endif
}

#elif defined(SHALLOW_WATER)
// Each row of heights moves as soon as its velocities have.
static void run(int steps, Vector *h, Vector *u, Vector *v) {
  const double push = 9.81 * 0.05, lift = 10 * 0.05;
  EACH_CELL
  *cell(h, 0, j, k) = 0.01 * ripple(j, k, 0);
  double start = seconds_now();
  for (int step = 0; step < steps; step++) {
    EACH_VECTOR (0, 1) {
      h[at] = h[at + pitch];
      h[at + (n - 1) * pitch] = h[at + (n - 2) * pitch];
    }
    for (long j = 0; j < n; j++) {
      *cell(h, 0, j, 0) = *cell(h, 0, j, 1);
      *cell(h, 0, j, n - 1) = *cell(h, 0, j, n - 2);
    }
    for (long j = 0; j < n - 1; j++) {
      *cell(u, 0, j, 0) -= push * (*cell(h, 0, j, 1) - *cell(h, 0, j, 0));
      *cell(v, 0, j, 0) -= push * (*cell(h, 0, j + 1, 0) - *cell(h, 0, j, 0));
      EACH_VECTOR (j, j + 1) {
        Vector east = u[at] - push * (beside(h + at, 1) - h[at]);
        v[at] -= push * (h[at + pitch] - h[at]);
        u[at] = east;
      }
      EACH_VECTOR (j ? j : 1, j + 1)
        h[at] -= lift * (u[at] - beside(u + at, -1) + v[at] - v[at - pitch]);
    }
  }
  print_seconds_since(start);
  print_grid("h", h);
  print_grid("u", u);
  print_grid("v", v);
}

#elif defined(HEAT3D)
static inline Vector point(const Vector *u) {
  return 0.4 * *u +
         0.1 * (u[-plane] + u[plane] + u[-pitch] + u[pitch] + beside(u, -1) + beside(u, 1));
}

static void run(int steps, Vector *u, Vector *next, const Vector *unused) {
  (void)unused;
  EACH_CELL
  *cell(u, i, j, k) = *cell(next, i, j, k) = ripple(i, j, k);
  double start = seconds_now();
  for (int step = 0; step < steps; step++, swap(&u, &next))
    EACH_PAIR {
      Vector front = point(u + at), back = point(u + at + plane);
      next[at] = front;
      next[at + plane] = back;
    }
  print_seconds_since(start);
  print_grid("the grid", u);
}

#elif defined(ACOUSTIC)
#include <math.h>

static inline Vector ring(const Vector *p, int radius) {
  return p[-radius * plane] + p[radius * plane] + p[-radius * pitch] + p[radius * pitch] +
         beside(p, -radius) + beside(p, radius);
}

static inline Vector point(const Vector *p, Vector other, Vector velocity) {
  Vector laplacian = (4.0f / 3) * ring(p, 1) - (1.0f / 12) * ring(p, 2) - 7.5f * *p;
  return 2 * *p - other + velocity * velocity * laplacian;
}

static void run(int steps, Vector *p, Vector *other, Vector *velocity) {
  enum { PULSE_STEPS = 41 };
  EACH_CELL {
    *cell(velocity, i, j, k) = 2L * i < n ? 0.3f : 0.45f;
    *cell(p, i, j, k) = *cell(other, i, j, k) = 1e-6f * (float)ripple(i, j, k);
  }
  double start = seconds_now();
  for (int step = 0; step < steps; step++) {
    EACH_PAIR {
      Vector front = point(p + at, other[at], velocity[at]);
      Vector back = point(p + at + plane, other[at + plane], velocity[at + plane]);
      other[at] = front;
      other[at + plane] = back;
    }
    swap(&p, &other);
    double phase = (step - 20) / 5.0;
    if (step < PULSE_STEPS)
      *cell(p, n / 2 - 2, n / 2, n / 2) += (float)((1 - 2 * phase * phase) * exp(-phase * phase));
  }
  print_seconds_since(start);
  print_grid("the field", p);
}
#else
static void run(int steps, ...) {
  fprintf(stderr, "by_hand: no kernel was chosen for the %d steps\n", steps);
  exit(2);
}
#endif

int main(int argc, char **argv) {
  n = argument(argc, argv, 1, 10, 2 * HALO + 32);
  vectors = (n - 2L * HALO) / LANES;
  pitch = vectors + 1;
  plane = n * pitch;
  if ((n - 2L * HALO) % LANES) {
    fprintf(stderr, "by_hand: the interior must be a multiple of %d points wide\n", LANES);
    return 2;
  }
  Vector *grids[] = {new_grid(), new_grid(), new_grid()};
  run(argument(argc, argv, 2, 0, 100), grids[0], grids[1], grids[2]);
  for (int i = 0; i < 3; i++)
    free(grids[i] - 1);
  return 0;
}
