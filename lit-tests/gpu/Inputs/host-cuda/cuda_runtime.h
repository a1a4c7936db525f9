// Enough of CUDA C to run kernels that have no barrier on the host, one thread after another.
#ifndef HOST_CUDA_RUNTIME_H
#define HOST_CUDA_RUNTIME_H

#include <algorithm>
#include <cstdlib>
#include <cstring>

#define __global__
#define __device__
using std::max, std::min;

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
inline dim3 blockDim, blockIdx, threadIdx;

template <class Visit> void each_index(dim3 &index, dim3 size, Visit visit) {
  for (index.z = 0; index.z < size.z; index.z++)
    for (index.y = 0; index.y < size.y; index.y++)
      for (index.x = 0; index.x < size.x; index.x++)
        visit();
}

#define LAUNCH(kernel, grid, block)                                                                \
  [&](auto... arguments) {                                                                         \
    blockDim = block;                                                                              \
    each_index(blockIdx, grid,                                                                     \
               [&] { each_index(threadIdx, blockDim, [&] { kernel(arguments...); }); });           \
  }

using cudaEvent_t = int;
enum cudaError_t { cudaSuccess };
#define cudaGetErrorString(status) ""
#define cudaSetDevice(index) cudaSuccess
#define cudaGetLastError() cudaSuccess
#define cudaMalloc(memory, size) (*(memory) = malloc(size), cudaSuccess)
#define cudaMemcpy(to, from, size, direction) (memcpy(to, from, size), cudaSuccess)
#define cudaEventCreate(event) cudaSuccess
#define cudaEventRecord(event) cudaSuccess
#define cudaEventSynchronize(event) cudaSuccess
#define cudaEventElapsedTime(milliseconds, before, after) (*(milliseconds) = 1, cudaSuccess)

#endif
