// Picks among the ways to run a nest.
#ifndef STENCIL_RT_SITE_VARIANTS_H
#define STENCIL_RT_SITE_VARIANTS_H

#include "rt/abi/nest.h"

// The variant with just these flags and of the highest level that may be used, or null.
const struct stencil_variant *variants_find(const struct stencil_nest *nest, int64_t flags);

// Every nest has a CPU kernel with no flags.
static inline stencil_kernel *variants_plain(const struct stencil_nest *nest) {
  return variants_find(nest, 0)->kernel;
}

#endif
