// A driver whose device is the heap, and which runs the model's nest as abi.h says a kernel does.
#ifndef STENCIL_TESTS_UNIT_FAKE_GPU_H
#define STENCIL_TESTS_UNIT_FAKE_GPU_H

#include "model.h"
#include "rt/device.h"

extern struct fake_gpu {
  struct device device;
  int calls, failing_call; // counted from one
  int loads, launches, buffers;
  int64_t uploaded, downloaded;
  void (*on_launch)(void);
  // Runs instead of the model's point. `states` is null if the nest has no results.
  void (*on_point)(const int64_t *counters, int64_t *states);
} fake_gpu;

// Resets the device, and gives the model's nest an image and a random tile.
void fake_gpu_start(void);

// Checks the nest, which must be legal, and launches it.
bool fake_gpu_run(void);

#endif
