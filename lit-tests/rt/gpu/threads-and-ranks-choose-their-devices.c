// Each argument is a host thread: its devices, between which its time loop alternates.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{for-opencl} %s -o app
// DEFINE: %{run} = env POCL_DEVICES='cpu cpu' STENCIL_REPORT=report.json
// DEFINE: %{expect} = && %{rows} report.json launches bytes_to_device bytes_to_host \
// DEFINE:   | FileCheck %s --match-full-lines --implicit-check-not '{{.}}' --check-prefix
//
// A grid is 4,096 bytes. Each thread sends one, and the two ends of the other, and takes both back.
// RUN: %{run} ./app opencl:0 opencl:1 opencl:7,opencl:1,cpu cuda:99,cpu %{expect} THREADS
// THREADS: advance cpu 100 0 0
// THREADS: advance opencl:0 100 4104 8176
// THREADS: advance opencl:1 200 8208 16352
// RUN: %{rows} report.json kernel_seconds transfer_seconds | FileCheck %s --check-prefix TIMES
// TIMES:      cpu False False
// TIMES-NEXT: opencl:0 True True
// TIMES-NEXT: opencl:1 True True
// RUN: env POCL_DEVICES='cpu cpu' ./app opencl:0 opencl:0 opencl:1 opencl:1/opencl:0
//
// Each step's output crosses to the other device, through the host.
// RUN: %{run} ./app opencl:0/opencl:1 %{expect} MOVED
// MOVED: advance opencl:0 50 204408 204400
// MOVED: advance opencl:1 50 204408 204400
//
// RUN: for rank in MPI_LOCALRANKID=1 OMPI_COMM_WORLD_LOCAL_RANK=3 SLURM_LOCALID=5; do \
// RUN:   %{run} $rank ./app opencl opencl:0 %{expect} ODD || exit; done
// ODD: advance opencl:0 100 {{.*}}
// ODD: advance opencl:1 100 {{.*}}
// RUN: %{run} MPI_LOCALRANKID=2 SLURM_LOCALID=1 ./app opencl opencl:0 %{expect} EVEN
// EVEN: advance opencl:0 200 {{.*}}

#include <pthread.h>
#include <string.h>

enum { N = 1024, STEPS = 100, MOST_THREADS = 8 };

__attribute__((noinline)) static void advance(unsigned (*grids)[N], char *const devices[2]) {
  (void)devices; // but for the clause
#pragma stencil
  for (int step = 0; step < STEPS; step++) {
    unsigned *from = grids[step % 2], *to = grids[1 - step % 2];
#pragma stencil device(devices[step % 2])
    for (int i = 1; i < N - 1; i++)
      to[i] = from[i - 1] + 3 * from[i] + 5 * from[i + 1];
  }
}

// Returns null if the result is right.
static void *work(void *names) {
  char *slash = strchr(names, '/'), *devices[] = {names, slash ? slash + 1 : names};
  if (slash)
    *slash = 0;
  unsigned grids[2][N], expected[2][N];
  for (unsigned i = 0; i < N; i++)
    grids[0][i] = grids[1][i] = i * (unsigned)pthread_self() / 4096 + i;
  memcpy(expected, grids, sizeof grids);
  advance(grids, devices);
  for (int step = 0; step < STEPS; step++) {
    const unsigned *from = expected[step % 2];
    for (int i = 1; i < N - 1; i++)
      expected[1 - step % 2][i] = from[i - 1] + 3 * from[i] + 5 * from[i + 1];
  }
  return memcmp(grids, expected, sizeof grids) == 0 ? NULL : names;
}

int main(int argc, char **argv) {
  pthread_t threads[MOST_THREADS];
  for (int i = 1; i < argc; i++)
    if (i >= MOST_THREADS || pthread_create(&threads[i], NULL, work, argv[i]) != 0)
      return 3;
  void *wrong = NULL;
  for (int i = 1; i < argc && !wrong; i++)
    pthread_join(threads[i], &wrong);
  return wrong ? 2 : 0;
}
