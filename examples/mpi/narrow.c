// Heat in 3-D on MPI ranks. Each step exchanges one plane with each neighbour, and computes the
// planes that need neither while the messages travel.
//
//   usage: mpiexec -n RANKS narrow [side depth steps]
#include "slab.h"

int main(int argc, char **argv) {
  int provided; // the runtime has threads of its own, which make no MPI call
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int side = argument(argc, argv, 1, 3, 250), depth = argument(argc, argv, 2, 3, 250);
  int steps = argument(argc, argv, 3, 0, 100);
  struct slab s = split(side, depth, 1);
  double *u = new_temperatures(s), *next = new_temperatures(s);
  double start = seconds_when_all_are_here();

#pragma stencil data(u[0 : s.size], next[0 : s.size])
  for (int step = 0; step < steps; step++) {
#pragma stencil host(read : u[s.to_below : s.count_below], u[s.to_above : s.count_above])
#pragma stencil host(u[s.from_below : s.count_below], u[s.from_above : s.count_above])
    {
      MPI_Request requests[4];
      start_exchange(s, u, requests);
      diffuse(side, 2, s.planes, u, next);
      MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    }
    diffuse(side, 1, 2, u, next);
    diffuse(side, s.planes, s.planes + 1, u, next);
    double *previous = u;
    u = next;
    next = previous;
  }

  print_results(s, u, start);
  free(u);
  free(next);
  MPI_Finalize();
}
