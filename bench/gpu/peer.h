// What the CUDA peers share. Each is called as
//
//   PEER cuda[:N] KERNEL [the arguments of the kernel's own program]
//
// and prints the seconds of its steps, from events around each, as our report takes them.
#ifndef PEER_H
#define PEER_H

#include "bench/kernels/image/trial.h"

#include <cuda_runtime.h>

enum { NO_SUCH_KERNEL = 3 };

#ifndef LAUNCH
#define LAUNCH(kernel, grid, block) kernel<<<grid, block>>>
#endif
#define OVER(kernel, w, h, d) LAUNCH(kernel, dim3(((w) + 31) / 32, ((h) + 7) / 8, d), dim3(32, 8))

#define POINT(w, h, margin)                                                                        \
  int x = blockIdx.x * blockDim.x + threadIdx.x + (margin);                                        \
  int y = blockIdx.y * blockDim.y + threadIdx.y + (margin);                                        \
  if (x >= (w) - (margin) || y >= (h) - (margin))                                                  \
  return

#define CHECK(call) check(call, #call)

static void check(cudaError_t status, const char *call) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(status));
    exit(1);
  }
}

// Chooses the device, drops it from the arguments, and returns the kernel's name.
static const char *start_peer(int &argc, char **&argv) {
  if (argc < 3) {
    fputs("name a device and a kernel\n", stderr);
    exit(2);
  }
  const char *colon = strchr(argv[1], ':');
  CHECK(cudaSetDevice(colon ? (int)strtol(colon + 1, nullptr, 10) : 0));
  argc -= 2;
  argv += 2;
  return argv[0];
}

// It lasts until the program ends.
template <class T> T *on_device(size_t count, const void *contents = nullptr) {
  void *memory;
  CHECK(cudaMalloc(&memory, count * sizeof(T)));
  if (contents)
    CHECK(cudaMemcpy(memory, contents, count * sizeof(T), cudaMemcpyHostToDevice));
  return static_cast<T *>(memory);
}

// The first call of `step` loads its kernels, so it is made twice, with `undo` between.
template <class Step, class Undo = void (*)()>
void time_steps(int steps, Step step, Undo undo = [] {}) {
  cudaEvent_t before, after;
  CHECK(cudaEventCreate(&before));
  CHECK(cudaEventCreate(&after));
  step(0);
  undo();
  double seconds = 0;
  for (int i = 0; i < steps; i++) {
    float milliseconds;
    CHECK(cudaEventRecord(before));
    step(i);
    CHECK(cudaEventRecord(after));
    CHECK(cudaGetLastError());
    CHECK(cudaEventSynchronize(after));
    CHECK(cudaEventElapsedTime(&milliseconds, before, after));
    seconds += milliseconds / 1e3;
  }
  fprintf(stderr, "%.9f seconds\n", seconds);
}

#endif
