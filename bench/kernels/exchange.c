// The halo exchange of examples/mpi alone, over and over.
//
//   usage: mpiexec -n RANKS exchange [side exchanges]
#include "examples/mpi/slab.h"

int main(int argc, char **argv) {
  int ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int side = argument(argc, argv, 1, 1, 1), exchanges = argument(argc, argv, 2, 1, 1000);
  struct slab s = split(side, ranks + 2, 1);
  double *u = new_temperatures(s), start = 0;
  for (int done = -1; done < exchanges; done++) { // the first one connects the ranks
    if (done == 0)
      start = seconds_when_all_are_here();
    MPI_Request requests[4];
    start_exchange(s, u, requests);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  }
  print_results(s, u, start);
  free(u);
  MPI_Finalize();
}
