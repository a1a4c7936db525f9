// Whether a nest is worth its kernels, where no user has said so with a pragma.
#ifndef STENCIL_PASSES_DESCRIBE_WORTH_H
#define STENCIL_PASSES_DESCRIBE_WORTH_H

#include "passes/nest/nest.h"

enum worth {
  WORTH_KERNELS,
  WORTH_TOO_SMALL,   // even with the largest counts that it can have
  WORTH_ONLY_COPIES, // a row, which memcpy or memset does as well
  WORTH_SEEMS_SHORT, // by the code around it
  WORTH_FALLS_BACK   // it is likely to take a cold path
};

// `most_trips` is what the host's code shows of the outermost loop, as in flow.h.
enum worth worth_of(struct nest *nest, int64_t most_trips);

#endif
