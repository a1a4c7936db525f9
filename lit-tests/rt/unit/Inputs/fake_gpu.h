// A driver whose device is the heap, and which runs the model's nest as nest.h says a kernel does.
#ifndef STENCIL_TESTS_UNIT_FAKE_GPU_H
#define STENCIL_TESTS_UNIT_FAKE_GPU_H

#include "model.h"
#include "rt/gpu/device.h"

extern struct fake_gpu {
  struct device device, second; // they share all that follows
  int calls, failing_call;      // counted from one
  bool spares_downloads;        // from failure
  bool fails_early;             // a call that fails has done nothing, not all or half of its work
  int64_t capacity, allocated;  // in bytes; zero is no limit
  int loads, launches, buffers, allocations, uploads, downloads, copies;
  int64_t uploaded, downloaded;
  void (*on_launch)(void);
  // Runs instead of the model's point. `states` is null if the nest has no results.
  void (*on_point)(const int64_t *counters, int64_t *states);
} fake_gpu;

// Resets the device, and gives the model's nest an image and a random tile.
void fake_gpu_start(void);

// The second half of that, for a further nest.
void fake_gpu_add_image(void);

// Checks the nest, which must be legal, and launches it.
bool fake_gpu_launch(struct device *device);

// Releases everything, with no failures.
void fake_gpu_release(void);

// Both, on the first device.
bool fake_gpu_run(void);

#endif
