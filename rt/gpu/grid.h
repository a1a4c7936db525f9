// Loads a nest's GPU kernels, and launches them over its whole grid.
#ifndef STENCIL_RT_GPU_GRID_H
#define STENCIL_RT_GPU_GRID_H

#include "rt/gpu/device.h"
#include "rt/site/box.h"
#include "rt/site/launch.h"

struct grid_kernel {
  void *handle;
  struct stencil_shape shape;
  struct loaded_kernel *loaded;
  const struct box *part; // of the points, if it is not to run them all
};

// A kernel is taken on trust only where the user has named the device.
static inline bool grid_needs_first_run(const struct launch *launch,
                                        const struct grid_kernel *kernel) {
  return launch->choice && !kernel->loaded->is_proven;
}

// The arguments of a launch, as in rt/abi/nest.h.
struct grid_call {
  struct device *device;
  int64_t loops, order[STENCIL_MAX_DEPTH];
  int64_t first[STENCIL_MAX_DEPTH], end[STENCIL_MAX_DEPTH]; // of the counters
  int64_t buffer_count, word_count;
  int64_t first_words; // which are no arguments
  void *buffers[STENCIL_MAX_ARGUMENTS];
  int64_t words[STENCIL_MAX_GPU_WORDS];
};

static inline int64_t *grid_launch_words(struct grid_call *call) {
  return call->words + call->word_count - STENCIL_LAUNCH_WORDS;
}

// A kernel is loaded once for each device, even if that fails.
bool grid_load(const struct stencil_nest *nest, const struct stencil_variant *variant,
               struct device *device, struct grid_kernel *kernel, struct driver_error *error);

// One launch of the driver for each part of the grid that it can take.
bool grid_launch(struct grid_call *call, const struct grid_kernel *kernel,
                 struct driver_error *error);
// Just one, with so many groups along each axis.
bool grid_launch_groups(const struct grid_call *call, const struct grid_kernel *kernel,
                        const int64_t groups[3], struct driver_error *error);

#endif
