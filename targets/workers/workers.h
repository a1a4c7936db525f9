// Runs the back ends of many kernels side by side, in forked workers and in the caller.
#ifndef STENCIL_TARGETS_WORKERS_WORKERS_H
#define STENCIL_TARGETS_WORKERS_WORKERS_H

#include <stddef.h>
#include <stdint.h>

enum { REASON_SIZE = 256 };

enum product_outcome {
  PRODUCT_BUILT,
  PRODUCT_REFUSED,    // the kernel does something that this target cannot do exactly
  PRODUCT_LACKS_TOOLS // a back end, linker or library is not installed
};

// A GPU's image, or the assembly of a CPU kernel.
struct product {
  enum product_outcome outcome;
  char *bytes; // from malloc, for the caller to free; followed by a zero that is not in `size`
  size_t size;
  int64_t arithmetic;       // of an image, as in struct stencil_image
  int lanes;                // of a CPU kernel: the most that a vector loop has, or zero
  char reason[REASON_SIZE]; // unless built: a clause for a remark, "it uses long double"
};

enum task_place {
  TASK_ANYWHERE,
  TASK_IN_WORKER, // since it may end its process
  TASK_ALONE      // since it spoils its process for another of its kind
};

// The first member of a struct with what `make` needs.
struct task {
  struct product (*make)(const struct task *task);
  const char *back_end; // its name
  enum task_place place;
  const void *family; // null, or the same for neighbours that cost less in one process
  struct product product;
};

// Sets the product of each. There is no diagnostic.
void workers_run(struct task *const *tasks, size_t count);

#endif
