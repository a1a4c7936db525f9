#include "targets/gpu/limits.h"

#include <string.h>

// Turing has the least local memory, 64 KiB for 1,024 threads. Most have 65,536 registers for
// 2,048.
static const struct gpu_limits nvidia = {32, 1024, 48 << 10, 128, 64, true};
// CDNA has the wider wave and the less local memory: 64 KiB and 131,072 registers for 2,048
// threads.
static const struct gpu_limits amd = {64, 1024, 64 << 10, 64, 128, false};
// OpenCL promises this much local memory, and all its GPUs take groups of this size.
const struct gpu_limits gpu_least_limits = {32, 256, 32 << 10, 128, 64, false};

const struct gpu_limits *gpu_limits_of(const struct gpu_target *target) {
  if (target->kind == STENCIL_PTX || strcmp(target->chip->name, "nvidia") == 0)
    return &nvidia;
  return target->kind == STENCIL_HSACO || strcmp(target->chip->name, "amd") == 0
             ? &amd
             : &gpu_least_limits;
}
