// Heat in 3-D on MPI ranks, with halos of several planes. One exchange then serves as many steps,
// and these run together in tiles.
//
//   usage: mpiexec -n RANKS wide [side depth steps halo]
#include "slab.h"

int main(int argc, char **argv) {
  int provided; // the runtime has threads of its own, which make no MPI call
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int side = argument(argc, argv, 1, 3, 250), depth = argument(argc, argv, 2, 3, 250);
  int steps = argument(argc, argv, 3, 0, 100), halo = argument(argc, argv, 4, 1, 8);
  struct slab s = split(side, depth, halo);
  double *u = new_temperatures(s), *next = new_temperatures(s);
  double start = seconds_when_all_are_here();

  // Each step also computes the halos, but for their outermost planes. What is stale there moves
  // in by one plane a step, so the next exchange comes just in time.
  int first = s.count_below ? 1 : halo;
  int end = halo + s.planes + (s.count_above ? halo - 1 : 0);
#pragma stencil data(u[0 : s.size], next[0 : s.size])
  for (int step = 0; step < steps; step++) {
    if (step % halo == 0) {
#pragma stencil host(read : u[s.to_below : s.count_below], u[s.to_above : s.count_above])
#pragma stencil host(u[s.from_below : s.count_below], u[s.from_above : s.count_above])
      {
        MPI_Request requests[4];
        start_exchange(s, u, requests);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
      }
    }
    diffuse(side, first, end, u, next);
    double *previous = u;
    u = next;
    next = previous;
  }

  print_results(s, u, start);
  free(u);
  free(next);
  MPI_Finalize();
}
