// What a kind of GPU offers a group of threads. The planner shapes its tiles to these.
#ifndef STENCIL_TARGETS_GPU_LIMITS_H
#define STENCIL_TARGETS_GPU_LIMITS_H

#include "targets/gpu/gpu.h"

struct gpu_limits {
  int wave;                 // threads that run in step
  int threads, local_bytes; // the most for one group
  // The most for each thread that leaves room for half of the threads that a chip can hold.
  int thread_local_bytes, thread_registers;
  bool may_unroll; // it has one image, from a quick back end, so a kernel may be longer
};

const struct gpu_limits *gpu_limits_of(const struct gpu_target *target);

// What any of them can hold.
extern const struct gpu_limits gpu_least_limits;

#endif
