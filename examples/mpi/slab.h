// What the MPI examples share: heat in a block that is cut into slabs of planes, one for each rank.
// The faces of the block keep their temperature.
#ifndef SLAB_H
#define SLAB_H

#include "../example.h"

#include <mpi.h>

// A rank's array holds `halo` planes, its own `planes`, and `halo` more.
struct slab {
  int side, planes, halo;
  int first;        // the number in the block of its first own plane
  int below, above; // ranks, or MPI_PROC_NULL
  long plane, size; // in elements
  // Where each message starts, and its length: zero if there is no such neighbour.
  long to_below, from_below, to_above, from_above;
  int count_below, count_above;
};

// Shares out the inner planes of a block of side x side x depth points, as evenly as can be.
static inline struct slab split(int side, int depth, int halo) {
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  long inner = depth - 2, plane = (long)side * side;
  if (inner / ranks < halo || plane > INT32_MAX / halo) {
    if (rank == 0)
      fprintf(stderr, "each rank needs at least %d planes, and a halo fewer than 2^31 points\n",
              halo);
    MPI_Finalize();
    exit(2);
  }
  int first = (int)(1 + inner * rank / ranks);
  int planes = (int)(1 + inner * (rank + 1) / ranks) - first;
  return (struct slab){.side = side,
                       .planes = planes,
                       .halo = halo,
                       .first = first,
                       .below = rank > 0 ? rank - 1 : MPI_PROC_NULL,
                       .above = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL,
                       .plane = plane,
                       .size = (planes + 2L * halo) * plane,
                       .from_below = 0,
                       .to_below = halo * plane,
                       .to_above = planes * plane,
                       .from_above = ((long)planes + halo) * plane,
                       .count_below = rank > 0 ? (int)(halo * plane) : 0,
                       .count_above = rank < ranks - 1 ? (int)(halo * plane) : 0};
}

// A slab at the start, with its halos. The temperatures are rough, so that a stale halo shows.
static inline double *new_temperatures(struct slab s) {
  double *u = allocate((size_t)s.size, sizeof *u);
  long origin = (s.first - s.halo) * s.plane;
  for (long at = 0; at < s.size; at++)
    u[at] = (double)(20 + (origin + at) * 37 % 83);
  return u;
}

// One explicit Euler step of the planes from `first` up to `end`.
static inline void diffuse(long side, int first, int end, const double *u, double *next) {
  long plane = side * side;
  for (long z = first; z < end; z++)
    for (long y = 1; y < side - 1; y++)
      for (long x = 1; x < side - 1; x++) {
        long at = z * plane + y * side + x;
        next[at] = 0.4 * u[at] + 0.1 * (u[at - 1] + u[at + 1] + u[at - side] + u[at + side] +
                                        u[at - plane] + u[at + plane]);
      }
}

static inline void start_exchange(struct slab s, double *u, MPI_Request requests[4]) {
  MPI_Irecv(u + s.from_below, s.count_below, MPI_DOUBLE, s.below, 0, MPI_COMM_WORLD, requests);
  MPI_Irecv(u + s.from_above, s.count_above, MPI_DOUBLE, s.above, 0, MPI_COMM_WORLD, requests + 1);
  MPI_Isend(u + s.to_below, s.count_below, MPI_DOUBLE, s.below, 0, MPI_COMM_WORLD, requests + 2);
  MPI_Isend(u + s.to_above, s.count_above, MPI_DOUBLE, s.above, 0, MPI_COMM_WORLD, requests + 3);
}

static inline double seconds_when_all_are_here(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  return seconds_now();
}

// The checksum passes up the ranks, so it does not depend on their number. The last one prints.
static inline void print_results(struct slab s, const double *u, double start) {
  MPI_Barrier(MPI_COMM_WORLD);
  if (s.above == MPI_PROC_NULL)
    print_seconds_since(start);
  uint64_t sum = 0;
  MPI_Recv(&sum, 1, MPI_UINT64_T, s.below, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  sum = checksum(sum, u + s.halo * s.plane, (size_t)(s.planes * s.plane) * sizeof *u);
  MPI_Send(&sum, 1, MPI_UINT64_T, s.above, 1, MPI_COMM_WORLD);
  if (s.above == MPI_PROC_NULL)
    printf("final checksum: %016llx\n", (unsigned long long)sum);
}

#endif
